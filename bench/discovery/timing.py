"""Runs a program and measures its CPU time, that of its children included."""

import resource
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DEFAULT_PROGRAM = ROOT / "build" / "pagoda"


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(command: list[str], wall_limit: float, given: str = "") -> tuple[str, float]:
    """The standard output, which is empty if the program had to be stopped, and the CPU seconds."""
    before = cpu_seconds()
    try:
        run = subprocess.run(command, input=given, capture_output=True, text=True, timeout=wall_limit)
        output = run.stdout
    except subprocess.TimeoutExpired:
        output = ""
    return output, cpu_seconds() - before
