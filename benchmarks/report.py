"""How long a large HTML report takes to write, open and search, beside a small one.

    python benchmarks/report.py [--cases 2500] [--rounds 3]

Both bundles are real runs of two simulated arms, twice each, on a synthetic pack whose every
case has its own tool call of about 2 KB. It needs Chromium on PATH and the `test` extra.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from support.browser import launch

BENCH = [sys.executable, "-m", "benchpack"]
PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
SEARCH = """() => {
  const search = document.querySelector("input");
  search.value = "nowhere to be found";
  search.dispatchEvent(new Event("input"));
}"""
OPEN_TRIAL = "document.querySelector('#cases tbody button').click()"


def write_bundle(name, cases):
    chance = random.Random(0)

    def case(number):
        note = " ".join(f"{chance.getrandbits(32):08x}" for _ in range(220))
        look = {"call": "look", "args": {"note": note}}
        return {
            "id": f"case-{number}",
            "group": f"group-{number % 5}",
            "task": f"Look at record {number}, and say yes.",
            "must_include": ["yes"],
            "solution": [look, {"say": f"Yes, record {number} is there."}],
            "pitfalls": {"gives-up": [look, {"say": f"Record {number} is lost."}]},
        }

    parameters = {"type": "object", "properties": {"note": {"type": "string"}}}
    tool = {"name": "look", "description": "Look.", "parameters": parameters, "returns": "found"}
    pack = {"spec": 1, "name": name, "version": "1.0.0", "license": "CC0-1.0", "synthetic": True}
    folder = Path(f"{name}-pack")
    folder.mkdir()
    (folder / "pack.yaml").write_text(json.dumps(pack | {"tools": [tool], "cases": "cases.json"}))
    (folder / "cases.json").write_text(json.dumps([case(number) for number in range(cases)]))
    arms = ["--runner", "simulated", "--runner", "flaky", "--repeats", "2"]
    subprocess.run([*BENCH, "run", folder, *arms, "--out", name], check=True, capture_output=True)


def measure(browser, name):
    def seconds(action):
        started = time.perf_counter()
        action()
        page.evaluate(PAINTED)
        return time.perf_counter() - started

    page, out = browser.new_page(), Path(f"{name}.html").absolute()
    command = [*BENCH, "report", name, "-o", out]
    taken = {
        "write s": seconds(lambda: subprocess.run(command, check=True, capture_output=True)),
        "MB": out.stat().st_size / 1e6,
        "open s": seconds(lambda: page.goto(out.as_uri())),
        "trial s": seconds(lambda: page.evaluate(OPEN_TRIAL)),
        "search s": seconds(lambda: page.evaluate(SEARCH)),
    }
    page.close()
    return taken


def main(cases, rounds):
    sizes = {"small": 25, "large": cases}
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        os.chdir(folder)
        os.environ["BENCH_HOME"] = str(Path(folder, "home"))
        for name, size in sizes.items():
            write_bundle(name, size)
        browser = launch(playwright)
        taken = [{name: measure(browser, name) for name in sizes} for _ in range(rounds)]
    print(f"Medians of {rounds} rounds\n{'trials':9}{sizes['small'] * 4:8,}{cases * 4:8,}   ratio")
    for what in taken[0]["small"]:
        small, large = (median(each[name][what] for each in taken) for name in sizes)
        print(f"{what:9}{small:8.2f}{large:8.2f}{large / small:7.1f}x")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cases", type=int, default=2500)
    parser.add_argument("--rounds", type=int, default=3)
    main(**vars(parser.parse_args()))
