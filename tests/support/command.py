"""Running `bench`, and making the packs that tests give it."""

import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

from benchpack._cli.app import main

ROOT = Path(__file__).resolve().parents[2]
REFUND_DESK = ROOT / "tests" / "packs" / "refund-desk"
BENCH = [sys.executable, "-m", "benchpack"]  # for tests that need a process of their own


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def bench(*arguments, code=0):
    """Run the command in this process, and check its exit code unless `code` is None."""
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        outcome = Outcome(main([str(each) for each in arguments]), out.getvalue(), err.getvalue())
    assert code is None or outcome.code == code, f"{outcome.code}\n{outcome.out}\n{outcome.err}"
    return outcome


def write_pack(folder="pack", files=None, **keys):
    """A pack of the given top-level keys and files. JSON is YAML too."""
    folder = Path(folder)
    pack = {"spec": 1, "name": "sample", "version": "1.0.0", "license": "CC0-1.0", **keys}
    for name, content in {"pack.yaml": json.dumps(pack, indent=1), **(files or {})}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def write_script(steps, path="script.json"):
    """A script from {case id: steps}, or from one list of steps for every case."""
    Path(path).write_text(json.dumps(steps if isinstance(steps, dict) else {"*": steps}))
    return path


def call(tool, /, **args):
    return {"call": tool, "args": args}


def say(text):
    return {"say": text}


def as_if_killed(trial_folder, bundle="out"):
    """A killed trial has no result, and its bundle no tables. With tables, it would be a loss."""
    for file in (trial_folder / "result.json", *Path(bundle).glob("*.parquet")):
        file.unlink()
