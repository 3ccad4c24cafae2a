"""The simulator's CPU time as turns grow, and its agreement with DuckAgent's results.

    python benchmarks/simulator.py [--workloads DIR]

DIR holds DuckAgent's combined-1188.json, profiles.csv and reference.csv. Without it, only the
growth is measured.
"""

import argparse
import csv
import json
import resource
import subprocess
import sys
from collections import defaultdict
from pathlib import Path


def simulate(*arguments: object) -> tuple[list[dict], float]:
    """The rows of one `bench simulate`, and the CPU seconds of its whole process."""

    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = spent()
    command = [sys.executable, "-m", "benchpack", "simulate", "--json", *map(str, arguments)]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    return json.loads(output)["rows"], spent() - before


def growth() -> None:
    start_up = min(simulate("--turns", 1)[1] for _ in range(3))
    print(f"Every usual policy on long-development; start-up, {start_up:.2f} s, is taken off")
    for turns in (1000, 3000, 10_000):
        seconds = simulate("--turns", turns)[1] - start_up
        print(f"  {turns:>6,} turns: {seconds:5.2f} s, {seconds / turns * 1000:.2f} ms a turn")


def agreement(folder: Path) -> None:
    suite = ["--reference", "--workload", folder / "combined-1188.json"]
    suite += ["--profiles", folder / "profiles.csv"]
    rows, seconds = simulate(*suite)
    ours = {(row["profile"], row["policy"]): row for row in rows}
    gaps: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    with (folder / "reference.csv").open() as file:
        for theirs in csv.DictReader(file):
            row, worst = ours[theirs["profile"], theirs["policy"]], gaps[theirs["policy"]]
            for key in ("cost_usd", "recovery_reads", "turns", "requests"):
                worst[key] = max(worst[key], abs(row[key] / float(theirs[key]) - 1))
    print(f"{len(rows)} cells in {seconds:.1f} CPU seconds. The largest gaps to the reference:")
    for policy, worst in gaps.items():
        print(f"  {policy}:", ", ".join(f"{key} {gap:.2%}" for key, gap in worst.items()))

    (start, tuned), seconds = simulate(*suite, "--profile", "openai-gpt-5.4", "--tune")
    print(f"Tuning guarded-mid for openai-gpt-5.4, {seconds:.1f} CPU seconds. The whole suite:")
    for key in ("cost_usd", "recovery_reads"):
        print(
            f"  {key}: {start[key]:,.2f} to {tuned[key]:,.2f}, {tuned[key] / start[key] - 1:+.1%}"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--workloads", type=Path, metavar="DIR")
    if folder := parser.parse_args().workloads:
        agreement(folder)
    growth()
