"""How typed answers, and the reader that fills them, show in results."""

import json
from pathlib import Path

import pytest

from support.command import bench, call, say, write_pack
from support.model_server import Raw, completion

FORM = {"size": {"type": "integer", "description": "The size.", "expect": 380}}
SOLUTIONS = {
    "submitted": [call("submit", size=380), say("Done.")],
    "written": [say('{"size": 12}')],
    "spoken": [say("It is 380.")],
}


@pytest.fixture
def run(serve_model):
    usage = {"prompt_tokens": 1000, "completion_tokens": 0}
    server = serve_model(lambda _: Raw(200, completion('{"size": 380}', usage)))
    cases = [{"id": k, "task": "?", "answer": FORM, "solution": v} for k, v in SOLUTIONS.items()]
    pack = write_pack(cases=cases)

    def start(out, reader, *options):
        model = ["--reader-model", reader, "--price", f"{reader}=2,2", "--api-base", server.url]
        return bench("run", pack, "--out", f"runs/{out}", *model, *options)

    return start


def test_the_ways_are_counted_and_the_readers_cost_is_kept_apart(run):
    shown = run("a", "r").out
    ways = "1 by submit, 1 as JSON in the final answer, 1 by the reader"
    assert f"typed answers: {ways}" in shown and "reader's cost $0.002" in shown
    summary = bench("summary", "runs/a", "--json").json
    (arm,) = summary["arms"]
    assert arm["answered_by"] == {"submit": 1, "json": 1, "reader": 1}
    assert (arm["cost_usd"], arm["judge_cost_usd"], arm["reader_cost_usd"]) == (0, 0, 0.002)
    assert (summary["spend"]["calls"], summary["spend"]["cost_usd"]) == (1, 0.002)
    assert "reader's cost $0.002" in bench("runs").out
    for name in ("r.html", "r.md"):
        bench("report", "runs/a", "-o", name)
        assert ways in Path(name).read_text() and "0.002" in Path(name).read_text()
    trace = bench("trace", "runs/a", "spoken").out
    assert "reader (r, 1,000 tokens in" in trace and "typed answer by the reader" in trace
    trace = bench("trace", "runs/a", "written").out
    assert "field size: wrong\n    expected: 380\n    actual:   12\n" in trace


def test_another_reader_is_another_test_where_one_was_asked(run):
    run("a", "r")
    run("b", "s")
    assert "the reader differs: r against s" in bench("compare", "runs/a", "runs/b", code=2).err
    kept = bench("compare", "runs/a", "runs/b", "--unchanged-only", "--json").json
    assert kept["left_out"] == ["spoken"]
    run("c", "r", "--case", "submitted")
    run("d", "s", "--case", "submitted")
    bench("compare", "runs/c", "runs/d")


def test_a_withheld_submit_is_another_test_even_within_a_bundle(run):
    Path("prose.yaml").write_text(json.dumps({"kind": "simulated", "submit": False}))
    runners = "--runner", "simulated", "--runner", "prose.yaml"
    run("a", "r", *runners, "--case", "spoken")
    difference = "the tool submit differs: offered against withheld"
    assert difference in bench("compare", "runs/a:simulated", "runs/a:prose", code=2).err
    tests = bench("report", "runs/a", "--json").json["tests"]
    assert [len(test["arms"]) for test in tests] == [1, 1]
    assert difference in tests[1]["differences"][0]
    untyped = {"id": "a", "task": "?", "must_include": "x", "solution": [say("x")]}
    bench("run", write_pack("untyped", cases=[untyped]), *runners, "--out", "b")
    bench("compare", "b:simulated", "b:prose")


def test_a_scorers_own_judge_is_another_test_and_an_unused_judge_is_not(serve_model):
    server = serve_model(lambda _: json.dumps({"reasoning": "Fine.", "verdict": "pass"}))
    case = {"id": "a", "task": "?", "must_include": "x", "solution": [say("x")]}
    pack = write_pack(cases=[case], scorers=[{"use": "judge", "rubric": "Kind.", "model": "own"}])
    bench("run", pack, "--out", "offline")
    for judge in ("j", "k"):
        bench("run", pack, "--out", judge, "--judge-model", judge, "--api-base", server.url)
    refused = bench("compare", "offline", "j", code=2).err
    assert "the scorers' own judges differ: none against own" in refused
    bench("compare", "j", "k")
