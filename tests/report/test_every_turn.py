"""Each turn shows once in `bench trace` and in ATIF. test_page.py covers the HTML report."""

import json
import re
from pathlib import Path

from support.command import bench, write_pack
from support.model_server import in_turn


def atif_messages():
    bench("export", "run", "-o", "out")
    (path,) = Path("out").rglob("trajectory.json")
    return [(step["source"], step["message"]) for step in json.loads(path.read_text())["steps"]]


def traced_messages():
    shown = bench("trace", "run", "c").out
    found = re.findall(r"^(user|agent|step)\b.*\n    (.*)", shown, re.MULTILINE)
    return [("agent" if who == "step" else who, text) for who, text in found]


def test_an_agent_with_no_metered_model_shows_every_turn(unmetered):
    assert traced_messages() == atif_messages() == [("user", "Go."), *unmetered]


def test_what_the_model_said_shows_once(serve_model):
    case = {"id": "c", "task": "Go.", "must_include": ["Done"], "user": [{"say": "Yes."}]}
    model = ["--model", "m", "--api-base", serve_model(in_turn("Sure?", "Done.")).url]
    bench("run", write_pack(cases=[case]), *model, "--out", "run")
    turns = [("user", "Go."), ("agent", "Sure?"), ("user", "Yes."), ("agent", "Done.")]
    assert traced_messages() == atif_messages() == turns
