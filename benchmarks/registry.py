"""How resolving grows with a registry's size, and `validate` with a pack's, on synthetic packs.

    python benchmarks/registry.py [--versions 10000] [--cases 200] [--rounds 5]

Each figure is the median of whole `bench` processes, and the sizes take turns. In the big
registries only the version that is asked for has files; the others are entries in the index.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchpack._authoring.shipped import refresh


def write_pack(folder: Path, cases: int) -> Path:
    (folder / "data").mkdir(parents=True)
    for page in range(20):
        (folder / "data" / f"page-{page}.md").write_text(f"Page {page} is about sums.\n" * 20)
    lines = [
        {
            "id": f"sum-{number}",
            "task": f"Add {number} and 1000.",
            "scorers": [{"use": "number", "expect": number + 1000}],
            "solution": [{"say": str(number + 1000)}],
            "pitfalls": {"off-by-one": [{"say": str(number + 1001)}]},
        }
        for number in range(1, cases + 1)
    ]
    (folder / "cases.jsonl").write_text("\n".join(map(json.dumps, lines)))
    pack = {"name": "sums", "version": "1.0.0", "cases": "cases.jsonl"}
    pack |= {"data": [{"path": "data"}], "tools": [{"use": "read_file"}]}
    (folder / "pack.yaml").write_text(json.dumps(pack))
    return folder


def write_registry(root: Path, packs: int, versions: int) -> Path:
    write_pack(root / "taskpacks" / "sums" / "1.0.0", 1)
    refresh(root)
    index = json.loads((root / "registry.json").read_text())
    entry = index["packs"]["sums"]["1.0.0"] | {"description": "A synthetic entry. " * 4}
    numbers = ["1.0.0", *(f"0.{number}.0" for number in range(1, versions))]
    names = ["sums", *(f"pack-{number}" for number in range(1, packs))]
    index["packs"] = {name: dict.fromkeys(numbers, entry) for name in names}
    (root / "registry.json").write_text(json.dumps(index, indent=2))
    return root


def cpu_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def measure(commands: dict[str, list[object]], rounds: int) -> dict[str, tuple[float, float]]:
    """Wall and CPU seconds by label."""
    taken: dict[str, list[tuple[float, float]]] = {label: [] for label in commands}
    for _ in range(rounds):
        for label, arguments in commands.items():
            wall, cpu = time.perf_counter(), cpu_seconds()
            command = [sys.executable, "-m", "benchpack", *map(str, arguments)]
            subprocess.run(command, check=True, capture_output=True)
            taken[label].append((time.perf_counter() - wall, cpu_seconds() - cpu))
    return {
        label: (median(wall for wall, _ in pairs), median(cpu for _, cpu in pairs))
        for label, pairs in taken.items()
    }


def resolving(scratch: Path, total: int, rounds: int) -> None:
    commands: dict[str, list[object]] = {}
    for packs, versions in [(1, 1), (total // 10, 10), (1, total)]:
        root = write_registry(scratch / f"{packs}x{versions}", packs, versions)
        commands[f"{packs:,} x {versions:,}"] = ["pull", "sums@^1", "--registry", root]
    figures = measure(commands, rounds)
    least = figures["1 x 1"]
    print("bench pull sums@^1, by packs x versions")
    for label, (wall, cpu) in figures.items():
        added = f"adds {wall - least[0]:.2f} s, {cpu - least[1]:.2f} CPU s"
        print(f"  {label:>12}: {wall:5.2f} s, {cpu:5.2f} CPU s; {added}")


def validating(scratch: Path, cases: int, rounds: int) -> None:
    sizes = (1, cases, 10 * cases)
    validate = ["validate", "--ignore", "surviving-mutant"]  # validate.py measures mutants
    commands = {f"{n:,}": [*validate, write_pack(scratch / f"cases-{n}", n)] for n in sizes}
    figures = measure(commands, rounds)
    start = figures["1"][1]
    print("bench validate, by cases")
    for size, (label, (wall, cpu)) in zip(sizes, figures.items(), strict=True):
        each = f"; {1000 * (cpu - start) / (size - 1):.1f} CPU ms a case" if size > 1 else ""
        print(f"  {label:>12}: {wall:5.2f} s, {cpu:5.2f} CPU s{each}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--versions", type=int, default=10_000)
    parser.add_argument("--cases", type=int, default=200, help="also ten times as many")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["BENCH_HOME"] = str(Path(scratch, "home"))
        resolving(Path(scratch), options.versions, options.rounds)
        validating(Path(scratch), options.cases, options.rounds)


if __name__ == "__main__":
    main()
