from pathlib import Path

import pytest

import benchpack
from support.command import write_pack
from support.long_work import TASK, agent, long_pack, looks, outputs, prompts, run
from support.lookup import column, looks_up, lookup_pack
from support.model_server import Raw, calls, in_turn
from support.runners import notes, only, write_preset

SMALL = {"trigger_tokens": 2500, "keep_messages": 4}
SUMMARISERS = {"langchain": {"summarization": SMALL}, "deepagents": {"window": 6000}}


@pytest.mark.parametrize("kind", SUMMARISERS)
def test_summaries_are_metered_keep_the_task_and_replay(kind, serve_model):
    server = serve_model(agent([*looks(5, per_round=2), "More?", *looks(1)]))
    pack = long_pack(user=[{"say": "Go on."}])
    bundle = run(pack, write_preset(kind, **SUMMARISERS[kind]), server, out="out")
    result, _ = only(bundle)
    summaries = column(bundle, "model_calls", "purpose").count("summary")
    assert (result.outcome, result.steps) == ("pass", 8)
    assert summaries > 0 and result.output_tokens == 16 * (8 + summaries)
    last = prompts(server)[-1]
    assert "Looked at many things." in last[2]["content"] and len(outputs(last)) < 11
    for prompt in prompts(server):
        assert prompt[1] == {"role": "user", "content": TASK}
        assert sum(len(each.get("tool_calls", ())) for each in prompt) == len(outputs(prompt))
    assert only(benchpack.run(pack, replay="out"))[0].outcome == "pass"
    assert len(server.requests) == 8 + summaries


@pytest.mark.parametrize(
    ("kind", "failure"), [("langchain", Raw(400, "no")), ("langchain", ""), ("deepagents", "")]
)
def test_a_failed_summary_leaves_the_history(kind, failure, serve_model):
    server = serve_model(agent(looks(8), summary=failure))
    preset = write_preset(kind, **SUMMARISERS[kind])
    result, trial = only(run(long_pack(), preset, server))
    assert result.outcome == "pass" and len(outputs(prompts(server)[-1])) == 8
    assert set(notes(trial)) == {"summary_failed"}


def test_another_model_may_summarise(serve_model):
    server = serve_model(agent(looks(5)))
    preset = write_preset("langchain", summarization=SMALL | {"summary_model": "small"})
    run(long_pack(), preset, server)
    assert {("tools" in each, each["model"]) for each in server.requests} == {
        (True, "test"),
        (False, "small"),
    }


def test_a_subagents_calls_are_steps_and_meet_the_permissions(serve_model):
    erase = {"name": "erase", "description": "Erase.", "returns": "gone", "permission": "deny"}
    steps = [
        calls(("task", {"description": "Do it.", "subagent_type": "general-purpose"})),
        calls(("erase", {}), ("write_file", {"file_path": "/a", "content": "x"})),
        "I could not.",
    ]
    server = serve_model(agent(steps))
    result, trial = only(run(long_pack(more_tools=[erase]), "deepagents", server))
    assert (result.outcome, result.steps, result.answer) == ("fail", 4, "done")
    statuses = [(call.tool, call.status) for call in trial.tool_calls]
    assert statuses == [("erase", "blocked"), ("write_file", "error")]
    offered = {tool["function"]["name"] for each in server.requests for tool in each["tools"]}
    assert offered == {"task", "read_file", "ask_user", "look", "erase"}


@pytest.mark.parametrize("runner", ["langchain", "deepagents"])
def test_a_call_where_there_are_no_tools_is_answered(runner, serve_model):
    pack = write_pack(cases=[{"id": "c", "task": "?", "must_include": ["42"]}])
    result, trial = only(run(pack, runner, serve_model(looks_up(1))))
    assert (result.outcome, [call.status for call in trial.tool_calls]) == ("pass", ["error"])


def test_awkward_parameter_names_and_thinking_blocks_pass(serve_model):
    args, thinking = {"self": 1, "config": 2, "run_manager": 3}, [{"signature": "s"}]
    server = serve_model(in_turn(calls(("lookup", args)) | {"thinking_blocks": thinking}, "42"))
    _, trial = only(run(lookup_pack(), "langchain", server))
    assert [(call.args, call.status) for call in trial.tool_calls] == [(args, "ok")]
    assert server.requests[1]["messages"][1]["thinking_blocks"] == thinking


def test_tracing_stays_off_whatever_the_environment_says(serve_model, monkeypatch):
    from langsmith.utils import get_env_var, tracing_is_enabled

    Path("agent.py").write_text(
        "from langchain_core.runnables import RunnableLambda\n"
        "from langsmith.utils import tracing_is_enabled\n"
        "def build(model):\n"
        "    return RunnableLambda(lambda _: {'messages': [('ai', str(tracing_is_enabled()))]})\n"
    )
    collector = serve_model(lambda _: "")
    with monkeypatch.context() as patch:
        patch.setenv("LANGSMITH_TRACING", "true")
        patch.setenv("LANGCHAIN_TRACING", "true")
        patch.setenv("LANGSMITH_ENDPOINT", collector.url)
        get_env_var.cache_clear()
        enabled_outside = tracing_is_enabled()
        preset = write_preset("python", target="agent:build")
        result, _ = only(run(lookup_pack(), preset, collector))
    get_env_var.cache_clear()
    assert (enabled_outside, result.answer, collector.requests) == (True, "False", [])


GUARDED = '''
from langchain.agents import create_agent
from langchain.agents.middleware import wrap_tool_call
from langchain_core.messages import ToolMessage

@wrap_tool_call
async def guard(request, handler):
    if request.tool_call["args"].get("query") == "secret":
        return ToolMessage("Refused.", tool_call_id=request.tool_call["id"])
    return await handler(request)

def think(thought: str):
    """Think."""
    return "Noted."

def build(llm, given):
    return create_agent(llm, [*given, think], system_prompt="Mine.", middleware=[guard])
'''


def test_a_factorys_own_guard_and_tools_are_its_own(serve_model):
    Path("agent.py").write_text(GUARDED)
    batch = [("lookup", {"query": "secret"}), ("think", {"thought": "x"}), ("lookup", {})]
    server = serve_model(in_turn(calls(*batch), "42"))
    preset = write_preset("python", target="agent:build")
    _, trial = only(run(lookup_pack(system="The pack's."), preset, server))
    assert [call.args for call in trial.tool_calls] == [{}]
    assert outputs(server.requests[1]["messages"]) == ["Refused.", "Noted.", "42"]
    assert server.requests[0]["messages"][0]["content"] == "The pack's.\n\nMine."


BY_HAND = """
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import tools_condition

def build(tools, model):
    def ask(state):
        return {"messages": [model.bind_tools(tools).invoke(state["messages"])]}
    def act(state):
        return {"messages": [tools[0].invoke(call) for call in state["messages"][-1].tool_calls]}
    graph = StateGraph(MessagesState).add_node(ask).add_node("tools", act)
    graph.add_edge(START, "ask").add_conditional_edges("ask", tools_condition)
    return graph.add_edge("tools", "ask")
"""


def test_a_graph_of_synchronous_nodes(serve_model):
    Path("agent.py").write_text(BY_HAND)
    preset = write_preset("python", target="agent.py:build")
    result, trial = only(run(lookup_pack(), preset, serve_model(looks_up(2))))
    assert (result.outcome, result.steps, len(trial.tool_calls)) == ("pass", 3, 2)
