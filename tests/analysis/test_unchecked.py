"""What no judge checked is said everywhere, and no gate passes over such a rule."""

import csv
import json
from pathlib import Path
from xml.etree import ElementTree

import pyarrow.parquet as pq
import pytest

import benchpack
from support.command import bench, say, write_pack

JUDGED = {"use": "judge", "rubric": "Kind."}
PRESET = {
    "description": "Says yes, kindly.",
    "parts": [{"use": "includes", "all": ["yes"]}, JUDGED | {"name": "kindness"}],
}
PART = "kindness in polite (1 trial)"


def pack_with(rule=None):
    case = {"task": "?", "must_include": "yes", "solution": [say("yes")]}
    judged = {"scorers": [{"use": "polite@1"}, JUDGED | {"name": "tone"}]}
    judged |= {"must_not_do": ["be rude"] if rule else []}
    return write_pack(
        files={"scorers/polite@1.yaml": json.dumps(PRESET)},
        cases=[case | judged | {"id": "judged"}, case | {"id": "plain"}],
        rules={"be rude": rule} if rule else {},
    )


def store_as_format_1(folder):
    """Take out what 1.0.0 did not write."""
    added = {"trials": ["reader_cost_usd"], "scores": ["unchecked", "answered_by"]}
    for name, columns in added.items():
        path = Path(folder, f"{name}.parquet")
        pq.write_table(pq.read_table(path).drop_columns(columns), path)
    for path in Path(folder).rglob("result.json"):
        result = json.loads(path.read_text())
        for score in result["scores"]:
            del score["unchecked"], score["answered_by"]
            if "@" in score["kind"]:
                score["evidence"] = (
                    "includes (pass): found; kindness (skipped): no judge; give --judge-model"
                )
        path.write_text(json.dumps(result))


@pytest.mark.parametrize("old", [False, True])
def test_every_summary_and_report_names_it(old):
    ran = bench("run", pack_with(), "--out", "runs/a", "--fail-under", 1)
    assert f"not checked: {PART}, tone (1 trial)" in ran.out
    if old:
        store_as_format_1("runs/a")
    for command in ("summary runs/a", "runs", "compare runs/a runs/a", "report runs/a -o r.html"):
        assert PART in bench(*command.split()).out, command
    for name in ("r.md", "r.xml", "r.csv"):
        bench("report", "runs/a", "-o", name)
    assert PART in Path("r.html").read_text()
    assert "Not checked" in Path("r.md").read_text()
    assert PART in ElementTree.parse("r.xml").find(".//property[@name='not_checked']").get("value")
    rows = csv.DictReader(Path("r.csv").read_text("utf-8-sig").splitlines())
    assert [row["not_checked"] for row in rows] == ["kindness in polite, tone", ""]
    (arm,) = bench("summary", "runs/a", "--json").json["arms"]
    assert arm["unchecked"] == [
        {"scorer": "polite", "part": "kindness", "rule": False, "trials": 1},
        {"scorer": "tone", "part": None, "rule": False, "trials": 1},
    ]
    assert arm["skipped_scorers"] == {"tone": 1}
    assert bench("runs", "--json").json[0]["arms"][0]["unchecked"] == arm["unchecked"]
    assert "not checked: kindness" in bench("trace", "runs/a", "judged").out


@pytest.mark.parametrize(
    ("rule", "name"),
    [(JUDGED, 'must_not_do "be rude"'), ({"use": "polite@1"}, 'kindness in must_not_do "be rude"')],
)
def test_no_gate_passes_over_a_skipped_rule(serve_model, rule, name):
    pack = pack_with(rule)
    assert name in bench("run", pack, "--out", "free").out
    bench("summary", "free")
    for command in (
        f"run {pack} --out gated --fail-under 1",
        "summary gated",
        "compare free gated",
    ):
        shown = bench(*command.split(), code=3).out
        assert f"was not checked: {name}" in shown
        assert "bench rescore gated --judge-model NAME" in shown
    bench("run", pack, "--case", "plain", "--fail-under", 1, "--out", "plain")
    bench("compare", "plain", "free", "--unchanged-only")
    judge = serve_model(lambda _: json.dumps({"reasoning": "Fine.", "verdict": "pass"}))
    fixed = bench("rescore", "gated", "--judge-model", "j", "--api-base", judge.url)
    assert "not checked" not in fixed.out


def test_tables_of_format_1_are_read_with_todays_columns_and_left_alone():
    for name in ("old", "new"):
        bench("run", pack_with(), "--out", f"runs/{name}")
    store_as_format_1("runs/old")
    stored = {path: path.read_bytes() for path in Path("runs/old").glob("*.parquet")}
    old, new = (benchpack.open_bundle(f"runs/{name}") for name in ("old", "new"))
    assert old.table("scores").schema == new.table("scores").schema
    assert old.table("trials")["reader_cost_usd"].to_pylist() == [0, 0]
    sql = (
        "SELECT unchecked, reader_cost_usd AS cost FROM scores JOIN trials USING (run_id, case_id)"
    )
    sql += " WHERE scorer = 'polite'"
    row = {"unchecked": ["kindness"], "cost": 0}
    assert bench("query", sql, "--json").json == [row, row]
    assert bench("query", sql, "--runs", "runs/old", "--json").json == [row]
    assert stored == {path: path.read_bytes() for path in stored}
    Path("runs/old/scores.parquet").unlink()
    assert PART in bench("summary", "runs/old").out
