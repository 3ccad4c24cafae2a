"""Presets for the tests of runners, and a program that starts quickly."""

import json
from pathlib import Path

from support.command import ROOT

PLAIN_PROGRAM = ["{{python}}", "-S", str(ROOT / "tests" / "support" / "plain_agent.py")]


def write_preset(kind, name="mine", folder=".", **keys):
    path = Path(folder, f"{name}.yaml")
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({"kind": kind, **keys}))
    return path


def only(bundle):
    """The result and the stored trial of a bundle's one trial."""
    (result,) = bundle.results()
    return result, bundle.trial(result.case_id)


def notes(trial):
    return [event.kind for event in trial.events if event.event == "note"]
