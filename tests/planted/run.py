#!/usr/bin/env python3
"""Plants each unsound edit of the tables in turn, and requires the tests to catch a false proof.

Only the edited file is compiled, from a copy. Linked in front of the built libraries, its functions
replace theirs.
"""
import argparse
import ctypes.util
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TABLES = sorted((ROOT / "tests/planted").glob("*.plants"))
COMPILE = ["g++", "-std=c++20", "-O0", "-w", "-fPIC", "-Isrc", "-Itests"]
SYSTEM_LIBRARIES = "fmt z3 gmpxx gmp calcium flint-arb flint utf8proc xxhash crypto pugixml".split()
COMMON_HEADERS = ["rules/catalogue.hpp", "tactics/general.hpp", "tactics/sums/series.hpp"]
# The files that list the rules and the tactics.
CATALOGUES = {"rule": ["rules/rules.cpp"], "tactic": ["tactics/tactic.cpp"]}
FALSE_PROOF_EXIT_CODE = 1

Plant = dict[str, str]


class Failure(Exception):
    pass


def read_plants(table: Path) -> list[Plant]:
    plants = []
    shared: Plant = {}
    for block in table.read_text().split("\n\n"):
        fields = dict(re.findall(r"^(\w+): (.*)", block, re.MULTILINE))
        if "plant" in fields:
            plants.append(shared | fields)
        elif fields:
            shared = fields
    return plants


def require_full_cover(plants: list[Plant]) -> None:
    for kind, files in CATALOGUES.items():
        text = "".join((ROOT / "src" / file).read_text() for file in files)
        listed = set(re.findall(r'\{"(\w+)",\s+[\w:]+[,}]', text))
        planted = {plant[kind] for plant in plants if kind in plant}
        if listed != planted:
            raise Failure(f"a {kind} has no plant, or a plant no {kind}: {sorted(listed ^ planted)}")


def edited_source(plant: Plant) -> str:
    source = (ROOT / "src" / plant["file"]).read_text()
    pattern = r"\s+".join(re.escape(word) for word in plant["old"].split())
    edited, places = re.subn(pattern, lambda _: plant.get("new", ""), source)
    if places != 1:
        raise Failure(f"its old text stands in {places} places of {plant['file']}")
    return edited


def run(command: list[str], expected_exit_code: int = 0, otherwise: str = "it does not build") -> None:
    result = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if result.returncode != expected_exit_code:
        raise Failure(f"{otherwise} (exit code {result.returncode})\n{result.stdout[:2000]}")


class Workshop:
    def __init__(self, folder: Path, libraries: Path) -> None:
        self.folder = folder
        self.libraries = sorted(str(path) for path in libraries.resolve().glob("libpagoda_*.a"))
        self.header = folder / "common.hpp"
        self.header.write_text("".join(f'#include "{name}"\n' for name in COMMON_HEADERS))
        run([*COMPILE, str(self.header)])
        run([*COMPILE, "-c", "tests/planted/false_statements.cpp", "-o", f"{folder}/test.o"])

    def test_program(self, *objects: str) -> str:
        program = f"{self.folder}/test"
        run(["g++", "-fuse-ld=gold", "-o", program, f"{self.folder}/test.o", *objects,
             "-Wl,-u,pagoda_serve_if_worker",
             "-Wl,--allow-multiple-definition", "-Wl,--start-group", *self.libraries, "-Wl,--end-group",
             *(f"-l{name}" for name in SYSTEM_LIBRARIES if ctypes.util.find_library(name))])
        return program

    def require_caught(self, plant: Plant) -> None:
        copy = self.folder / "planted.cpp"
        copy.write_text(edited_source(plant))
        run([*COMPILE, "-include", str(self.header), "-c", str(copy), "-o", f"{copy}.o"])
        run([self.test_program(f"{copy}.o"), plant["plant"]], FALSE_PROOF_EXIT_CODE,
            "the tests do not catch it proving something false")


def count_failures(plants: list[Plant], workshop: Workshop) -> int:
    run([workshop.test_program()], otherwise="the tests fail with nothing planted")
    failures = 0
    for plant in plants:
        step = next(plant[key] for key in ("rule", "parts", "shortcut", "tactic") if key in plant)
        title = f"{step}: {plant['plant']}"
        try:
            workshop.require_caught(plant)
            print(f"caught  {title}", flush=True)
        except Failure as failure:
            print(f"FAILED  {title}: {failure}", flush=True)
            failures += 1
    return failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only plants with one of these in their name or file")
    parser.add_argument("--libraries", type=Path, help="built by g++ from this source [default: ./run's]")
    options = parser.parse_args()
    plants = [plant for table in TABLES for plant in read_plants(table)]
    chosen = [plant for plant in plants
              if any(word in plant["plant"] or word in plant["file"] for word in options.words or [""])]
    try:
        require_full_cover(plants)
        if options.libraries is None:
            run(["./run", "--version"])
        with tempfile.TemporaryDirectory() as folder:
            failures = count_failures(chosen, Workshop(Path(folder), options.libraries or ROOT / "build/src"))
    except Failure as failure:
        print(f"FAILED  {failure}")
        return 1
    print(f"{len(chosen) - failures} of {len(chosen)} plants caught")
    return 0 if chosen and failures == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
