from pathlib import Path

import pytest

from benchpack._authoring.shipped import refresh
from support.registries import read_index, sound_pack

CASES = {
    "cases.csv": 'id,task,must_include,waive\na,Go.,x,"{""echo"": ""Why.""}"\n',
    "cases.jsonl": '{"id": "a", "task": "Go.", "must_include": "x", "waive": {"echo": "Why."}}',
    "cases.yaml": "cases: [{id: a, task: Go., must_include: x, waive: {echo: Why.}}]",
}


@pytest.mark.parametrize("name", CASES)
def test_an_entry_records_unsolved_cases_and_waivers_from_any_file_of_cases(name):
    sound_pack("registry/taskpacks/sample/1.0.0", {name: CASES[name]}, cases=name)
    refresh(Path("registry"))
    entry = read_index()["sample"]["1.0.0"]
    assert (entry["unproven"], entry["waivers"]) == (True, {"a": {"echo": "Why."}})
