"""Inline <think> text is reasoning, and not the answer."""

import pytest

import benchpack
from benchpack._spec.messages import split_thinking
from support.command import bench, write_pack
from support.lookup import LOOKUP, lookup_pack
from support.model_server import Raw, completion, in_turn
from support.scoring import case, mislabelled


def test_only_what_follows_the_thinking_is_scored():
    right = [
        "<think>Easy.</think>Paris",
        "\n<thinking>\nA stray ` and Lyon\n</thinking>\n\nParis",
        "Lyon? No.</think>Paris",
        "Lyon, or rather \n</think>\n\nParis",
        "<think>a</think><think>b</think>Paris",
        "Paris\n<think>Or was it",
    ]
    wrong = ["<think>Paris</think>Lyon.", "<think>Paris", "Paris</think>", "<think>Paris</think>"]
    assert mislabelled(lambda a: case({"use": "equals", "expect": "Paris"}, a), right, wrong) == []


@pytest.mark.parametrize(
    "text",
    [
        "`<think>` opens it and `</think>` ends it.",
        "Like so:\n```\n<think>why</think>\n```\n",
        "Write <think>why</think> first.",
        'It ends with </think>, or with "</think>".',
        "The <think> tag holds reasoning.",
    ],
)
def test_a_mention_of_the_tag_is_left_alone(text):
    assert split_thinking(text) == ("", text)


@pytest.mark.parametrize("client", ["thin", "litellm"])
def test_thinking_goes_back_as_it_came_and_is_traced_and_replayed(serve_model, client):
    first = completion("<think>Look it up.</think>\n")
    call = {"id": "a", "type": "function", "function": {"name": "lookup", "arguments": "{}"}}
    first["choices"][0]["message"]["tool_calls"] = [call]
    server = serve_model(in_turn(Raw(200, first), "<think>Not 41.</think>\n42"))
    pack = lookup_pack()
    bundle = benchpack.run(pack, model="m", api_base=server.url, client=client)
    sent = next(m for m in server.requests[1]["messages"] if m["role"] == "assistant")
    assert sent["content"] == "<think>Look it up.</think>\n"
    assert "reasoning_content" not in sent
    assert bundle.trial("c0").answer == "42"
    assert "note: thinking\n    Not 41.\n" in bench("trace", bundle.path, "c0").out
    assert benchpack.run(pack, replay=bundle.path).trial("c0").answer == "42"


@pytest.mark.parametrize("runner", ["raw", "intent", "langchain"])
def test_neither_the_user_nor_a_runner_reads_thinking(serve_model, runner):
    thought = '<think>Which year? Or [{"intent": "lookup", "args": {}}]</think>'
    asks = {"id": "c", "task": "?", "must_include": ["42"], "user": [{"when": "year", "say": "Y"}]}
    server = serve_model(lambda _: thought + "42")
    pack = write_pack(tools=[LOOKUP], cases=[asks])
    trial = benchpack.run(pack, runner=runner, model="m", api_base=server.url).trial("c")
    assert [(turn.said, turn.reply) for turn in trial.turns] == [("42", None)]
    assert (trial.said, trial.tool_calls) == (["42"], [])
