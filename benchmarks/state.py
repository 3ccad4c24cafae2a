"""What state adds to a trial's cost, beside a stateless trial in the same run.

    python benchmarks/state.py [--only cpu,memory] [--trials 600] [--rounds 3]

Each trial is four tool calls and an answer, from mock_openai.py on loopback: no real model, and
synthetic rows. With state, each call updates another row. The CPU is that of `bench run` and its
SQL workers, start-up and set-up included. Packs take turns, and medians are printed. Linux only.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

from harness import answers_given, mock

SETUP = """
CREATE TABLE orders (id INTEGER PRIMARY KEY, status TEXT, note TEXT, total DOUBLE);
INSERT INTO orders SELECT i, 'open', md5(i::TEXT), i * 1.5 FROM range({rows}) r(i)
"""
# The mock's argument is "step 1" to "step 4".
UPDATE = "UPDATE orders SET status = 'paid' WHERE id = $query[6:]::INT * {stride} RETURNING id"
SCORER = {"use": "state", "sql": "SELECT count(*) FROM orders WHERE status = 'paid'", "expect": 4}


class Cost(NamedTuple):
    cpu_ms: float  # for one trial
    stored_kb: float  # for one trial, without the starting state
    start_kb: float
    peak_mb: float  # of all processes together


def write_pack(folder: Path, trials: int, rows: int, scored: bool) -> Path:
    query = {"type": "object", "properties": {"query": {"type": "string"}}, "required": ["query"]}
    tool = {"name": "lookup", "description": "Pay an order.", "parameters": query}
    pack = {"name": "orders", "version": "1.0.0", "tools": [tool], "cases": "cases.jsonl"}
    if rows:
        pack["state"], tool["sql"] = SETUP.format(rows=rows), UPDATE.format(stride=rows // 5)
    else:
        tool["returns"] = [{"id": 1}]
    checks = {"must_include": ["42"], "scorers": [SCORER] if scored else []}
    cases = ({"id": n, "task": f"Case {n}: pay four orders.", **checks} for n in range(trials))
    folder.mkdir()
    (folder / "pack.yaml").write_text(json.dumps(pack))
    (folder / "cases.jsonl").write_text("\n".join(map(json.dumps, cases)))
    return folder


def resident_mb(pid: int) -> float:
    """Of a process and its children."""
    with suppress(OSError):
        children = " ".join(
            file.read_text() for file in Path(f"/proc/{pid}/task").glob("*/children")
        )
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        own = pages * os.sysconf("SC_PAGE_SIZE") / 2**20
        return own + sum(resident_mb(int(child)) for child in children.split())
    return 0


def kilobytes(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 1000


def measure(url: str, trials: int, rows: int, scored: bool) -> Cost:
    with tempfile.TemporaryDirectory(prefix="benchpack-state-") as scratch:
        folder, before, peak = Path(scratch), answers_given(url), 0.0
        pack = write_pack(folder / "pack", trials, rows, scored)
        command = [Path(sys.executable).with_name("bench"), "run", pack, "--fail-under", "1"]
        command += ["--model", "mock", "--api-base", url, "--client", "thin", "--concurrency", "64"]
        with (folder / "output.txt").open("w") as output:
            env = os.environ | {"BENCH_HOME": scratch}
            run = subprocess.Popen(command, cwd=folder, env=env, stdout=output, stderr=output)
            # The run waits for its workers, so its usage holds theirs.
            while not (ended := os.wait4(run.pid, os.WNOHANG))[0]:
                peak = max(peak, resident_mb(run.pid))
                time.sleep(0.1)
        _, status, usage = ended
        if status or answers_given(url) - before != trials:
            sys.exit(f"The run failed:\n{(folder / 'output.txt').read_text()[-2000:]}")
        (bundle,) = (file.parent for file in folder.glob("runs/*/run.json"))
        cpu_ms = (usage.ru_utime + usage.ru_stime) * 1000 / trials
        stored = kilobytes(bundle / "trials") / trials
        return Cost(cpu_ms, stored, kilobytes(bundle / "starting-state"), peak)


def compare_cpu(url: str, trials: int, rounds: int) -> None:
    packs = [(0, False), (5, False), (100_000, False), (5, True), (100_000, True)]
    runs = [[measure(url, trials, *pack) for pack in packs] for _ in range(rounds)]
    for number, (rows, scored) in enumerate(packs):
        cost = Cost(*map(median, zip(*(costs[number] for costs in runs), strict=True)))
        ratio = median(costs[number].cpu_ms / costs[0].cpu_ms for costs in runs)
        print(
            f"{rows:7,} rows{', state scorer' if scored else '':14} {cost.cpu_ms:6.1f} CPU ms"
            f" {ratio:5.1f} times stateless {cost.stored_kb:6.1f} kB a trial"
            f" {cost.start_kb:6,.0f} kB once",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", default="cpu,memory")
    parser.add_argument("--trials", type=int, default=600)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with mock(0) as url:
        measure(url, 1, 5, True)  # compiles the modules
        if "cpu" in options.only:
            compare_cpu(url, options.trials, options.rounds)
        if "memory" in options.only:
            few, many = (measure(url, trials, 100_000, True).peak_mb for trials in (200, 2000))
            print(f"Peak memory: {few:.0f} MB at 200 trials, {many:.0f} MB at 2,000")


if __name__ == "__main__":
    main()
