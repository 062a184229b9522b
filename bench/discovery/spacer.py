#!/usr/bin/env python3
"""Gives the one-player unaided problems to `pagoda check` and, as Horn clauses, to Z3's Spacer."""

import argparse
import json
from pathlib import Path

from timing import DEFAULT_PROGRAM, ROOT, timed

PROBLEMS = ROOT / "tests" / "specs" / "problems" / "unaided"


Moves = list[tuple[str, list[str]]]  # a guard and the next state


def horn(names: list[str], sort: str, start: list[str], moves: Moves, goal: str) -> str:
    """Clauses that are satisfiable just if no play reaches the goal."""
    bound = " ".join(f"({name} {sort})" for name in names)
    here = f"(reach {' '.join(names)})"
    lines = [
        "(set-logic HORN)",
        f"(declare-fun reach ({' '.join([sort] * len(names))}) Bool)",
        f"(assert (reach {' '.join(start)}))",
    ]
    for guard, to in moves:
        lines.append(f"(assert (forall ({bound}) (=> (and {here} {guard}) (reach {' '.join(to)}))))")
    lines += [f"(assert (forall ({bound}) (=> (and {here} {goal}) false)))", "(check-sat)"]
    return "\n".join(lines)


def dragon() -> str:
    blows = [(15, 24), (17, 2), (20, 14), (5, 17)]
    moves = [(f"(>= h {cut})", [f"(ite (> h {cut}) (+ (- h {cut}) {grow}) 0)"]) for cut, grow in blows]
    return horn(["h"], "Int", ["100"], moves, "(= h 0)")


def six_sectors() -> str:
    names = [f"a{i}" for i in range(6)]
    raised = [(names[i - 1], names[i]) for i in range(6)]
    moves = [("true", [f"(+ {name} 1)" if name in pair else name for name in names]) for pair in raised]
    return horn(names, "Int", list("101000"), moves, f"(= {' '.join(names)})")


def t_tetrominoes() -> str:
    cells = {(x, y): f"f{x}_{y}" for x in range(10) for y in range(10)}
    moves = []
    for x, y in cells:
        for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            piece = [(x, y), (x + dx, y + dy), (x + dy, y + dx), (x - dy, y - dx)]
            if all(cell in cells for cell in piece):
                guard = " ".join(cells[cell] for cell in piece)
                moves.append((guard, ["false" if cell in piece else name for cell, name in cells.items()]))
    names = list(cells.values())
    return horn(names, "Bool", ["true"] * len(names), moves, f"(not (or {' '.join(names)}))")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=DEFAULT_PROGRAM)
    parser.add_argument("--timeout", type=int, default=30, help="wall seconds for each run")
    options = parser.parse_args()

    # Termination is not a safety property, so Spacer cannot be asked about the box.
    problems = {"ball_box": None} | {write.__name__: write for write in (dragon, six_sectors, t_tetrominoes)}
    print("| problem | pagoda | Spacer |\n| --- | --- | --- |")
    for name, clauses in problems.items():
        spec = str(PROBLEMS / f"{name}.pgd")
        command = [str(options.program), "check", spec, "--json", "--timeout", str(options.timeout)]
        output, seconds = timed(command, 3 * options.timeout)
        verdict = json.loads(output)["specs"][0]["claims"][-1]["verdict"] if output else "no answer"
        peer = "cannot be stated"
        if clauses:
            answer, peer_seconds = timed(["z3", "-in", "fp.engine=spacer"], options.timeout, clauses())
            result = "proved" if answer.strip() == "sat" else answer.strip() or "no answer"
            peer = f"{result}, {peer_seconds:.2f} s"
        print(f"| {name} | {verdict}, {seconds:.2f} s | {peer} |", flush=True)


if __name__ == "__main__":
    main()
