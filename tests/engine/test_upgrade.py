"""A corrected scorer must not strand a stored baseline or a stopped run."""

import json
import shutil
from pathlib import Path

import pytest

import benchpack
from benchpack._scorers import SCORERS
from support.command import bench, call, say, write_pack
from support.lookup import column

CHECK = "def check(answer):\n    open('ran', 'w').close()\n    return True\n"


def hedging_pack(**keys):
    """`includes` passes the second case, until it is corrected."""
    answers = {"plain": "It is 42.", "hedged": "Maybe 42.", "last": "Maybe 42, then."}
    cases = [
        {"id": name, "task": "What is it?", "must_include": ["42"], "solution": [say(answer)]}
        for name, answer in answers.items()
    ]
    return write_pack(cases=cases, **keys)


@pytest.fixture
def correct(monkeypatch):
    """As a later release would: a kind's version rises, and it fails every hedge."""

    def release(kind="includes"):
        scorer = SCORERS.find(kind)
        as_released = scorer.score

        async def score(self, trial, scoring):
            if "Maybe" in trial.answer:
                return benchpack.Score(value=0, verdict="fail", evidence="it hedges")
            return await as_released(self, trial, scoring)

        monkeypatch.setattr(scorer, "version", scorer.version + 1)
        monkeypatch.setattr(scorer, "score", score)

    return release


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files if path.name != ".lock"}


def as_if_stopped_before_the_last_case():
    shutil.rmtree("out/trials/simulated/last")
    for table in Path("out").glob("*.parquet"):
        table.unlink()


def test_a_baseline_is_scored_again_and_stays_as_it_is_on_disk(correct):
    bench("run", hedging_pack(), "--out", "before")
    stored = contents("before")
    correct()
    bench("run", "pack", "--out", "after")

    compared = bench("compare", "before", "after", "--json")
    assert [compared.json[side]["passed"] for side in ("base", "new")] == [1, 1]
    assert compared.json["regressed"] == []
    assert "2 verdicts moved" in compared.err

    assert "2 verdicts moved" in bench("report", "before", "-o", "report.csv").err
    assert Path("report.csv").read_text().count("it hedges") == 2
    assert "2 verdicts moved" in bench("report", "before", "-o", "report.html").err

    assert column(benchpack.resume("before"), "trials", "outcome") == ["pass", "fail", "fail"]
    assert contents("before") == stored


def test_a_stopped_run_is_brought_up_to_date_and_finished(correct):
    bench("run", hedging_pack(), "--out", "out")
    as_if_stopped_before_the_last_case()
    correct()
    assert "1 verdict moved" in bench("resume", "out").err
    bundle = benchpack.open_bundle("out")
    assert column(bundle, "trials", "outcome") == ["pass", "fail", "fail"]
    assert bundle.manifest.scorer_versions["includes"] == SCORERS.find("includes").version
    assert "moved" not in bench("compare", "out", "out").err


def test_no_code_of_the_pack_and_no_judge_runs(correct, serve_model):
    judge = serve_model(lambda _: json.dumps({"reasoning": "Fine.", "verdict": "pass"}))
    scorers = [{"use": "python", "target": "check.py:check"}, {"use": "judge", "rubric": "Kind."}]
    pack = hedging_pack(scorers=scorers, files={"check.py": CHECK})
    bench("run", pack, "--out", "out", "--judge-model", "j", "--api-base", judge.url)
    Path("ran").unlink()
    for kind in ("includes", "python", "judge"):
        correct(kind)
    compared = bench("compare", "out", "out", "--json")
    assert compared.json["base"]["passed"] == 1
    assert '"judge", "python"' in compared.err
    assert "bench rescore out" in compared.err
    assert len(judge.requests) == 3
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    "lost", ["trials", "pack", "expected-values.json", "events.jsonl", "files", "state"]
)
def test_where_files_are_missing_the_stored_verdicts_stand(correct, lost):
    case = {
        "id": "c",
        "task": "Write it down.",
        "scorers": [{"use": "includes", "file": "note.txt", "all": ["42"]}],
        "solution": [call("write_file", path="note.txt", content="42"), say("Maybe done.")],
    }
    state = "CREATE TABLE t AS SELECT 1 AS n"
    bench("run", write_pack(cases=[case], tools=[{"use": "write_file"}], state=state), "-o", "out")
    path = next(Path("out").rglob(lost))
    shutil.rmtree(path) if path.is_dir() else path.unlink()
    correct()
    compared = bench("compare", "out", "out", "--json")
    assert compared.json["base"]["passed"] == 1
    assert "bench rescore out" in compared.err


def test_a_bundle_of_format_1_is_upgraded_only_when_it_is_resumed():
    bench("run", hedging_pack(), "--out", "out")
    manifest = Path("out/run.json")
    assert json.loads(manifest.read_text())["format"] == 2
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 1}))
    bench("summary", "out")
    bench("resume", "out")
    assert benchpack.open_bundle("out").manifest.format == 1
    as_if_stopped_before_the_last_case()
    bench("resume", "out")
    assert benchpack.open_bundle("out").manifest.format == 2
