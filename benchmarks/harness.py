"""The harness's own cost, beside Inspect AI, pydantic-evals and bare loops, on one workload.

    python -m venv peers && peers/bin/pip install -r benchmarks/peers/requirements.txt
    python benchmarks/harness.py --peers peers [--only cpu,litellm,wall,start,memory] [--rounds 3]

Each case is four tool calls and an answer, from mock_openai.py on loopback: no real model. Every
harness writes its full log. Contenders take turns, and the medians are printed.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from urllib.request import urlopen

HERE = Path(__file__).resolve().parent
REQUESTS_PER_CASE = 5
Command = Callable[[str, int, Path], list[object]]  # from the address, cases and output folder


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    peak_mb: float


def measure(command: list[object], folder: Path) -> Cost:
    with (folder / "output.txt").open("w") as output:
        started = time.perf_counter()
        words = [str(word) for word in command]
        process = subprocess.Popen(words, cwd=folder, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
    if status:
        sys.exit(f"{words} failed:\n{(folder / 'output.txt').read_text()[-2000:]}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


@contextmanager
def mock(latency_ms: int) -> Iterator[str]:
    command = [sys.executable, str(HERE / "mock_openai.py"), "--max-seconds", "7200"]
    with subprocess.Popen(
        [*command, f"--latency-ms={latency_ms}"], stdout=subprocess.PIPE
    ) as server:
        try:
            yield server.stdout.readline().decode().strip()
        finally:
            server.terminate()


def answers_given(url: str) -> int:
    with urlopen(url.replace("/v1", "/stats")) as reply:
        return json.load(reply)["answers"]


def write_pack(folder: Path, cases: int) -> Path:
    query = {"type": "object", "properties": {"query": {"type": "string"}}, "required": ["query"]}
    tool = {"name": "lookup", "description": "Look something up.", "parameters": query}
    tool["returns"] = (HERE / "peers" / "result.txt").read_text()[:1024]
    pack = {"name": "tool-loop", "version": "1.0.0", "tools": [tool], "cases": "cases.jsonl"}
    lines = (
        json.dumps({"id": n, "task": f"Case {n}: what is the answer?", "must_include": ["42"]})
        for n in range(cases)
    )
    folder.mkdir()
    (folder / "pack.yaml").write_text(json.dumps(pack))
    (folder / "cases.jsonl").write_text("\n".join(lines))
    return folder


class Bench:
    def __init__(self, peers: Path, rounds: int, scratch: Path) -> None:
        self.peers, self.rounds, self.scratch = peers / "bin", rounds, scratch
        self.command = Path(sys.executable).with_name("bench")

    def ours(self, client: str = "thin", concurrency: int = 64) -> Command:
        return lambda url, cases, out: [
            *(self.command, "run", write_pack(out / "pack", cases), "--fail-under", 1),
            *("--model", "mock", "--api-base", url, "--client", client),
            *("--concurrency", concurrency),
        ]

    def inspect(self, url: str, cases: int, out: Path) -> list[object]:
        shutil.copytree(HERE / "peers", out / "peers")
        return [
            *(self.peers / "inspect", "eval", "peers/inspect_task.py", "-T", f"cases={cases}"),
            *("--model", "openai-api/mock/mock", "--model-base-url", url),
            *("--max-connections", 64, "--display", "none", "--log-dir", out / "logs"),
        ]

    def pydantic(self, url: str, cases: int, out: Path) -> list[object]:
        script = HERE / "peers" / "pydantic_eval.py"
        return [self.peers / "python", script, "--url", url, "--cases", cases, "--out", out]

    def bare(self, client: str) -> Command:
        script = [sys.executable, HERE / "peers" / "bare.py", client]
        return lambda url, cases, out: [*script, "--url", url, "--cases", cases, "--out", out]

    def race(self, title: str, cases: int, latency_ms: int = 0, **commands: Command) -> list[Cost]:
        """The median costs, in the order given. Ratios are the first's to each other's."""
        runs: dict[str, list[Cost]] = {name: [] for name in commands}
        with mock(latency_ms) as url:
            for _ in range(self.rounds):
                for name, command in commands.items():
                    before = answers_given(url)
                    with tempfile.TemporaryDirectory(dir=self.scratch) as out:
                        runs[name].append(measure(command(url, cases, Path(out)), Path(out)))
                    if answers_given(url) - before != cases:
                        sys.exit(f"{name} did not finish every case exactly once")
        costs = [
            Cost(*map(median, zip(*map(_values, each), strict=True))) for each in runs.values()
        ]
        print(f"\n{title}")
        for name, cost in zip(commands, costs, strict=True):
            print(f"  {name:10} {_describe(cost, costs[0], cases)}", flush=True)
        return costs


def _describe(cost: Cost, ours: Cost, cases: int) -> str:
    text = f"{cost.seconds:7.2f} s {cost.cpu_seconds:7.2f} CPU s {cost.peak_mb:5.0f} MB"
    if cases > 1:
        text += f" {cost.cpu_seconds / cases / REQUESTS_PER_CASE * 1000:6.2f} CPU ms/request"
    if cost is ours:
        return text
    ratios = (f"{a / b:.3f}" for a, b in zip(_values(ours), _values(cost), strict=True))
    return f"{text}   ours/theirs (time, CPU, memory): {' '.join(ratios)}"


def _values(cost: Cost) -> tuple[float, float, float]:
    return cost.seconds, cost.cpu_seconds, cost.peak_mb


def compare(bench: Bench, parts: list[str]) -> None:
    ours, bare = bench.ours(), bench.bare("aiohttp")
    peers = {"inspect": bench.inspect, "pydantic": bench.pydantic}
    rounds, bench.rounds = bench.rounds, 1
    bench.race("Warm-up, which compiles the modules", 1, benchpack=ours, **peers)
    bench.rounds = rounds
    if "start" in parts:
        ask = {"benchpack": bench.command, "inspect": bench.peers / "inspect"}
        helps = {name: lambda *_, path=path: [path, "--help"] for name, path in ask.items()}
        bench.race("--help", 0, **helps)
        bench.race("One case", 1, benchpack=ours, inspect=bench.inspect)
    if "cpu" in parts:
        bench.race("2,000 cases, 64 at a time", 2000, benchpack=ours, **peers, aiohttp=bare)
    if "litellm" in parts:
        clients = {"benchpack": bench.ours("litellm"), "litellm": bench.bare("litellm")}
        bench.race("1,000 cases through litellm", 1000, **clients)
    if "wall" in parts:
        bench.race("1,000 cases at 200 ms, 64 at a time", 1000, 200, benchpack=ours, aiohttp=bare)
    if "memory" in parts:
        bench.rounds = 1
        (small,) = bench.race("2,000 cases", 2000, benchpack=ours)
        (large,) = bench.race("20,000 cases", 20_000, benchpack=ours)
        print(f"  Peak memory: {large.peak_mb / small.peak_mb:.2f} times that of 2,000")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--peers", type=Path, required=True, help="their virtual environment")
    parser.add_argument("--only", default="start,cpu,litellm,wall,memory")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory(prefix="benchpack-harness-") as scratch:
        os.environ |= {"BENCH_HOME": scratch, "XDG_DATA_HOME": scratch, "MOCK_API_KEY": "mock"}
        os.environ |= {"LITELLM_OFFLINE_MODE": "true", "LITELLM_LOCAL_MODEL_COST_MAP": "true"}
        bench = Bench(options.peers.absolute(), options.rounds, Path(scratch))
        compare(bench, options.only.split(","))


if __name__ == "__main__":
    main()
