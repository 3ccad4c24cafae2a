"""Nothing is paid for twice or in vain, and a provider's trouble is never the agent's."""

import json
import threading
from pathlib import Path

import pytest

import benchpack
from benchpack._models import retries
from support.command import bench, call, say, write_pack
from support.lookup import column, looks_up, lookup_pack
from support.model_server import Raw, completion

PASS = '{"verdict": "pass"}'
JUDGE = {"use": "judge", "rubric": "It answers."}


def against(server, *more):
    return ["--model", "m", "--api-base", server.url, "--out", "out", *more]


def judged_pack(*more, **keys):
    return write_pack(cases=[{"id": "a", "task": "Go.", "scorers": [JUDGE, *more]}], **keys)


def asked(server):
    return [request["model"] for request in server.requests]


@pytest.mark.parametrize("failure", [[Raw(400, "no")] * 3, ["no verdict here"]])
def test_rescore_asks_a_judge_that_failed_again_and_only_then(serve_model, failure):
    replies = iter(["Done.", *failure, PASS])  # a refused judge is asked in three ways
    server = serve_model(lambda _: next(replies))
    bench("run", judged_pack(), *against(server, "--judge-model", "j"), code=3)
    assert bench("rescore", "out", "--out", "second", "--json").json["passed"] == 1
    assert bench("rescore", "second", "--json").json["passed"] == 1
    assert asked(server) == ["m", *["j"] * len(failure), "j"]


def test_a_verdict_is_kept_when_another_scorer_crashed(serve_model):
    server = serve_model(lambda _: PASS)
    scorer = {"use": "python", "target": "checks:check"}
    pack = judged_pack(scorer, files={"checks.py": "def check():\n  return not open('f').close()"})
    bench("run", pack, *against(server, "--judge-model", "j"), code=3)
    Path("f").touch()
    assert bench("resume", "out", "--json").json["passed"] == 1
    assert asked(server) == ["m", "j"]


def test_resuming_a_rescore_that_stopped_does_not_call_the_agent(serve_model):
    known = {"m"}
    server = serve_model(lambda request: PASS if request["model"] in known else Raw(404, "no"))
    pack = lookup_pack(3, scorers=[JUDGE])
    bench("run", pack, *against(server, "--concurrency", 1))
    bench("rescore", "out", "--judge-model", "j", "--out", "new", code=3)
    known.add("j")
    bench("resume", "new")
    assert asked(server).count("m") == 3


def test_rescore_says_that_the_agent_met_another_prompt():
    bench("run", lookup_pack(), "--out", "out")
    assert 'other "system"' in bench("rescore", "out", "--pack", lookup_pack(system="New.")).err


def test_a_second_attempt_that_is_killed_still_has_the_first_ones_replies(serve_model):
    answer = looks_up(3)
    server = serve_model(lambda r: Raw(400, "no") if len(server.requests) == 4 else answer(r))
    bench("run", lookup_pack(), *against(server), code=3)
    folder = benchpack.open_bundle("out").trial("c0").folder
    errored, first = ((folder / name).read_bytes() for name in ("result.json", "events.jsonl"))
    bench("resume", "out")
    second = (folder / "events.jsonl").read_bytes()[len(first) :].splitlines(keepends=True)
    (folder / "events.jsonl").write_bytes(first + b"".join(second[:2]))
    (folder / "result.json").write_bytes(errored)
    for table in Path("out").glob("*.parquet"):  # a run that is killed has written none
        table.unlink()
    server.requests.clear()
    assert bench("resume", "out", "--json").json["passed"] == 1
    assert len(server.requests) == 1


def test_broken_state_is_refused_before_a_model_is_paid(serve_model):
    server = serve_model(looks_up(0))
    assert "selec" in bench("run", lookup_pack(state="selec 1"), *against(server), code=2).err
    assert not server.requests
    assert not Path("out").exists()


@pytest.mark.parametrize("client", ["thin", "litellm"])
def test_a_reply_that_broke_off_is_asked_for_again(serve_model, short_waits, client):
    replies = iter([Raw(200, completion("It is", None, "error")), "It is 42."])
    server = serve_model(lambda _: next(replies))
    assert bench("run", lookup_pack(), *against(server, "--client", client, "--json")).json[
        "passed"
    ]


def test_a_key_in_an_ordinary_reply_is_not_stored(serve_model, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", key := "0123456789abcdef")
    bench("run", lookup_pack(), *against(serve_model(lambda _: f"Bad key {key}")))
    assert column(benchpack.open_bundle("out"), "trials", "answer") == ["Bad key [redacted]"]
    assert not any(key.encode() in file.read_bytes() for file in Path("out").rglob("*.json*"))


def test_a_server_that_hangs_stops_the_run(serve_model, monkeypatch):
    monkeypatch.setattr(retries, "OUTAGE_SECONDS", 0.1)
    ended = threading.Event()
    server = serve_model(lambda _: ended.wait() and "late")
    pack = lookup_pack(20, limits={"seconds": 0.1})
    outcome = bench("run", pack, *against(server, "--concurrency", 1, "--json"), code=3)
    ended.set()
    assert (outcome.json["errors"], outcome.json["missing"]) == (3, 17)
    assert "has not answered" in outcome.json["stopped"]


def test_a_tool_that_meets_a_full_disk_stops_the_run():
    code = "import errno\ndef act():\n  raise OSError(errno.ENOSPC, 'No space left on device')"
    tool = {"name": "act", "description": "Act.", "python": "tools.py:act"}
    case = {"id": "a", "task": "Go.", "must_include": ["x"], "solution": [call("act")]}
    pack = write_pack(files={"tools.py": code}, tools=[tool], cases=[case])
    assert "cannot write" in bench("run", pack, "--out", "out", code=3).err


def test_a_damaged_log_met_while_resuming_is_not_called_bad_usage():
    bench("run", lookup_pack(), "--out", "out")
    folder = benchpack.open_bundle("out").trial("c0").folder
    (folder / "result.json").unlink()
    (folder / "events.jsonl").write_text(json.dumps({"event": "?"}) + "\n")
    assert "damaged" in bench("resume", "out", code=3).err


def test_setting_up_state_and_queueing_for_sql_are_not_the_agents_time():
    tool = {"name": "look", "description": "Look.", "sql": "FROM t"}
    case = {"id": "a", "task": "Go.", "must_include": ["x"], "solution": [call("look"), say("x")]}
    state = "CREATE TABLE t AS SELECT sleep_ms(700) IS NULL AS slept"
    pack = write_pack(state=state, tools=[tool], cases=[case], limits={"seconds": 0.6})
    bench("run", pack, "--repeats", 2, "--fail-under", 1)


@pytest.mark.parametrize(
    "choice",
    [
        {"message": {"content": ""}, "error": {"code": 502}},
        {"message": {"content": "42", "role": "model", "tool_call_id": 5}},
        {"message": {"content": "42"}, "finish_reason": "\ud800"},
    ],
)
def test_an_odd_choice_neither_fails_the_agent_nor_damages_the_log(
    serve_model, short_waits, choice
):
    replies = iter([Raw(200, {"choices": [choice]}), "42"])
    bench("run", lookup_pack(), *against(serve_model(lambda _: next(replies)), "--fail-under", 1))
    assert benchpack.open_bundle("out").trial("c0").answer == "42"
