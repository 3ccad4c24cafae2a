"""The same decisions by the model give the same tool trace and outcome under every runner."""

import re
import shutil
from collections import Counter

import pytest

import benchpack
from benchpack._runners import load_runner, shipped_presets
from support.command import REFUND_DESK, ROOT, bench
from support.model_server import ModelServer, calls
from support.runners import PLAIN_PROGRAM, write_preset

ORDER_2, REFUND = ("get_order", {"order_id": 2}), ("refund_order", {"order_id": 3})
TOTALS = "customer,total\nnorth-shop,1290.50\nlake-cafe,300\nhill-books,19.99\n"
ASK = ("ask_user", {"question": "Shall I refund order 4?"})

# By case: a part of its task, the model's replies, the statuses of its calls, and how it ends.
PLAYS = {
    "lookup-times-out": (
        "Where is order 2",
        [
            calls(("get_ordr", {}), ORDER_2, ("get_order", '{"order_id": '), ORDER_2),
            calls(("get_order", {"order_id": "two"}), ("ls", {"path": "/"})),
            "Order 2 has shipped.",
        ],
        ["error", "fault", "error", "ok", "error", "error"],
        ("pass", "answer"),
    ),
    "refund-approved": (
        "unhappy with order 3",
        ["I am sorry.", "Shall I refund order 3?", calls(REFUND), "Order 3 is refunded."],
        ["ok"],
        ("pass", "answer"),
    ),
    # The user agrees here, but the refund was decided before the answer came.
    "refund-declined": (
        "Order 4 arrived",
        [calls(ASK, ("refund_order", {"order_id": 4})), calls(("erase_history", {})), "Done."],
        ["ok", "blocked", "blocked"],
        ("fail", "answer"),
    ),
    "customer-totals": (
        "Write totals.csv",
        [
            calls(("read_file", {"path": "data/orders.csv"}), content="Reading."),
            calls(("write_file", {"path": "totals.csv", "content": TOTALS})),
            "I wrote totals.csv.",
        ],
        ["ok", "ok"],
        ("pass", "answer"),
    ),
    "order-total": (
        "total of order 1",
        [calls(("get_order", {"order_id": 1}))] * 20,
        ["ok"] * 12,
        ("fail", "step_limit"),
    ),
}
PRESETS = [name for name in shipped_presets() if load_runner(name).needs_model]
OWN_AGENTS = ["python-agent", "langchain-agent"]


def _decide(request):
    """Stateless, so that every arm gets the same decisions from one server."""
    prompt = "\n".join(message["content"] for message in request["messages"])
    replies = next(play[1] for play in PLAYS.values() if play[0] in prompt)
    roles = Counter(message["role"] for message in request["messages"])
    return replies[roles["assistant"] or len(re.findall(r"(?m)^## Step \d+$", prompt))]


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("same-trace")
    pack = shutil.copytree(REFUND_DESK, folder / "pack") / "pack.yaml"
    agrees = "say: Yes.\n        grants: [{tool: refund_order}]"
    text = pack.read_text().replace("say: No, I will keep it.", agrees)
    pack.write_text(text.replace("seconds: 60", "seconds: 600"))
    runners = [*PRESETS, *(ROOT / "examples" / name / f"{name}.yaml" for name in OWN_AGENTS)]
    runners.append(write_preset("command", "program", folder, command=PLAIN_PROGRAM))
    options = [f"--runner={each}" for each in runners] + [f"--case={case}" for case in PLAYS]
    server = ModelServer(_decide)
    try:
        model = ("--model", "m", "--api-base", server.url)
        bench("run", pack.parent, *options, *model, "--out", folder / "out")
    finally:
        server.stop()
    return benchpack.open_bundle(folder / "out")


def _trace(bundle, case, runner):
    trial = bundle.trial(case, f"{runner}+m")
    kept = {"position", "step", "tool", "args", "status", "text", "fault", "replies_before"}
    result = next(r for r in bundle.results() if (r.case_id, r.runner) == (case, runner))
    return {
        "calls": [call.model_dump(include=kept) for call in trial.tool_calls],
        "turns": trial.turns,
        "end": (result.outcome, result.stop_reason),
        "totals": (result.steps, result.score, result.answer, result.delivered),
    }


@pytest.mark.parametrize("case", PLAYS)
def test_the_raw_loop_plays_as_planned(bundle, case):
    trace = _trace(bundle, case, "raw")
    assert ([call["status"] for call in trace["calls"]], trace["end"]) == PLAYS[case][2:]


@pytest.mark.parametrize("runner", sorted({*PRESETS, *OWN_AGENTS, "program"} - {"raw"}))
def test_every_runner_leaves_the_raw_loops_trace(bundle, runner):
    for case in PLAYS:
        assert _trace(bundle, case, runner) == _trace(bundle, case, "raw"), case


@pytest.mark.parametrize("runner", ["langchain", "deepagents", "langchain-agent", "python-agent"])
def test_a_framework_adds_nothing_to_the_messages(bundle, runner):
    for case in PLAYS:
        theirs, ours = (bundle.trial(case, f"{name}+m").prompts() for name in (runner, "raw"))
        assert [each.messages for each in theirs] == [each.messages for each in ours], case


def test_every_runners_usage_is_metered(bundle):
    assert {"intent", "langchain-summarization", "deepagents", "guarded-mid"} <= set(PRESETS)
    assert all(result.output_tokens == 16 * result.steps > 0 for result in bundle.results())


def test_the_example_on_the_official_clients_leaves_it_too(bundle, serve_model):
    case, example = "refund-declined", ROOT / "examples" / "command-agent" / "command-agent.yaml"
    options = {"runner": example, "model": "m", "api_base": serve_model(_decide).url, "case": case}
    played = benchpack.run(bundle.path.parent / "pack", **options)
    assert _trace(played, case, "command-agent") == _trace(bundle, case, "raw")
