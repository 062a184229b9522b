"""Timing commands, and tables of the results."""
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
OPTIMISE = ["-O3", "-march=native"]
TIME_LIMIT = 400.0
TIMED_OUT = 124


class Failure(Exception):
    pass


@dataclass(frozen=True)
class Measurement:
    seconds: float
    megabytes: float
    output: str
    stopped: bool  # it was cut short, so both figures are lower bounds

    def cells(self) -> list[str]:
        bound = "> " if self.stopped else ""
        return [f"{bound}{self.seconds:.2f}", f"{bound}{self.megabytes:,.0f}"]


def measure(commands: Sequence[Sequence[str | Path]], limit: float = TIME_LIMIT) -> Measurement:
    """Runs the commands in an empty folder. The time limit and the memory are the last one's."""
    with tempfile.TemporaryDirectory(prefix="pagoda-bench-") as folder:
        # Every program gets huge pages for malloc, and pagoda an empty cache.
        environment = dict(os.environ, GLIBC_TUNABLES="glibc.malloc.hugetlb=1", PAGODA_CACHE=folder)
        wrapper = ["time", "-q", "-f", "%M", "-o", "usage", "timeout", "--foreground"]
        start = time.perf_counter()
        for command in commands:
            allowed = limit if command is commands[-1] else TIME_LIMIT
            done = subprocess.run([*wrapper, str(allowed), *command], cwd=folder, env=environment, text=True,
                                  capture_output=True)
            if done.returncode not in (0, TIMED_OUT):
                output = (done.stdout + done.stderr)[-1000:]
                raise Failure(f"{command[0]} exited with {done.returncode}:\n{output}")
        seconds = time.perf_counter() - start
        kilobytes = int(Path(folder, "usage").read_text())
        return Measurement(seconds, kilobytes / 1024, done.stdout, done.returncode == TIMED_OUT)


def checked(result: Measurement, *patterns: str) -> Measurement:
    if not result.stopped and not all(re.search(pattern, result.output) for pattern in patterns):
        raise Failure("wrong result:\n" + result.output[-1000:])
    return result


def median(repeat: int, run: Callable[[], Measurement]) -> Measurement:
    return sorted((run() for _ in range(repeat)), key=lambda result: result.seconds)[repeat // 2]


class Table:
    def __init__(self, *headings: str) -> None:
        self.rows = [list(headings), ["---"] + ["--:"] * (len(headings) - 1)]

    def add(self, *cells: str) -> None:
        self.rows.append(list(cells))
        print(*(f"{name}: {cell}" for name, cell in zip(self.rows[0], cells)), sep=", ", file=sys.stderr)

    def show(self) -> None:
        if len(self.rows) > 2:
            print("".join(f"| {' | '.join(row)} |\n" for row in self.rows))
