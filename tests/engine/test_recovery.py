"""Resume, replay and rescore."""

import itertools
import json
import os
import random
import resource
import shutil
import signal
import subprocess
import threading
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import benchpack
from benchpack._bundle.log import read_attempts
from support.command import BENCH, REFUND_DESK, as_if_killed, bench, write_pack
from support.lookup import LOOKUP, column, looks_up, lookup_pack
from support.model_server import Raw, calls, in_turn


def start(*arguments, **options):
    command = [*BENCH, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)


def against(server, *more):
    return ["--model", "m", "--api-base", server.url, "--out", "out", *more]


class Signaller:
    """A model that signals a process once it has had some number of requests."""

    def __init__(self, answer):
        self.answer, self.requests = answer, itertools.count(1)

    def at(self, number, process, sent=signal.SIGKILL):
        self.requests, self.plan = itertools.count(1), (number, process, sent)

    def __call__(self, request):
        number, process, sent = self.plan
        if next(self.requests) == number:
            process.send_signal(sent)
        return self.answer(request)


def test_kills_at_seeded_points_cost_only_the_calls_in_flight(serve_model):
    chance, model, kills, concurrency = random.Random(7), Signaller(looks_up(4)), 6, 4
    server = serve_model(model)
    command = ["run", lookup_pack(40), *against(server, "--concurrency", concurrency)]
    for _ in range(kills):
        model.at(chance.randint(1, 30), process := start(*command))
        process.communicate(timeout=60)
        assert process.returncode == -signal.SIGKILL
        command = ["resume", "out"]
    model.at(0, None)
    bench(*command)
    bundle = benchpack.open_bundle("out")
    assert 200 <= len(server.requests) <= 200 + kills * concurrency
    assert column(bundle, "trials", "outcome") == ["pass"] * 40
    assert column(bundle, "model_calls", "attempt") == [1] * 200
    assert column(bundle, "trials", "output_tokens") == [5 * 16] * 40


def test_a_log_cut_at_any_byte_resumes_to_the_same_trial(serve_model):
    server = serve_model(looks_up(2))
    bench("run", lookup_pack(), *against(server))
    folder = benchpack.open_bundle("out").trial("c0").folder
    whole, expected = (folder / "events.jsonl").read_bytes(), read_attempts(folder)[0]

    @given(st.integers(0, len(whole)))
    def check(length):
        (folder / "events.jsonl").write_bytes(whole[:length])
        as_if_killed(folder)
        kept = [event for attempt in read_attempts(folder) for event in attempt]
        assert kept == expected[: whole[:length].count(b"\n")]
        server.requests.clear()
        trial = benchpack.resume("out").trial("c0")
        assert len(server.requests) == 3 - sum(event.event == "model_call" for event in kept)
        assert [event.event for event in trial.events] == [event.event for event in expected]
        assert len(read_attempts(folder)) == 1

    check()


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_exits_130_and_keeps_everything(serve_model, sent):
    model = Signaller(looks_up(1))
    server = serve_model(model)
    process = start("run", lookup_pack(3), *against(server, "--concurrency", 1, "--json"))
    model.at(5, process, sent)
    out, err = process.communicate(timeout=60)
    assert process.returncode == 130
    assert b"bench resume out" in err
    assert b"Traceback" not in err
    assert "Interrupted" in json.loads(out)["error"]
    bench("resume", "out")
    assert column(benchpack.open_bundle("out"), "trials", "output_tokens") == [32, 32, 32]
    assert len(server.requests) <= 7


def test_a_second_resume_is_refused(serve_model):
    asked, release = threading.Event(), threading.Event()
    server = serve_model(lambda _: (asked.set(), release.wait(60), "42")[-1])
    process = start("run", lookup_pack(), *against(server))
    assert asked.wait(60)
    assert "in use by another run" in bench("resume", "out", code=2).err
    assert column(benchpack.open_bundle("out"), "trials", "outcome") == []
    release.set()
    process.communicate(timeout=60)
    assert (process.returncode, len(server.requests)) == (0, 1)


def test_a_disk_that_fills_stops_the_run_and_loses_one_reply(serve_model):
    server = serve_model(looks_up(8))
    pack = lookup_pack(tools=[LOOKUP | {"returns": "42 " * 1000}])

    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (12_000, 12_000))

    env = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    process = start("run", pack, *against(server), preexec_fn=no_room, env=env)
    _, err = process.communicate(timeout=60)
    assert process.returncode == 3
    assert b"cannot write" in err
    assert b"Traceback" not in err
    bench("resume", "out")
    assert len(server.requests) == 9 + 1


def test_an_errored_trial_runs_again_and_its_first_attempt_stays(serve_model):
    broken, answer = [True], looks_up(2)

    def respond(request):
        fails = broken and len(request["messages"]) == 5
        return Raw(400, {"error": {"message": "no"}}) if fails else answer(request)

    server = serve_model(respond)
    bench("run", lookup_pack(), *against(server), code=3)
    broken.clear()
    bundle = benchpack.resume("out")
    assert len(server.requests) == 4
    assert column(bundle, "trials", "attempt") == [2]
    assert column(bundle, "model_calls", "attempt") == [1, 1, 1, 2, 2, 2]
    assert column(bundle, "model_calls", "reused") == [False] * 3 + [True, True, False]
    assert list(bundle.trial("c0").folder.glob("result-before-*.json"))


COUNTER = "import itertools\nnumbers = itertools.count()\ndef lookup():\n    return next(numbers)\n"


def counting_pack():
    tool = {"name": "lookup", "description": "Count.", "python": "tools.py:lookup"}
    return lookup_pack(tools=[tool], files={"tools.py": COUNTER})


def test_a_trial_whose_tool_answers_differently_starts_over(serve_model):
    server = serve_model(in_turn(calls(("lookup", {})), calls(("lookup", {})), "42"))
    bench("run", counting_pack(), *against(server))
    folder = benchpack.open_bundle("out").trial("c0").folder
    as_if_killed(folder)
    lines = (folder / "events.jsonl").read_bytes().splitlines(keepends=True)
    (folder / "events.jsonl").write_bytes(b"".join(lines[:4]))
    done = bench("resume", "out")
    assert "starts over" in done.err
    assert "wasted" in done.out.lower()
    assert column(benchpack.open_bundle("out"), "trials", "attempt") == [2]


def test_resume_is_refused_after_the_pack_changed(serve_model):
    server = serve_model(lambda _: Raw(401, "no"))
    bench("run", lookup_pack(), *against(server), code=3)
    lookup_pack(system="Changed.")
    assert "pack.yaml changed" in bench("resume", "out", code=2).err


def test_a_replay_gives_each_repeat_its_own_answer_with_no_model(serve_model):
    answers = iter("ABC")
    server = serve_model(lambda _: next(answers))
    bench("run", lookup_pack(), *against(server, "--repeats", 3, "--concurrency", 1))
    replayed = benchpack.run("pack", replay="out")
    assert column(replayed, "trials", "answer") == ["A", "B", "C"]
    assert column(replayed, "model_calls", "cost_usd") == [0, 0, 0]
    assert len(server.requests) == 3


def test_a_replay_names_the_step_at_which_it_diverges(serve_model):
    bench("run", lookup_pack(), *against(serve_model(looks_up(2))))
    changed = lookup_pack(tools=[LOOKUP | {"returns": "43"}])
    done = bench("run", changed, "--replay", "out", code=3)
    assert 'diverges at step 2: a tool message was "42" and is now "43"' in done.out


def snapshot(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_a_moved_bundle_is_rescored_without_its_pack_or_cache(monkeypatch, tmp_path):
    shutil.copytree(REFUND_DESK, "desk")
    original = benchpack.run("desk", runner=["simulated", "flaky", "idle"], out="out")
    scores = column(original, "scores", "value")
    shutil.rmtree("desk")
    shutil.move("out", "moved")
    monkeypatch.setenv("BENCH_HOME", str(tmp_path / "other-machine"))
    before = snapshot("moved")
    bench("rescore", "moved", "--out", "again")
    assert column(benchpack.open_bundle("again"), "scores", "value") == scores
    assert snapshot("moved") == before


def test_rescore_by_a_mended_pack(serve_model):
    server = serve_model(lambda _: "forty-two")
    bench("run", lookup_pack(), *against(server))
    case = {"id": "c0", "task": "Case 0?", "must_include": ["forty-two"]}
    mended = benchpack.rescore("out", pack=_with(case))
    assert column(mended, "trials", "outcome") == ["pass"]
    assert len(server.requests) == 1
    with pytest.raises(benchpack.BenchError, match="another task"):
        benchpack.rescore("out", pack=_with(case | {"task": "Something else?"}))


def _with(case):
    return write_pack("mended", tools=[LOOKUP], cases=[case])
