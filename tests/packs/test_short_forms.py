"""Forms that the format's short description leads people to write."""

import pytest

from support.command import bench, call, say, write_pack

ACT = {"name": "act", "description": "Act.", "returns": "ok", "permission": "confirm"}
CASE = {
    "id": "a",
    "task": "Go.",
    "must_include": ["done"],
    "user": [{"say": "Yes.", "grants": ["act"]}],
    "solution": [say("May I?"), call("act"), say("done")],
}


@pytest.mark.parametrize(
    "keys",
    [
        {"user": [{"say": "Yes.", "grants": {"tool": "act"}}]},
        {"must_not_do": None, "faults": None, "group": None},
        {"solution": [say("May I?"), {"call": "act", "args": None}, say("done")]},
        {"faults": [{"tool": "act", "kind": "error", "rate": 0}]},
        {"scorers": [{"use": "only_called", "tool": "act"}]},
    ],
)
def test_a_natural_form_is_read(keys):
    bench("run", write_pack(tools=[ACT], cases=[CASE | keys]), "--fail-under", 1)


@pytest.mark.parametrize(
    ("path", "schema", "message"),
    [("a.csv", {"type": "array"}, '"columns"'), ("a.json", {"total": "number"}, "any file")],
)
def test_a_schema_that_would_check_nothing_is_refused(path, schema, message):
    case = CASE | {"deliverables": [{"path": path, "schema": schema}]}
    assert message in bench("run", write_pack(tools=[ACT], cases=[case]), code=2).err
