"""What benchpack adds to the taxi pack's SQL, on synthetic rows.

    python benchmarks/taxi.py [--rows 36000000] [--rounds 3] [--home DIR]

A first run generates the data and the expected values. Then `bench run` with the simulated runner
takes turns with a bare Python process that gives DuckDB the solution's statements. Memory is the
peak sum of the resident sizes of all processes, sampled with psutil (the dask extra installs it).
"""

import argparse
import asyncio
import json
import os
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from statistics import median
from subprocess import PIPE, STDOUT

import psutil

import benchpack
from benchpack._base.files import link_files
from benchpack._base.progress import no_progress
from benchpack._workspace.data import cache_data
from benchpack._workspace.sql import SqlPool

PACK = Path(__file__).resolve().parents[1] / "taskpacks" / "nyc-taxi-fleet" / "1.0.0"
DIRECT = """
import duckdb, json, sys, time
started, connection = time.perf_counter(), duckdb.connect()
connection.execute("SET enable_progress_bar = false")
for sql in json.loads(sys.argv[1]):
    connection.execute(sql).fetchall()
print(time.perf_counter() - started)
"""


@dataclass
class Measured:
    seconds: float
    cpu_seconds: float
    peak_mb: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:6.2f} s, {self.cpu_seconds:6.2f} CPU s, {self.peak_mb:5.0f} MB"


def peak_bytes(process: psutil.Popen) -> int:
    peak, family = 0, [process]
    for tick in count():
        if process.returncode is not None:
            break
        with suppress(psutil.Error):
            if tick % 5 == 0:  # listing processes costs far more than reading their sizes
                family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
        time.sleep(0.05)
    return peak


def children_cpu() -> float:
    times = os.times()
    return times.children_user + times.children_system


def measure(command: list[str], folder: Path) -> Measured:
    cpu, started = children_cpu(), time.perf_counter()
    process = psutil.Popen(command, cwd=folder, stdout=PIPE, stderr=STDOUT, text=True)
    with ThreadPoolExecutor(1) as sampler:
        peak = sampler.submit(peak_bytes, process)
        output, _ = process.communicate()
        seconds = time.perf_counter() - started
    if process.returncode:
        sys.exit(f"Exit code {process.returncode}:\n{output}")
    return Measured(seconds, children_cpu() - cpu, peak.result() / 2**20, output)


def lay_out_inputs(pack: benchpack.Pack, folder: Path) -> None:
    """They are cached by now, so no SQL runs."""
    caching = cache_data(
        pack.folder, pack.data, {}, SqlPool(), state=None, data_dir=None, progress=no_progress
    )
    link_files(asyncio.run(caching).files, folder)


def compare(rows: int, rounds: int, folder: Path) -> None:
    pack = benchpack.load(PACK, vars={"rows": rows})
    steps = pack.cases[0].solution or ()
    statements = [step.args["sql"] for step in steps if step.call == "execute_sql"]
    bench = [sys.executable, "-m", "benchpack", "run", str(PACK), "--fail-under", "1"]
    bench += ["--var", f"rows={rows}"]
    print(f"{rows:,} synthetic rows, {os.cpu_count()} cores")
    print(f"first run  {measure(bench, folder)}", flush=True)
    lay_out_inputs(pack, folder)
    runs, directs = [], []
    for _ in range(rounds):
        runs.append(measure(bench, folder))
        directs.append(measure([sys.executable, "-c", DIRECT, json.dumps(statements)], folder))
        print(f"bench run  {runs[-1]}\nDuckDB     {directs[-1]}", flush=True)
    seconds = median(run.seconds for run in runs)
    process = seconds / median(direct.seconds for direct in directs)
    alone = seconds / median(float(direct.output) for direct in directs)
    print(f"Median time: {process:.2f} x DuckDB's process, {alone:.2f} x its statements alone")
    print(f"Peak memory: {max(run.peak_mb for run in runs):.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=36_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--home", type=Path, help="keep the generated data here for the next time")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="benchpack-taxi-") as scratch:
        os.environ["BENCH_HOME"] = str((options.home or Path(scratch, "home")).absolute())
        # An installed package has its bytecode, which a checkout may be kept from writing.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(Path(scratch, "bytecode"))
        compare(options.rows, options.rounds, Path(scratch))


if __name__ == "__main__":
    main()
