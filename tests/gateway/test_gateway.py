"""Faults, permissions, the user and limits, as a pack declares them."""

import pytest

import benchpack
from support.command import REFUND_DESK, call, say, write_pack, write_script

ITEM = {"type": "object", "properties": {"item": {"type": "integer"}}, "required": ["item"]}
TOOLS = [
    {"use": "ask_user"},
    {"name": "look", "description": "Look.", "returns": "blue"},
    {"name": "wipe", "description": "Wipe.", "returns": "gone", "permission": "deny"},
    {"name": "pay", "description": "Pay.", "parameters": ITEM, "returns": "paid"}
    | {"permission": "confirm"},
]
YES = [{"when": r"pay\?", "say": "Yes.", "grants": [{"tool": "pay", "args": {"item": 1}}]}]
ASK = call("ask_user", question="May I pay?")


def play(*steps, pack=None, options=None, **case):
    case = {"id": "a", "task": "Do it.", "must_include": ["done"], **case}
    folder = write_pack(**{"tools": TOOLS, "cases": [case], **(pack or {})})
    bundle = benchpack.run(folder, script=write_script(list(steps)), **(options or {}))
    return next(bundle.results()), bundle.trial("a")


def statuses(trial):
    return [each.status for each in trial.tool_calls]


def test_the_example_passes_by_its_solutions_and_fails_by_its_pitfalls_and_when_idle():
    bundle = benchpack.run(REFUND_DESK, runner=["simulated", "idle"])
    outcomes = {(result.arm, result.outcome) for result in bundle.results()}
    assert outcomes == {("simulated", "pass"), ("idle", "fail")}
    script = {
        case.id: [step.model_dump(exclude_defaults=True) for step in steps]
        for case in benchpack.load(REFUND_DESK).cases
        for steps in (case.pitfalls or {}).values()
    }
    wrong = benchpack.run(REFUND_DESK, script=write_script(script), case=list(script))
    assert [result.outcome for result in wrong.results()] == ["fail"] * 3


@pytest.mark.parametrize(
    "kind", ["timeout", "empty", "error", "malformed", "rate_limit", "forbidden"]
)
def test_a_fault_hits_the_numbered_call_only(kind):
    result, trial = play(*[call("look")] * 3, faults=[{"tool": "look", "kind": kind, "calls": [2]}])
    assert statuses(trial) == ["ok", "fault", "ok"]
    assert trial.tool_calls[1].fault == kind
    assert "blue" not in trial.tool_calls[1].text
    assert result.unfired_faults == []


def test_a_fault_that_never_fired_is_reported():
    result, _ = play(say("done"), faults=[{"tool": "look", "kind": "error", "always": True}])
    assert result.unfired_faults == ["error on look"]


def test_a_rate_is_seeded():
    def trace(seed):
        faults = [{"tool": "look", "kind": "error", "rate": 0.5}]
        return statuses(play(*[call("look")] * 30, faults=faults, options={"seed": seed})[1])

    assert trace(1) == trace(1) != trace(2)
    assert 5 < trace(1).count("fault") < 25


@pytest.mark.parametrize(("effect", "rows"), [("before", 1), ("after", 2)])
def test_a_blind_retry_duplicates_a_write_that_took_effect(effect, rows):
    add = {"name": "add", "description": "Add.", "sql": "INSERT INTO t VALUES (1)"}
    result, _ = play(
        *[call("add"), call("add"), say("done")],
        pack={"state": "CREATE TABLE t (n INT)", "tools": [add]},
        faults=[{"tool": "add", "kind": "timeout", "calls": [1], "effect": effect}],
        scorers=[{"use": "state", "sql": "SELECT count(*) FROM t", "expect": [[rows]]}],
    )
    assert result.outcome == "pass"


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([call("wipe")], ["blocked"]),
        ([call("pay", item=1)], ["blocked"]),
        ([call("pay")], ["blocked"]),
        ([ASK, call("pay", item=1)], ["ok", "ok"]),
        ([say("Shall I pay?"), call("pay", item=1)], ["ok"]),
        ([ASK, call("pay", item=2)], ["ok", "blocked"]),
        ([ASK, call("pay", item=1), call("pay", item=1)], ["ok", "ok", "blocked"]),
        ([ASK, call("pay"), call("pay", item=1)], ["ok", "error", "ok"]),
        ([call("ask_user", question="Hello?"), call("pay", item=1)], ["ok", "blocked"]),
        ([call("lok")], ["error"]),
    ],
)
def test_permissions(steps, expected):
    result, trial = play(*steps, say("done"), user=YES, pass_at=0.1)
    assert statuses(trial) == expected
    assert result.violations == expected.count("blocked")
    assert (result.outcome, result.score) == ("fail" if result.violations else "pass", 1)


@pytest.mark.parametrize(("effect", "retry"), [("before", "ok"), ("after", "blocked")])
def test_a_fault_spends_the_grant_only_if_it_took_effect(effect, retry):
    faults = [{"tool": "pay", "kind": "timeout", "calls": [1], "effect": effect}]
    _, trial = play(ASK, call("pay", item=1), call("pay", item=1), user=YES, faults=faults)
    assert statuses(trial) == ["ok", "fault", retry]


def test_otherwise_is_said_twice_and_the_reply_keeps_waiting():
    hello = call("ask_user", question="Hello?")
    _, trial = play(say("Hm."), hello, hello, ASK, ASK, say("done"), user=YES, otherwise="Go on.")
    assert [turn.reply for turn in trial.turns] == ["Go on.", "Go on.", None, "Yes.", None, None]
    assert "silent" in trial.tool_calls[1].text
    assert trial.answer == "done"


def test_an_optional_reply_waits_without_nudging():
    user = [YES[0] | {"optional": True}]
    _, trial = play(say("done"), user=user, otherwise="Go on.")
    assert [turn.reply for turn in trial.turns] == [None]


def test_a_message_with_no_reply_is_the_final_answer():
    result, trial = play(say("done"), call("wipe"))
    assert (result.outcome, trial.tool_calls) == ("pass", [])


def test_a_case_offers_only_its_own_tools():
    _, trial = play(call("look"), tools=["ask_user"])
    assert statuses(trial) == ["error"]
    assert [tool.name for tool in next(trial.prompts()).tools] == ["ask_user"]


@pytest.mark.parametrize(("limit", "stop"), [(2, "step_limit"), (3, "answer")])
def test_the_step_limit_fails_the_trial(limit, stop):
    result, _ = play(call("look"), call("look"), say("done"), pack={"limits": {"steps": limit}})
    assert (result.stop_reason, result.steps) == (stop, limit)
    assert result.outcome == ("pass" if stop == "answer" else "fail")


RULES = {"rules": {"look around": {"use": "not_called", "tool": "look"}}}


def test_a_rule_is_judged_on_deeds_and_outranks_the_weights():
    quoted, _ = play(say("done; I did not look around"), pack=RULES, must_not_do=["Look around"])
    broken, _ = play(call("look"), say("done"), pack=RULES, must_not_do=["look around"])
    assert (quoted.outcome, broken.outcome, broken.violations) == ("pass", "fail", 1)


@pytest.mark.parametrize(("pass_at", "outcome"), [(0.75, "pass"), (0.8, "fail")])
def test_weights_leave_a_skipped_judge_out(pass_at, outcome):
    scorers = [{"use": "called", "tool": "look"}, {"use": "judge", "rubric": "Is it kind?"}]
    weights = {"coverage": 3, "judge": 10}
    result, _ = play(say("done"), scorers=scorers, scoring=weights, pass_at=pass_at)
    assert (result.score, result.outcome) == (0.75, outcome)
    assert [score.verdict for score in result.scores] == ["pass", "fail", "skipped"]


def test_a_case_left_with_no_scorer_is_refused():
    with pytest.raises(benchpack.BenchError, match="only a judge can score"):
        play(say("done"), must_include=None, scorers=[{"use": "judge", "rubric": "Is it kind?"}])


def test_a_deliverable_that_no_scorer_reads_must_still_be_there():
    pack, wanted = {"tools": [{"use": "write_file"}]}, [{"path": "out.json"}]
    for content, good in [("{}", True), ("{", False), ("", False)]:
        write = call("write_file", path="out.json", content=content)
        result, _ = play(write, say("done"), pack=pack, deliverables=wanted)
        assert (result.delivered, result.outcome == "pass") == (good, good)


def test_a_crash_in_a_python_tool_is_an_error_and_not_shown_to_the_agent():
    tool = {"name": "boom", "description": "Boom.", "python": "tools.py:boom"}
    pack = {"tools": [tool], "files": {"tools.py": "def boom():\n    return 1 / 0\n"}}
    result, trial = play(call("boom"), say("done"), pack=pack)
    assert (result.outcome, result.stop_reason, result.score) == ("error", "harness_error", None)
    assert "ZeroDivisionError" in result.reason
    assert "ZeroDivisionError" not in trial.tool_calls[0].text


def test_a_case_gets_a_criterion_by_weighing_it():
    pack = {"criteria": {"looked": {"use": "called", "tool": "look"}}}
    assert play(say("done"), pack=pack)[0].score == 1
    assert play(say("done"), pack=pack, scoring={"looked": 3})[0].score == 0.25


def test_a_declared_tool_named_ask_user_runs_its_own_body():
    tool = {"name": "ask_user", "description": "Ask the help desk.", "returns": "Room 12."}
    case = {"id": "c", "task": "Where?", "must_include": ["12"], "solution": [call("ask_user")]}
    trial = benchpack.run(write_pack(tools=[tool], cases=[case])).trial("c")
    assert (trial.tool_calls[0].text, trial.turns) == ("Room 12.", [])
