import pytest

import benchpack
from support.command import call, say, write_pack

CSV = {"path": "a.csv", "columns": ["zone_name", "total"]}
SCHEMA = {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]}


@pytest.mark.parametrize(
    ("file", "content", "fault"),
    [
        (CSV, "\ufeffTotal;Zone Name\r\n1,5;Zürich\r\n", None),
        (CSV, "zone,total\na,1\n", "a.csv lacks zone_name (it has zone, total)"),
        (CSV, "zone_name,total\na,1,2\n", "a.csv:2: has 3 cells"),
        ({"path": "a.txt"}, "Some words.", None),
        ({"path": "a.txt"}, "", "a.txt is empty"),
        ({"path": "a.txt"}, " \n", "a.txt is blank"),
        ({"path": "a.txt", "format": "json"}, "{", "a.txt is not JSON"),
        ({"path": "a.json", "columns": ["n"]}, '{"m": 1}', "a.json lacks n"),
        ({"path": "a.json", "schema": SCHEMA}, '{"n": 1}', None),
        ({"path": "a.json", "schema": SCHEMA}, '{"n": "x"}', "does not fit its schema at $.n"),
        ({"path": "a.jsonl", "schema": SCHEMA}, '{"n": 1}\n\n{}', "'n' is a required property"),
        ({"path": "a.jsonl"}, '{"n": 1}\nn', "a.jsonl:2 is not JSON"),
        ({"path": "a.parquet"}, "n\n1\n", "a.parquet is not Parquet"),
    ],
)
def test_shapes(score, file, content, fault):
    result = score("deliverables", content, deliverables=[file])
    assert result.verdict == ("fail" if fault else "pass")
    assert (fault or "delivered") in result.evidence


@pytest.mark.parametrize(
    ("path", "content", "delivered", "evidence"),
    [
        ("a.csv", "other\n1\n", True, "lacks zone_name"),
        ("a.csv", "", False, "a.csv is empty"),
        ("out/A.csv", "zone_name,total\n", False, "was not written (but out/A.csv was)"),
    ],
)
def test_delivered_means_that_it_exists_and_parses(path, content, delivered, evidence):
    steps = [call("write_file", path=path, content=content), say("Done.")]
    case = {"id": "a", "task": "Do it.", "deliverables": [CSV], "solution": steps}
    (result,) = benchpack.run(write_pack(tools=[{"use": "write_file"}], cases=[case])).results()
    assert (result.outcome, result.delivered) == ("fail", delivered)
    assert evidence in result.scores[0].evidence
