"""Importing a file, and answering the pack that comes of it."""

import json
import tempfile
from pathlib import Path

import benchpack
from support.command import bench, say, write_script


class Import:
    def __init__(self, file, *options):
        self.folder = Path(tempfile.mkdtemp(dir="."))
        self.report = bench("import", file, "--out", self.folder, "--json", *options).json
        self.cases = benchpack.load(self.folder).cases
        self.notes = {note["name"]: note["about"] for note in self.report["notes"]}

    def outcomes(self, *answers):
        """Of the first cases, each given one of these answers."""
        steps = {case.id: [say(text)] for case, text in zip(self.cases, answers, strict=False)}
        run = benchpack.run(self.folder, script=write_script(steps), case=list(steps))
        results = (json.loads(each.read_text()) for each in run.path.rglob("result.json"))
        by_id = {result["case_id"]: result["outcome"] for result in results}
        return [by_id[case_id] for case_id in steps]


def saved(name, content):
    if not isinstance(content, str | bytes):
        content = json.dumps(content)
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name
