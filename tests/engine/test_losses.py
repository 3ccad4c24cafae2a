"""What is missing from a bundle is named: it is no failure, no smaller total and no purchase."""

import json
import shutil
from pathlib import Path

import pytest

import benchpack
from support.command import bench, call, say, write_pack
from support.lookup import column, looks_up, lookup_pack

PASS = json.dumps({"reasoning": "Fine.", "verdict": "pass"})


def remove(path):
    shutil.rmtree(path) if path.is_dir() else path.unlink()


def remove_tables():
    for table in Path("out").glob("*.parquet"):
        table.unlink()


def contents(folder="out"):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def keep_lines(log, number):
    log.write_bytes(b"".join(log.read_bytes().splitlines(keepends=True)[:number]))


def as_format_1():
    for file in Path("out").rglob("result.json"):
        file.write_text(json.dumps(json.loads(file.read_text()) | {"left": None}))


def spend(bundle="out"):
    total = benchpack.summarize(bundle).spend
    return total.calls, total.tokens, pytest.approx(total.cost_usd)


@pytest.fixture
def paid(serve_model):
    """Two trials of two calls each. Gives the server, and the second trial's folder."""
    server = serve_model(looks_up(1))
    model = ["--model", "m", "--api-base", server.url, "--price", "m=1000,1000"]
    bench("run", lookup_pack(2), *model, "--out", "out")
    return server, benchpack.open_bundle("out").trial("c1").folder


HARMS = {  # what is done, what is said of it, and the calls that running it again takes
    "emptied": (lambda f: (f / "events.jsonl").write_text(""), "events.jsonl is empty", 2),
    "cut": (lambda f: keep_lines(f / "events.jsonl", 3), "events.jsonl is cut short", 1),
    "damaged": (lambda f: (f / "events.jsonl").write_text("?\n"), "events.jsonl is damaged", 2),
    "result": (lambda f: remove(f / "result.json"), "result.json is gone", 0),
    "folder": (remove, "events.jsonl is gone", 2),
    "trials": (lambda _: remove(Path("out/trials")), "trials/ is gone", 4),
}


@pytest.mark.parametrize("name", HARMS)
def test_resume_names_a_loss_and_pays_again_only_when_asked(paid, name):
    (server, folder), (harm, says, bought) = paid, HARMS[name]
    before = spend()
    harm(folder)
    found = contents()
    assert says in bench("summary", "out").out
    done = bench("resume", "out", code=3)
    assert says in done.err and "--rerun-lost" in done.err
    assert (contents(), len(server.requests), spend()) == (found, 4, before)

    done = bench("resume", "out", "--rerun-lost", "--json").json
    assert (done["passed"], done["lost"], len(server.requests)) == (2, [], 4 + bought)
    assert (done["spend"]["calls"], done["spend"]["wasted_calls"]) == (4 + bought, bought)
    after = spend()
    remove_tables()
    bench("resume", "out")
    bench("rescore", "out", "--out", "again")
    assert spend() == spend("again") == after


@pytest.mark.parametrize("old", [False, True])
@pytest.mark.parametrize("name", ["emptied", "cut"])
def test_tables_made_without_a_log_keep_its_spend(paid, name, old):
    before = spend()
    HARMS[name][0](paid[1])
    remove_tables()
    if old:
        as_format_1()
    assert spend() == before
    assert not list(Path("out").glob("*.parquet"))


def test_the_other_trials_are_finished_and_a_lost_one_keeps_its_rows(paid):
    server, folder = paid
    before = spend()
    remove(benchpack.open_bundle("out").trial("c0").folder)
    remove_tables()
    bench("summary", "out", code=3)  # makes the tables of a run that stopped before c0
    remove(folder)
    done = bench("resume", "out", "--json", code=3).json
    assert (done["passed"], len(server.requests), spend()) == (2, 6, before)
    cap = done["spend"]["cost_usd"] * 0.9
    bench("resume", "out", "--rerun-lost", "--max-cost", cap, code=3)
    assert len(server.requests) == 6


def test_each_reader_names_a_lost_log(paid):
    before = spend()
    remove(paid[1])
    says = "events.jsonl is gone"
    assert says in bench("trace", "out", "c1", code=3).out
    bench("report", "out", "-o", "report.md")
    assert says in Path("report.md").read_text().replace("\\", "")
    for command in (["run", "pack", "--replay", "out"], ["rescore", "out"]):
        done = bench(*command, "--out", command[0], "--json", code=3).json
        assert (done["passed"], done["failed"], done["errors"]) == (1, 0, 1)
        assert says in done["arms"][0]["failures"][0]["reason"]
    assert spend("rescore") == before
    bench("resume", "rescore", code=3)
    assert len(paid[0].requests) == 4


CHECKS = """
def careless(trial):
    try:
        return (trial.files / "a.txt").read_text() == "42"
    except OSError:
        return False

def spoken(answer):
    return "Done" in answer
"""


def test_rescore_gives_an_error_only_where_a_scorer_needs_what_is_lost():
    scorers = [
        {"name": "a", "use": "includes", "file": "a.txt", "all": ["42"]},
        {"name": "b", "use": "includes", "file": "b.txt", "all": ["42"]},
        {"name": "never", "use": "includes", "file": "never.txt", "all": ["42"]},
        {"name": "rows", "use": "state", "sql": "FROM t", "expect": [1]},
        {"name": "careless", "use": "python", "target": "checks.py:careless"},
        {"name": "spoken", "use": "python", "target": "checks.py:spoken"},
    ]
    writes = [call("write_file", path=name, content="42") for name in ("a.txt", "b.txt")]
    harms = {
        "whole": (lambda _: None, set()),
        "files": (lambda f: remove(f / "files"), {"a", "b", "careless"}),
        "file": (lambda f: remove(f / "files/a.txt"), {"a", "careless"}),
        "state": (lambda f: remove(f / "state"), {"rows"}),
        "table": (lambda f: remove(min((f / "state").glob("t*"))), {"rows"}),
    }
    cases = [{"id": name, "task": "Go.", "solution": [*writes, say("Done.")]} for name in harms]
    pack = write_pack(
        cases=cases,
        scorers=scorers,
        tools=[{"use": "write_file"}],
        state="CREATE TABLE t AS SELECT 1 AS n; CREATE TABLE u (n INT)",
        files={"checks.py": CHECKS},
    )
    bundle = benchpack.run(pack, out="out")
    for name, (harm, _) in harms.items():
        harm(bundle.trial(name).folder)
    recorded = benchpack.rescore("out", out="recorded")
    as_format_1()
    inferred = benchpack.rescore("out", out="inferred")
    for scored in (recorded, inferred, benchpack.rescore(inferred, out="twice")):
        for result in scored.results():
            errors = {each.scorer: each for each in result.scores if each.verdict == "error"}
            assert set(errors) == harms[result.case_id][1]
            assert all("lost from the bundle" in each.evidence for each in errors.values())
            assert [each.scorer for each in result.scores if each.verdict == "fail"] == ["never"]


def test_lost_expected_values_are_computed_again_and_a_lost_pack_is_named():
    bench("run", lookup_pack(), "--runner", "idle", "--out", "out")
    remove(Path("out/pack/expected-values.json"))
    assert "expected-values.json is gone" in bench("rescore", "out", "--out", "again").err
    remove(Path("out/pack"))
    assert "pack/ is gone" in bench("rescore", "out", "--out", "other", code=2).err
    assert benchpack.summarize("out").lost == ["pack/ is gone"]


def judged_pack(cases):
    rubrics = ("Kind.", "Short.")
    scorers = [{"name": each[:-1], "use": "judge", "rubric": each} for each in rubrics]
    listed = [{"id": f"c{n}", "task": f"{n}?", "solution": [say("Yes.")]} for n in range(cases)]
    return write_pack(cases=listed, scorers=scorers)


def test_an_interrupted_rescore_resumes_without_the_judge_or_the_original(serve_model):
    judge = serve_model(lambda _: PASS)
    benchpack.run(judged_pack(12), judge_model="j", api_base=judge.url, out="out", concurrency=1)

    def interrupt(_, done, __):
        if done == 2:
            raise InterruptedError

    with pytest.raises(benchpack.BenchError):
        benchpack.rescore("out", out="again", progress=interrupt)
    assert benchpack.summarize("again").missing == 10
    remove(Path("out"))
    remove(Path("pack"))
    assert column(benchpack.resume("again"), "trials", "outcome") == ["pass"] * 12
    assert len(judge.requests) == 24


@pytest.mark.parametrize("command", [["resume", "out"], ["rescore", "out", "--out", "again"]])
def test_only_the_scorer_without_a_verdict_is_asked_again(serve_model, command):
    replies = iter([PASS, "No idea."])
    judge = serve_model(lambda _: next(replies, PASS))
    bench("run", judged_pack(1), "--judge-model", "j", "--api-base", judge.url, "-o", "out", code=3)
    bench(*command)
    assert len(judge.requests) == 3
    assert "Short." in json.dumps(judge.requests[-1])


def test_a_lost_trial_runs_again_on_a_cluster(paid):
    server, folder = paid
    remove(folder)
    bundle = benchpack.resume("out", rerun_lost=True, dask="local")
    assert column(bundle, "trials", "attempt") == [1, 2]
    assert spend()[0] == len(server.requests) == 6
