#!/usr/bin/env python3
"""Measures how far pagoda passes --timeout, Ctrl-C and --memory, on work that it cannot finish.

Usage: bench/limits.py [PROGRAM] [WORD]. Exits 1 if a run ends over 1 s late, passes 1.25 times its memory,
or exits with a code other than 3.
"""

import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SECONDS = 2
MEGABYTES = 200

SPECS = {
    "chain": """game Chain
var n: 0..300000 = 0
var a[0..199]: 0..9 = 0
move up when n < 300000 { n += 1; a[n % 200] = n % 10 }
claim short: never n == 300000 and a[0] == 0 expect refuted""",
    "lights": """game Lights
var a[0..59]: bool = false
move flip(i in 0..59) { a[i] = not a[i] }
claim all: exactly 2^60 states""",
    "constant": """game Constant
const K = sum(i in 1..10^5, j in 1..10^5: (i * j) % 7)
var n: 0..K = 0
move up when n < 3 { n += 1 }
claim low: always n * n != K - 1""",
    "cubes": """game Cubes
var x: int = 1
var y: int = 1
var z: int = 1
move step(i in -1..1, j in -1..1, k in -1..1) { x += i; y += j; z += k }
claim none: never x^3 + y^3 + z^3 == 114""",
    "board": """game Board
players A, B
var a[0..149, 0..149]: bool = false
move put(i in 0..149, j in 0..148) when not a[i, j] and not a[i, j + 1] { a[i, j] = true; a[i, j + 1] = true }
claim first: A wins""",
    "reals": """game Reals
players A, B
var x: real = 1
move third { x = x / 3 + 1 }
move square { x = x * x / 7 + 2 }
claim none: never x == 5 / 2""",
}
TILINGS = ["1000x1000 --piece pentominoes", "400x400 --piece domino --count"]
COMMANDS = {
    "chain": ["graph"],
    "lights": ["check", "explore", "graph"],
    "constant": ["check", "explore", "discover"],
    "cubes": ["check"],
    "board": ["check", "solve", "discover"],
    "reals": ["check"],
}


def bytes_of_family(process: int) -> int:
    """Pages that processes share are split among them."""
    try:
        lines = Path(f"/proc/{process}/smaps_rollup").read_text().splitlines()
        own = sum(int(line.split()[1]) * 1024 for line in lines if line.startswith("Pss:"))
        children = " ".join(file.read_text() for file in Path(f"/proc/{process}/task").glob("*/children"))
    except OSError:
        return 0
    return own + sum(bytes_of_family(int(child)) for child in children.split())


def measure(command: list[str], by_signal: bool) -> tuple[int, float, float]:
    """The exit code, the seconds late, and the peak memory as a part of the limit."""
    limits = ["--memory", f"{MEGABYTES}M", "--timeout", "0" if by_signal else str(SECONDS)]
    started = time.monotonic()
    peak = 0
    with subprocess.Popen(command + limits, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
        while run.poll() is None:
            peak = max(peak, bytes_of_family(run.pid))
            if by_signal and time.monotonic() > started + SECONDS:
                run.send_signal(signal.SIGINT)
                by_signal = False
            time.sleep(0.005)
    return run.returncode, time.monotonic() - started - SECONDS, peak / (MEGABYTES << 20)


def main() -> int:
    program = sys.argv[1] if len(sys.argv) > 1 else str(ROOT / "build/pagoda")
    word = sys.argv[2] if len(sys.argv) > 2 else ""
    holds = True
    with tempfile.TemporaryDirectory() as folder:
        cases = {f"tile {tiling}": ["tile", *tiling.split()] for tiling in TILINGS}
        for name, text in SPECS.items():
            spec = Path(folder, f"{name}.pgd")
            spec.write_text(text)
            cases.update({f"{command} {name}": [command, str(spec)] for command in COMMANDS[name]})
        for name, arguments in cases.items():
            for by_signal in (False, True) if word in name else ():
                code, late, memory = measure([program, *arguments], by_signal)
                holds = holds and code == 3 and late <= 1 and memory <= 1.25
                limit = "Ctrl-C" if by_signal else "timeout"
                print(f"{name:40} {limit:8} exit {code}  {late:+5.2f} s  {memory:4.2f} of --memory")
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
