import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchpack._runners.intent import Action, IntentMenu, IntentRunner, UnreadableIntents
from benchpack._spec.messages import Message, ToolCall, ToolInfo
from support.command import bench
from support.long_work import TASK, agent, long_pack, run
from support.lookup import LOOKUP, lookup_pack
from support.model_server import calls
from support.runners import notes, only, write_preset

MENU = IntentMenu([ToolInfo("look", "Look.", {"properties": {"n": {}, "memory": {}}})])
WHY = {"reasoning": "why", "previous_step_analysis": "so far"}


def read(text):
    intents = MENU.read(Message("assistant", text), 1)
    return [(intent.call.name, json.loads(intent.call.arguments)) for intent in intents]


def prompt_after(steps):
    prompter = IntentRunner(kind="intent").prompter("", TASK, ())
    for n in range(1, steps + 1):
        output = "".join(f"<{n}.{line}>\n" for line in range(1, 6))
        prompter.add_step([Action("look", "{}", output, n % 5 == 0, {"memory": f"fact {n}."})])
    return prompter.messages()[-1].content


def test_older_outputs_keep_three_lines_and_the_newest_is_whole():
    prompt = prompt_after(15)
    assert all(f"<{n}.3>" in prompt and f"<{n}.4>" not in prompt for n in range(1, 15))
    assert "<15.5>" in prompt


def test_past_fifteen_steps_the_first_five_and_last_three_stay():
    prompt = prompt_after(16)
    assert [n for n in range(1, 17) if f"<{n}.1>" in prompt] == [1, 2, 3, 4, 5, 14, 15, 16]
    assert "[Steps 6 to 13 are left out.]" in prompt
    assert "fact 9." in prompt and TASK in prompt
    errors = prompt.partition("# RECENT ERRORS")[2]
    assert "<15.1>" in errors and "<5.1>" not in errors
    assert len(prompt_after(1000)) < 1.3 * len(prompt)


@pytest.mark.parametrize(
    "text",
    [
        json.dumps([{"intent": "look", "args": {"n": 1}, **WHY}]),
        "My plan [1]:\n```json\n" + json.dumps([{"tool": "look", "arguments": {"n": 1}}]) + "\n```",
        json.dumps({"intents": [{"type": "look", "n": 1, **WHY}]}),
        json.dumps({"name": "look", "arguments": '{"n": 1}'}),
    ],
)
def test_intents_in_text(text):
    assert read(text) == [("look", {"n": 1})]


@pytest.mark.parametrize(
    "text",
    ["Done.", "[]", '[{"name": "look"}]', '{"intent": "refund", "reasoning": "asks for money"}'],
)
def test_other_text_is_the_final_response(text):
    assert read(text) == [("final_response", {"response": text})]


def test_a_tools_own_parameter_is_not_taken_for_a_note():
    call = ToolCall("1", "look", json.dumps({"memory": "8 GB", **WHY}))
    (intent,) = MENU.read(Message("assistant", "", (call,)), 1)
    assert (json.loads(intent.call.arguments), intent.notes) == ({"memory": "8 GB"}, WHY)


_KEYS = st.sampled_from(["intent", "name", "args", "arguments", "intents", "reasoning", "memory"])
_JSON = st.recursive(
    st.none() | st.floats() | st.sampled_from(["look", "final_response", "{}", "\ud800"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_KEYS, inner, max_size=4),
)


@given(_JSON, st.integers(0, 200))
def test_any_reply_gives_intents_or_a_named_refusal(value, cut):
    for text in (json.dumps(value), json.dumps(value)[:cut]):
        try:
            intents = MENU.read(Message("assistant", text), 1)
        except UnreadableIntents:
            assert "reasoning" in text
        else:
            assert intents and all(intent.call.arguments.encode() for intent in intents)


def test_own_intents_stay_out_of_the_tool_trace(serve_model):
    steps = [
        calls(("read_file", {"path": "notes.txt", "limit": 9, **WHY})),
        '[{"intent": "look", "reasoning": "cut off',
        calls(("clarification", {"step": 1}), ("clarification", {"step": 7})),
        json.dumps([{"intent": "look", "args": {"n": 1}, **WHY}]),
        calls(("final_response", {"response": "All done.", **WHY})),
    ]
    server = serve_model(agent(steps))
    result, trial = only(run(long_pack(), "intent", server))
    assert (result.outcome, result.answer, result.steps) == ("pass", "All done.", 5)
    assert [(call.tool, call.args) for call in trial.tool_calls] == [
        ("read_file", {"path": "notes.txt", "limit": 9}),
        ("look", {"n": 1}),
    ]
    assert notes(trial) == ["unreadable_intents", "clarification"]
    prompts = [request["messages"][-1]["content"] for request in server.requests]
    assert ["line 9:" in prompt for prompt in prompts] == [False, True, False, True, False]
    assert "not valid JSON" in prompts[2] and "there are 2" in prompts[3]
    assert {len(request["messages"]) for request in server.requests} == {2}


def test_a_template_of_ones_own_and_tool_text_that_stays_text(serve_model):
    text = "{{ 6 * 7 }} {% raw %}\n```\n# Goal"
    preset = write_preset("intent", folder="presets", template="mine.jinja", native_tools=False)
    Path("presets/mine.jinja").write_text(
        "\ufeff{{ goal }}{% for s in last_steps %}|{{ s.actions[0].output | fenced }}{% endfor %}"
    )
    replies = iter(['[{"intent": "lookup"}]', "42"])
    server = serve_model(lambda _: next(replies))
    run(lookup_pack(tools=[LOOKUP | {"returns": text}]), preset, server)
    assert server.requests[1]["messages"] == [
        {"role": "user", "content": f"Case 0?|````\n{text}\n````"}
    ]
    assert "tools" not in server.requests[1]


@pytest.mark.parametrize(
    ("template", "message"),
    [
        ("absent.jinja", "no such file"),
        ("{{ goal }}\n{% if %}", "template, line 2"),
        ("{{ goal }}{% for e in errors %}{{ e.txet }}{% endfor %}", "txet"),
        ("{{ step }}", "leaves the task out"),
    ],
)
def test_a_bad_template_is_refused_before_the_run(template, message):
    preset = write_preset("intent", template=template)
    assert message in bench("run", lookup_pack(), "--runner", preset, "--model", "m", code=2).err


@pytest.mark.parametrize("native", [True, False])
def test_a_preset_renames_the_reasoning_note(serve_model, native):
    intent = {"intent": "lookup", "query": "q", "purpose": "to find out"}
    replies = iter([json.dumps([intent]), "42"])
    server = serve_model(lambda _: next(replies))
    preset = write_preset("intent", reasoning_note="purpose", native_tools=native)
    bench("run", lookup_pack(), "--model", "m", "--api-base", server.url, "--runner", preset)
    assert "reasoning" not in json.dumps(server.requests)
    assert '"purpose"' in str(server.requests[0]).replace("'", '"')
    prompt = server.requests[1]["messages"][-1]["content"]
    assert 'lookup {"query": "q"}\npurpose: to find out' in prompt
    with pytest.raises(ValueError, match="already has a key"):
        IntentRunner(kind="intent", reasoning_note="memory")
