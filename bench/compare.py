#!/usr/bin/env python3
"""Time pagoda beside Spin, Rumur, hand-tuned C++ and its interpreter, and print Markdown tables.

Every time is wall time and includes compiling the model. Every count and every answer is checked.
Exits with 1 if a tool is missing, fails or reports a wrong result.
"""
import argparse
import json
import os
import re
import shutil
import statistics
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from claims import CLAIMS, ClaimBenchmark
from timing import HERE, OPTIMISE, TIME_LIMIT, Failure, Measurement, Table, checked, measure, median

CORES = len(os.sched_getaffinity(0))


@dataclass(frozen=True)
class PeerSettings:
    slots: int  # log2 of the size of Spin's hash table; Rumur probes linearly and gets twice that
    depth: int  # of Spin's stack
    state_bytes: int  # in Rumur
    breadth_first: bool = False  # whether Spin is faster so
    rumur_first: bool = False  # whether Rumur is likely to be the faster peer


@dataclass(frozen=True)
class Workload:
    spec: str
    states: int
    flags: tuple[str, ...] = ()
    lost: int | None = None  # for a game, which is solved
    limit: tuple[str, ...] | None = None  # the compiler's flags, if there is a hand-tuned program
    peers: PeerSettings | None = None
    interpreted: bool = False  # whether to time the interpreter too


WORKLOADS = {
    "pegs": Workload("pegs", 34038748, limit=("-DFULL_INDEX",), peers=PeerSettings(26, 100, 4)),
    "hanoi": Workload("hanoi", 16777216, limit=(), peers=PeerSettings(25, 17000000, 7)),
    "lights": Workload("lights", 16777216, limit=(),
                       peers=PeerSettings(25, 17000000, 4, breadth_first=True, rumur_first=True)),
    "chameleons": Workload("chameleons", 13513503, limit=(),
                           peers=PeerSettings(25, 14000000, 6, rumur_first=True)),
    "cram": Workload("cram", 21583864, lost=5289136, limit=()),
    "wythoff": Workload("wythoff", 360000, lost=459, limit=()),
    "english": Workload("english", 187636299),
    "english-classes": Workload("english", 23475688, ("--symmetry", "classes")),
    "eight-puzzle": Workload("eight_puzzle", 181440),
    "cube": Workload("cube", 3674160),
    "knights": Workload("knights", 17178876),
    "blackboard": Workload("blackboard", 180489, interpreted=True),
    "pancakes": Workload("pancakes", 362880, interpreted=True),
    # Other sizes, to show how time and memory grow.
    "hanoi-14": Workload("hanoi", 268435456, ("--set", "Discs=14")),
    "chameleons-9500": Workload("chameleons", 135417753, ("--set", "K=9500")),
    "knights-9": Workload("knights", 1663740, ("--set", "N=9")),
}


def run_spin(workload: Workload, settings: PeerSettings, limit: float) -> Measurement:
    flags = ["-DSAFETY", "-DNOREDUCE", "-DNOFAIR", "-DNOBOUNDCHECK", "-DNOCOMP", "-DMEMLIM=10000"]
    flags += ["-DBFS"] if settings.breadth_first else []
    result = measure([["spin", "-a", HERE / "peers" / f"{workload.spec}.pml"],
                      ["gcc", *OPTIMISE, "-w", *flags, "pan.c", "-o", "run"],
                      ["./run", "-n", f"-w{settings.slots}", f"-m{settings.depth}"]], limit)
    return checked(result, rf"\b{workload.states} states, stored")


def run_rumur(workload: Workload, settings: PeerSettings, limit: float) -> Measurement:
    capacity = 8 * settings.state_bytes * (2 << settings.slots)  # Rumur divides this by 8 * state_bytes
    unwanted = ["deadlock-detection", "symmetry-reduction", "scalarset-schedules", "counterexample-trace",
                "colour"]
    flags = [*(f"--{name}=off" for name in unwanted), f"--threads={CORES}", f"--set-capacity={capacity}"]
    result = measure([["rumur", *flags, HERE / "peers" / f"{workload.spec}.m", "--output", "model.c"],
                      ["gcc", "-std=c11", *OPTIMISE, "-DNDEBUG", "-mcx16", "-pthread", "model.c", "-orun"],
                      ["./run"]], limit)
    return checked(result, rf"\b{workload.states} states, \d+ rules fired")


def run_peers(workload: Workload, settings: PeerSettings, limit: float) -> tuple[Measurement, Measurement]:
    """Spin, then Rumur. Only the faster one counts, so the second is stopped once it has lost."""
    if settings.rumur_first:
        rumur = run_rumur(workload, settings, limit)
        return run_spin(workload, settings, rumur.seconds), rumur
    spin = run_spin(workload, settings, limit)
    return spin, run_rumur(workload, settings, spin.seconds)


def run_limit(workload: Workload, flags: Sequence[str]) -> Measurement:
    source = HERE / "limit" / f"{workload.spec}.cpp"
    result = measure([["g++", "-std=c++17", *OPTIMISE, *flags, source, "-o", "run"], ["./run"]])
    lost = [] if workload.lost is None else [rf"(lost|cold) {workload.lost}\b"]
    return checked(result, rf"states {workload.states}\b", *lost)


def run_pagoda(workload: Workload, program: Path, *flags: str) -> Measurement:
    command = "explore" if workload.lost is None else "solve"
    spec = HERE / "specs" / f"{workload.spec}.pgd"
    result = measure([[program, command, spec, "--json", *workload.flags, *flags]])
    found = {} if result.stopped else json.loads(result.output)["instances"][0]
    if [found.get(key) for key in ("states", "lost", "complete")] != [workload.states, workload.lost, True]:
        raise Failure("wrong result:\n" + result.output[:1000])
    return result


class Benchmark:
    def __init__(self, program: Path, repeat: int, with_peers: bool, lead: float | None) -> None:
        self.program = program
        self.repeat = repeat
        self.with_peers = with_peers
        self.lead = lead
        self.speedups: list[float] = []
        self.alone = Table("workload", "states", "seconds", "MB", "ns a state", "bytes a state")
        self.limits = Table("workload", "pagoda s", "hand-tuned s", "pagoda / hand-tuned")
        self.engines = Table("workload", "states", "generated s", "MB", "interpreter s", "MB",
                             "interpreter / generated")
        self.peers = Table("workload", "pagoda s", "MB", "Spin s", "MB", "Rumur s", "MB",
                           "faster peer / pagoda", "leaner peer / pagoda")

    def add(self, name: str, workload: Workload) -> None:
        flags, settings = workload.limit, workload.peers
        ours = median(self.repeat if flags is not None else 1, lambda: run_pagoda(workload, self.program))
        self.alone.add(name, f"{workload.states:,}", *ours.cells(),
                       f"{ours.seconds * 1e9 / workload.states:,.0f}",
                       f"{ours.megabytes * 2**20 / workload.states:,.1f}")
        if flags is not None:
            tuned = median(self.repeat, lambda: run_limit(workload, flags or ()))
            self.limits.add(name, ours.cells()[0], tuned.cells()[0], f"{ours.seconds / tuned.seconds:.2f}")
        if workload.interpreted:
            slow = run_pagoda(workload, self.program, "--interpret")
            self.engines.add(name, f"{workload.states:,}", *ours.cells(), *slow.cells(),
                             f"{slow.seconds / ours.seconds:.0f}")
        if settings and self.with_peers:
            limit = self.lead * ours.seconds if self.lead else TIME_LIMIT
            spin, rumur = run_peers(workload, settings, limit)
            bound = "> " if spin.stopped and rumur.stopped else ""
            self.speedups.append(min(spin.seconds, rumur.seconds) / ours.seconds)
            self.peers.add(name, *ours.cells(), *spin.cells(), *rumur.cells(),
                           f"{bound}{self.speedups[-1]:.0f}",
                           f"{'> ' if spin.stopped or rumur.stopped else ''}"
                           f"{min(spin.megabytes, rumur.megabytes) / ours.megabytes:.1f}")

    def show(self) -> None:
        model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
        print(f"{CORES} cores of {model.group(1) if model else 'an unknown processor'}.\n")
        self.peers.show()
        if self.speedups:
            mean = statistics.geometric_mean(self.speedups)
            bound = "at least " if self.lead else ""
            print(f"In geometric mean, pagoda is {bound}{mean:.0f} times as fast as the faster peer.\n")
        self.limits.show()
        self.engines.show()
        self.alone.show()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*",
                        help=f"`counts`, `claims`, or of {', '.join([*WORKLOADS, *CLAIMS])} (default: all)")
    parser.add_argument("--pagoda", type=Path, default=HERE.parent / "build" / "pagoda",
                        help="the program to time")
    parser.add_argument("--no-peers", action="store_true", help="leave out Spin and Rumur")
    parser.add_argument("--lead", type=float, metavar="N",
                        help="stop a peer once it has taken N times as long as pagoda")
    parser.add_argument("--repeat", type=int, default=3, choices=range(1, 10), metavar="N",
                        help="compare with the hand-tuned programs by medians of N runs (default: 3)")
    arguments = parser.parse_args()
    groups = {"counts": list(WORKLOADS), "claims": list(CLAIMS)}
    names = [name for given in arguments.workloads or groups for name in groups.get(given, [given])]
    if unknown := [name for name in names if name not in WORKLOADS and name not in CLAIMS]:
        parser.error("unknown workload: " + ", ".join(unknown))
    needed = [str(arguments.pagoda), "time", "timeout", "g++"]
    needed += [] if arguments.no_peers or WORKLOADS.keys().isdisjoint(names) else ["spin", "rumur"]
    if missing := [tool for tool in needed if not shutil.which(tool)]:
        print("not installed or not built:", ", ".join(missing), file=sys.stderr)
        return 1

    program = Path(shutil.which(needed[0]) or "").resolve()
    benchmark = Benchmark(program, arguments.repeat, not arguments.no_peers, arguments.lead)
    claims = ClaimBenchmark(program, arguments.repeat)
    status = 0
    for name in names:
        try:
            if name in WORKLOADS:
                benchmark.add(name, WORKLOADS[name])
            else:
                claims.add(name, CLAIMS[name])
        except Failure as failure:
            print(f"{name}: {failure}", file=sys.stderr)
            status = 1
    benchmark.show()
    claims.show()
    return status


if __name__ == "__main__":
    sys.exit(main())
