"""The workloads of compare.py that ask who wins, or how few moves it takes."""
import json
import statistics
from dataclasses import dataclass
from pathlib import Path

from timing import HERE, OPTIMISE, TIME_LIMIT, Failure, Measurement, Table, checked, measure, median

MEMORY_SLACK = 1.25  # as docs/scheduling.md allows


@dataclass(frozen=True)
class Claim:
    spec: str
    name: str
    tuned: str = ""  # a program of limit/, with its arguments
    answer: str = ""  # that it must print
    megabytes: int | None = None  # for --memory


CLAIMS = {
    "domineering-6x6": Claim("specs/domineering", "six", "domineering 6 6", "first"),
    "domineering-7x7": Claim("specs/domineering", "seven", "domineering 7 7", "first"),
    "connect-four-6x4": Claim("specs/connect_four", "six_by_four", "connect_four 6 4", "second"),
    "connect-four-6x5": Claim("specs/connect_four", "six_by_five", "connect_four 6 5", "draw"),
    "connect-four-7x5": Claim("specs/connect_four", "seven_by_five", "connect_four 7 5", "draw"),
    "fifteen-45": Claim("specs/fifteen", "korf_12", "fifteen 14 1 9 6 4 8 12 5 7 2 3 0 10 11 13 15", "45"),
    "fifteen-55": Claim("specs/fifteen", "korf_2", "fifteen 13 5 4 10 9 12 8 14 2 3 7 1 0 15 11 6", "55"),
    "fifteen-57": Claim("specs/fifteen", "korf_1", "fifteen 14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3", "57"),
    "cram-and-heap": Claim("specs/cram_and_heap", "balanced"),
    "kayles-70": Claim("specs/kayles_heaps", "seventy"),
    "kayles-1000": Claim("specs/kayles_heaps", "thousand"),
    "hex-5x5": Claim("slow/hex_five", "five"),
    "cram-5x7": Claim("specs/cram_by_sums", "five_by_seven"),
    "clobber-4x5": Claim("specs/clobber", "four_by_five"),
    "dots-and-boxes-3x3": Claim("slow/dots_and_boxes_three", "three"),
    "sprouts-6": Claim("slow/sprouts_five", "six"),
    "mirror-chess-7": Claim("slow/mirror_chess_long", "bishop_needs_seven"),
    "domineering-8x8": Claim("slow/domineering_eight", "eight"),
    "octal-0.156": Claim("specs/octal", "winner"),
    "pancakes-20": Claim("specs/pancakes_twenty", "fewest"),
    "top-spin-14": Claim("specs/top_spin", "fewest"),
    "sokoban": Claim("specs/sokoban", "stored"),
    "twenty-four": Claim("specs/twenty_four", "solved"),
    # Its table would take ten times as much.
    "connect-four-7x5-in-128M": Claim("specs/connect_four", "seven_by_five", megabytes=128),
}


def run_claim(claim: Claim, program: Path) -> Measurement:
    memory = [] if claim.megabytes is None else ["--memory", f"{claim.megabytes}M"]
    result = measure([[program, "check", HERE / f"{claim.spec}.pgd", "--claim", claim.name, "--json",
                       "--timeout", str(TIME_LIMIT / 2), *memory]])
    found = [] if result.stopped else json.loads(result.output)["specs"][0]["claims"]
    if not any(each["name"] == claim.name and each["verdict"] == "proved" for each in found):
        raise Failure("not proved:\n" + result.output[:1000])
    if claim.megabytes is not None and result.megabytes > MEMORY_SLACK * claim.megabytes:
        raise Failure(f"it took {result.megabytes:.0f} MB")
    return result


def run_tuned(claim: Claim) -> Measurement:
    name, *arguments = claim.tuned.split()
    build: list[str | Path] = ["g++", "-std=c++17", *OPTIMISE, HERE / "limit" / f"{name}.cpp", "-o", "run"]
    return checked(measure([build, ["./run", *arguments]]), rf"^{claim.answer}\b")


class ClaimBenchmark:
    def __init__(self, program: Path, repeat: int) -> None:
        self.program = program
        self.repeat = repeat
        self.ratios: list[float] = []
        self.table = Table("claim", "pagoda s", "MB", "hand-tuned s", "MB", "pagoda / hand-tuned")

    def add(self, name: str, claim: Claim) -> None:
        ours = median(self.repeat if claim.tuned else 1, lambda: run_claim(claim, self.program))
        if not claim.tuned:
            return self.table.add(name, *ours.cells(), "", "", "")
        tuned = median(self.repeat, lambda: run_tuned(claim))
        self.ratios.append(ours.seconds / tuned.seconds)
        self.table.add(name, *ours.cells(), *tuned.cells(), f"{self.ratios[-1]:.2f}")

    def show(self) -> None:
        self.table.show()
        if self.ratios:
            mean = statistics.geometric_mean(self.ratios)
            print(f"In geometric mean, pagoda takes {mean:.2f} of the hand-tuned time.\n")
