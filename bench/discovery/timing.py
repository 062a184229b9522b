"""Runs a program and measures its CPU time, that of its children included."""

import resource
import subprocess
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
DEFAULT_PROGRAM = ROOT / "build" / "pagoda"


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Run(NamedTuple):
    output: str  # empty if the program had to be stopped
    code: int | None  # None if it had to be stopped
    seconds: float


def measured(command: list[str], wall_limit: float) -> Run:
    """Runs that overlap need a process each, since the time is that of all this process's children."""
    before = cpu_seconds()
    try:
        run = subprocess.run(command, input="", capture_output=True, text=True, timeout=wall_limit)
    except subprocess.TimeoutExpired:
        return Run("", None, cpu_seconds() - before)
    return Run(run.stdout, run.returncode, cpu_seconds() - before)


def timed(command: list[str], wall_limit: float) -> tuple[str, float]:
    """The standard output, which is empty if the program had to be stopped, and the CPU seconds."""
    run = measured(command, wall_limit)
    return run.output, run.seconds
