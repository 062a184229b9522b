#!/usr/bin/env python3
"""Counts the generated games whose losing positions `pagoda discover` finds and proves."""

import argparse
import random
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

from timing import DEFAULT_PROGRAM, timed

SEED = 1907
LARGEST_TAKE = 8
TWO_HEAP_GAMES = 200


def subtraction_games() -> Iterator[tuple[str, str]]:
    for mask in range(1, 1 << LARGEST_TAKE):
        takes = [str(k + 1) for k in range(LARGEST_TAKE) if mask >> k & 1]
        for play, ending in (("normal", "loses"), ("misere", "wins")):
            yield f"take_{''.join(takes)}_{play}", (
                f"game Subtraction\nplayers First, Second\nstuck {ending}\n"
                "var n: 0.. search 0..100\n"
                f"move take(k in {{{', '.join(takes)}}}) when k <= n {{ n -= k }}\n"
            )


def two_heap_games() -> Iterator[tuple[str, str]]:
    """Each has two to four moves, and each move takes up to 4 from either heap."""
    dice = random.Random(SEED)
    vectors = [(a, b) for a in range(5) for b in range(5) if a + b > 0]
    seen: set[str] = set()
    while len(seen) < TWO_HEAP_GAMES:
        moves = sorted(dice.sample(vectors, dice.randint(2, 4)))
        name = "heaps_" + "_".join(f"{a}{b}" for a, b in moves)
        if name in seen:
            continue
        seen.add(name)
        yield name, (
            "game TwoHeaps\nplayers First, Second\nvar a: 0.. search 0..30\nvar b: 0.. search 0..30\n"
            + "".join(
                f"move take_{a}_{b} when a >= {a} and b >= {b} {{ a -= {a}; b -= {b} }}\n" for a, b in moves
            )
        )


def main() -> None:
    families = {"subtraction": subtraction_games, "two-heap": two_heap_games}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=DEFAULT_PROGRAM)
    parser.add_argument("--family", choices=families, action="append")
    parser.add_argument("--every", type=int, default=1, metavar="K", help="run only every K-th game")
    parser.add_argument("--limit", type=float, default=10, help="CPU seconds that a game may take")
    parser.add_argument("--timeout", type=int, default=10, help="wall seconds; raise it on a busy machine")
    parser.add_argument("--verbose", action="store_true", help="print every formula")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        for family in options.family or families:
            games = list(families[family]())[:: options.every]
            times = []
            for name, text in games:
                spec = Path(folder, name + ".pgd")
                spec.write_text(text)
                command = [str(options.program), "discover", str(spec), "--timeout", str(options.timeout)]
                output, seconds = timed(command, 3 * options.timeout)
                lines = output.splitlines()
                claims = [line for line in lines if line.startswith("claim ") and "losing iff" in line]
                solved = bool(claims) and seconds <= options.limit
                if solved:
                    times.append(seconds)
                if options.verbose or not solved:
                    print(f"{name}: {seconds:.2f} s, {claims[0] if claims else 'no formula'}", flush=True)
            spread = f", median {statistics.median(times):.2f} s, most {max(times):.2f} s" if times else ""
            print(f"{family}: {len(times)} of {len(games)} proved{spread}", flush=True)


if __name__ == "__main__":
    main()
