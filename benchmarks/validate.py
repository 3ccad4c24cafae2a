"""What mutants add to `bench validate`, on the shipped packs and on synthetic ones of two sizes.

    python benchmarks/validate.py [--rounds 3] [--cases 100] [PACK ...]

Each figure is the median CPU time of a whole `bench` process with its SQL workers. Runs with and
without mutants take turns.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

SHIPPED = ["course-assistant@1.0.0", "nyc-taxi-fleet@1.0.0", "tool-failure-permissions@1.0.0"]


def write_pack(folder: Path, cases: int) -> str:
    send = {
        "name": "send",
        "description": "Send a sum.",
        "parameters": {"type": "object", "properties": {"sum": {"type": "integer"}}},
        "returns": "Sent.",
    }
    lines = [
        {
            "id": f"sum-{number}",
            "task": f"Add {number} and 1000, and send the sum.",
            "scorers": [
                {"use": "number", "expect": number + 1000},
                {"use": "called", "tool": "send", "args": {"sum": number + 1000}},
            ],
            "solution": [
                {"call": "send", "args": {"sum": number + 1000}},
                {"say": str(number + 1000)},
            ],
            "pitfalls": {"off-by-one": [{"say": str(number + 1001)}]},
        }
        for number in range(1, cases + 1)
    ]
    folder.mkdir()
    (folder / "cases.jsonl").write_text("\n".join(map(json.dumps, lines)))
    pack = {"name": "sums", "version": "1.0.0", "cases": "cases.jsonl", "tools": [send]}
    (folder / "pack.yaml").write_text(json.dumps(pack))
    return str(folder)


def cpu_seconds(*args: str) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    command = [sys.executable, "-m", "benchpack", "validate", *args]
    subprocess.run(command, check=True, capture_output=True)
    return used() - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packs", nargs="*", default=SHIPPED)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--cases", type=int, default=100)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        packs = {name: name for name in options.packs}
        for cases in (options.cases, options.cases * 10):
            packs[f"{cases:,} synthetic cases"] = write_pack(Path(scratch, str(cases)), cases)
        print(f"{'pack':32} {'without':>8} {'with':>8} {'ratio':>6}")
        for label, pack in packs.items():
            rounds = [
                (cpu_seconds(pack, "--ignore", "surviving-mutant"), cpu_seconds(pack))
                for _ in range(options.rounds)
            ]
            without, mutated = map(median, zip(*rounds, strict=True))
            print(f"{label:32} {without:8.1f} {mutated:8.1f} {mutated / without:6.1f}", flush=True)


if __name__ == "__main__":
    main()
