"""Writes a tuned policy as a runner preset."""

import io
import json
from pathlib import Path

from ruamel.yaml import YAML

from benchpack._base.files import write_atomic
from benchpack._runners import Runner
from benchpack._simulator.tune import Tuning


def save_preset(path: Path, start: Runner, tuning: Tuning) -> None:
    """The starting preset with the chosen options. It takes its name from the file."""
    preset = start.model_dump(mode="json", exclude_unset=True, exclude={"name"})
    preset["context"] |= tuning.best.options
    preset["description"] = (
        f"{start.name}, tuned in simulation on {tuning.tuned_on} for"
        f" {tuning.workloads[0].start.profile}. What its summaries lose shows only in a live run."
    )
    text = io.StringIO()
    if path.suffix.lower() == ".json":
        json.dump(preset, text, indent=2)
    else:
        writer = YAML()
        writer.width = 1000
        writer.dump(preset, text)
    write_atomic(path, text.getvalue())
