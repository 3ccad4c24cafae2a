import json
import re
import threading
from itertools import pairwise
from pathlib import Path

import pytest

from support.command import bench
from support.long_work import (
    ID,
    NOTES,
    TASK,
    agent,
    long_pack,
    looks,
    outputs,
    preset,
    prompts,
    reads,
    run,
)
from support.model_server import Raw, calls, completion

FOUND = "found " * 400
TIGHT = {
    "summarization": {"policy": "summarization", "trigger_tokens": 3000, "keep_messages": 4},
    "masking": {"policy": "masking", "keep_results": 3},
    "snapshot": "snapshot",
    "preview": "preview",
    "guarded": "guarded",
}


def follow_handle(position=-1):
    """A step that makes the call which a shortened output names."""

    def step(request):
        tool, args = re.search(
            r"call (\w+) with (.*)\]$", outputs(request["messages"])[position]
        ).groups()
        return calls((tool, args))

    return step


@pytest.mark.parametrize("policy", TIGHT)
def test_every_prompt_holds_the_task_and_each_call_with_its_results(policy, serve_model):
    server = serve_model(agent(looks(30, per_round=2)))
    (result,) = run(long_pack(), preset(TIGHT[policy], window=6000), server).results()

    assert (result.outcome, result.steps) == ("pass", 31)
    assert outputs(prompts(server)[-1]) != [FOUND] * 60
    for prompt in prompts(server):
        assert prompt[1] == {"role": "user", "content": TASK}
        awaited = []
        for message in prompt:
            if message["role"] == "tool":
                assert message["tool_call_id"] == awaited.pop(0)
            else:
                assert not awaited
                awaited = [call["id"] for call in message.get("tool_calls") or ()]
        assert not awaited


def test_the_same_decisions_give_the_same_trace_under_every_preset(serve_model):
    pack, traces = long_pack(), {}
    for name in ("raw", "summarization", "masking", "guarded-mid", "immediate-summary"):
        trial = run(pack, name, serve_model(agent(looks(24)))).trial("long")
        traces[name] = [(call.tool, call.args, call.text) for call in trial.tool_calls]
    assert len(traces["raw"]) == 24
    assert all(trace == traces["raw"] for trace in traces.values())


def test_summaries_start_past_12000_tokens_keep_20_messages_and_are_paid_for(serve_model):
    server = serve_model(agent(looks(22)))
    bundle = run(long_pack(), "summarization", server, price="test=1,1")

    sent = prompts(server)
    first = next(n for n, prompt in enumerate(sent) if "Looked at many" in json.dumps(prompt))
    assert 11_000 < len(json.dumps(sent[first - 1])) / 4 < 12_500
    assert sent[first][3:-2] == sent[first - 1][-18:]
    (result,) = bundle.results()
    rows = bundle.table("model_calls").to_pylist()
    assert [row["purpose"] for row in rows].count("summary") == 1
    assert result.steps == 23
    assert result.cost_usd == pytest.approx(sum(row["cost_usd"] for row in rows))


def test_another_model_may_summarise(serve_model):
    server = serve_model(agent(looks(8)))
    run(long_pack(), preset(TIGHT["summarization"] | {"summary_model": "small"}), server)
    assert {(bool(each.get("tools")), each["model"]) for each in server.requests} == {
        (True, "test"),
        (False, "small"),
    }


@pytest.mark.parametrize(
    "summary",
    [
        Raw(400, {"error": {"message": "no summaries today"}}),
        "  ",
        Raw(200, completion("It was cut", finish_reason="length")),
        Raw(200, completion("I will not.", finish_reason="content_filter")),
        "<think>Hm.</think>",
        "longer than what it replaces " * 2000,
    ],
    ids=["error", "blank", "cut off", "refused", "only thinking", "too long"],
)
def test_a_failed_summary_leaves_the_history_and_is_recorded(summary, serve_model):
    server = serve_model(agent(looks(14), summary))
    bundle = run(long_pack(), preset(TIGHT["summarization"]), server)

    assert outputs(prompts(server)[-1]) == [FOUND] * 14
    notes = [event for event in bundle.trial("long").events if event.event == "note"]
    assert [note.kind for note in notes] == ["summary_failed"] * 4  # 10 chances, ever rarer
    assert next(bundle.results()).outcome == "pass"


def test_a_summariser_that_times_out_costs_only_its_summary(serve_model):
    over = threading.Event()
    server = serve_model(agent(looks(5), lambda _: over.wait(30) and "Too late."))
    bundle = run(long_pack(), preset(TIGHT["summarization"]), server, request_timeout=1)
    over.set()

    assert outputs(prompts(server)[-1]) == [FOUND] * 5
    (failed,) = (call for call in bundle.trial("long").model_calls if call.purpose == "summary")
    assert "no reply in time" in failed.error and next(bundle.results()).outcome == "pass"


def test_a_summary_keeps_the_users_latest_words(serve_model):
    server = serve_model(agent(["Which ones?", *looks(12)]))
    run(long_pack(user=[{"say": "Only the odd ones."}]), preset(TIGHT["summarization"]), server)
    said = [message["content"] for message in prompts(server)[-1] if message["role"] == "user"]
    assert said[0] == TASK and "Looked at many" in said[1] and said[2] == "Only the odd ones."


def test_masking_keeps_the_last_outputs_and_the_users_answers(serve_model):
    answer = "Please leave the even lines alone, all of them."
    server = serve_model(agent([calls(("ask_user", {"question": "Which?"})), *looks(12)]))
    run(long_pack(user=[{"say": answer}]), "masking", server)
    assert outputs(prompts(server)[-1]) == [answer, *["[Old output left out.]"] * 2, *[FOUND] * 10]


def test_masking_shows_every_output_once(serve_model):
    server = serve_model(agent(looks(1, per_round=5)))
    run(long_pack(), preset(TIGHT["masking"]), server)
    assert outputs(prompts(server)[-1]) == [FOUND] * 5


def test_guarded_only_appends_until_80_percent_of_the_window(serve_model):
    server = serve_model(agent(looks(30)))
    run(long_pack(), preset("guarded", window=16_000), server)

    sent = prompts(server)
    first = next(n for n, prompt in enumerate(sent) if set(outputs(prompt)) - {FOUND})
    assert 0.75 < len(json.dumps(server.requests[first - 1])) / 4 / 16_000 < 0.82
    assert all(later[: len(earlier)] == earlier for earlier, later in pairwise(sent[:first]))
    preview = min(outputs(sent[-1]), key=len)
    assert preview.startswith(FOUND[:880] + "\n[") and 'call look with {"n":' in preview


def test_guarded_keeps_less_evidence_of_a_finished_turn(serve_model):
    server = serve_model(agent([*reads(3, lines=200), "Shall I go on?"]))
    run(long_pack(user=[{"say": "Yes."}]), "guarded-mid", server)
    running, finished = (list(map(len, outputs(each))) for each in prompts(server)[-2:])
    assert min(running) > 12_000
    assert 5000 < finished[0] < 6200 and max(finished[1:]) < 1050


def test_a_files_handle_fetches_exactly_the_lines_that_were_left_out(serve_model):
    read = calls(("read_file", {"path": "notes.txt", "offset": 301}))
    server = serve_model(agent([read, follow_handle()]))
    run(long_pack(), preset({"policy": "preview", "reread": "range"}), server)
    preview, rest = outputs(prompts(server)[-1])
    assert len(preview) < 1050
    assert preview[: preview.rindex("[")] + rest == NOTES[NOTES.index("line 301:") :]


def test_a_handle_fetches_the_detail_even_under_pressure(serve_model):
    server = serve_model(agent([*looks(12), follow_handle(0)]))
    run(long_pack(), preset("guarded", window=5000), server)
    assert FOUND not in outputs(prompts(server)[-2])
    assert outputs(prompts(server)[-1])[-1] == FOUND


def test_a_tool_that_writes_is_recalled_and_never_run_again(serve_model):
    sql = "INSERT INTO log VALUES ($n) RETURNING repeat('receipt ', 300) || 'END' AS receipt"
    book = {"name": "book", "description": "Book.", "parameters": ID, "sql": sql}
    once = {"use": "state", "sql": "SELECT count(*) FROM log", "expect": [[1]]}
    alone = {"use": "only_called", "tools": ["book"]}
    wrong = calls(("recall_output", {"id": 99}), ("recall_output", {"id": 1, "offset": -1}))
    server = serve_model(agent([calls(("book", {"n": 1})), follow_handle(), wrong]))
    pack = long_pack(writes=True, more_tools=[book], scorers=[once, alone])
    bundle = run(pack, "immediate-summary", server)

    booked, recalled, *errors = bundle.trial("long").tool_calls
    preview, rest = outputs(prompts(server)[2])
    assert preview[: preview.rindex("\n[")] + rest == booked.text and "END" in rest
    assert (recalled.tool, [each.status for each in errors]) == ("recall_output", ["error"] * 2)
    offered = [{tool["function"]["name"] for tool in each["tools"]} for each in server.requests]
    assert offered[1] - offered[0] == {"recall_output"}
    assert next(bundle.results()).outcome == "pass"


def test_the_guard_follows_a_model_that_counts_more_tokens_than_we_estimate(serve_model):
    steps, counted = agent(looks(40)), []

    def respond(request):
        counted.append(len(json.dumps(request)) // 2)
        return Raw(
            200, completion(steps(request), {"prompt_tokens": counted[-1], "completion_tokens": 9})
        )

    run(long_pack(), preset("guarded", window=40_000), serve_model(respond))
    assert len(counted) == 41 and 30_000 < max(counted) < 40_000


def test_a_stated_window_stops_the_plain_loop_before_it_sends_too_much(serve_model):
    server = serve_model(agent(looks(30)))
    (result,) = run(long_pack(), preset(None, window=5000), server).results()
    assert (result.outcome, result.stop_reason) == ("fail", "context_overflow")
    assert 4000 < len(json.dumps(server.requests[-1])) / 4 < 5200


def test_a_replay_makes_the_same_plans(serve_model):
    pack, server = long_pack(), serve_model(agent(looks(12)))
    first = run(pack, preset(TIGHT["summarization"]), server)
    asked = len(server.requests)
    bench("run", pack, "--replay", first.path, "--out", "again")
    assert len(server.requests) == asked
    assert json.loads(next(Path("again").rglob("result.json")).read_text())["outcome"] == "pass"


@pytest.mark.parametrize(
    ("context", "said"),
    [
        ("{policy: guarded, presure: 0.5}", ["2:", 'unknown key "presure"', '"pressure"?']),
        ("maskin", ['unknown policy "maskin"', '"masking"?']),
        ("{keep_results: 3}", ['needs a "policy"']),
        ("{policy: masking, keep_results: 0}", ["2:", '"keep_results" must']),
        ("{policy: guarded, target: 0.9}", ["above its threshold"]),
    ],
)
def test_a_wrong_policy_is_refused_with_its_place(context, said):
    Path("mine.yaml").write_text(f"kind: raw\ncontext: {context}\n")
    error = bench("run", long_pack(), "--runner", "mine.yaml", "--model", "test", code=2).err
    assert error.startswith("mine.yaml:2:") and all(part in error for part in said)
