"""Usage and cost, as servers of each kind report them, under both clients."""

import asyncio
import random
from dataclasses import astuple

import pytest

import benchpack
from benchpack._models.models import Models
from benchpack._models.prices import price_of
from benchpack._models.wire.usage import with_usage
from benchpack._spec.messages import Message, Request, Usage
from benchpack._spec.results import Settings
from support.command import bench
from support.lookup import column, lookup_pack
from support.model_server import Raw, completion

PLAIN = {"prompt_tokens": 1000, "completion_tokens": 100}
COUNTED, CACHED, THOUGHT = Usage(1000, 0, 0, 100), Usage(1000, 800, 0, 100), Usage(1000, 0, 0, 150)
REASONING = {"completion_tokens_details": {"reasoning_tokens": 50}}
OWN_KEY = {"cost": 0.25, "is_byok": True, "cost_details": {"upstream_inference_cost": 5}}
SHAPES = [
    ({"prompt_tokens_details": {"cached_tokens": 0}, "cache_read_input_tokens": 800}, CACHED, None),
    ({"cached_tokens": 800}, CACHED, None),
    ({"prompt_cache_hit_tokens": 800}, CACHED, None),
    ({"prompt_tokens_details": {"cache_write_tokens": 70}}, Usage(1000, 0, 70, 100), None),
    ({"cached_tokens": 5000, "cache_creation_input_tokens": 9}, Usage(1000, 1000, 0, 100), None),
    (REASONING | {"total_tokens": 1100}, COUNTED, None),
    (REASONING | {"total_tokens": 1150}, THOUGHT, None),
    ({"total_tokens": 1150}, THOUGHT, None),
    ({"cost": 0}, COUNTED, 0),
    (OWN_KEY, COUNTED, 5.25),
    (OWN_KEY | {"is_byok": False}, COUNTED, 0.25),
    ({"cost": {"total_cost": 0.5}}, COUNTED, 0.5),
    ({"cost_in_usd_ticks": 5 * 10**9}, COUNTED, 0.5),
    ({"cost": -1}, COUNTED, None),
    ({"prompt_tokens": "1000.0"}, COUNTED, None),
    ({"prompt_tokens_details": [800]}, COUNTED, None),
    ({"prompt_tokens": "n/a", "cost": 0.5}, None, 0.5),
    ({"completion_tokens": float("nan")}, None, None),
    ({"completion_tokens": None}, None, None),
]


def replying(usage, content="42"):
    return Raw(200, completion({"role": "assistant", "content": content}) | {"usage": usage})


def responding(usage):
    parts = [{"type": "output_text", "text": "42", "annotations": []}]
    said = {"type": "message", "id": "m", "role": "assistant", "status": "completed"}
    head = {"id": "r", "object": "response", "created_at": 0, "model": "m", "status": "completed"}
    return Raw(200, head | {"output": [said | {"content": parts}], "usage": usage})


def replies_to(serve_model, sent, client, model="m", path=""):
    """One call for each reply that the server has to send."""
    waiting = iter(sent)
    server = serve_model(lambda _: next(waiting))
    address = server.url + path

    async def ask():
        models = Models(Settings(api_base=address, client=client), {})
        reach = models._new_client(address)
        try:
            return [await reach.complete(model, Request([Message("user", "?")])) for _ in sent]
        finally:
            await reach.close()

    replies = asyncio.run(ask())
    assert {reply.message.content for reply in replies} == {"42"}
    return [(reply.usage, reply.cost_usd) for reply in replies]


@pytest.mark.parametrize(
    ("client", "model"), [("thin", "m"), ("litellm", "m"), ("litellm", "openrouter/a/b")]
)
def test_each_shape_of_usage_is_read_and_no_reply_is_lost(serve_model, monkeypatch, client, model):
    monkeypatch.setenv("OPENROUTER_API_KEY", "dummy")
    parts = [{"type": "text", "text": None}, {"type": "text", "text": "42"}]
    sent = [replying(PLAIN | shape) for shape, _, _ in SHAPES]
    sent += [replying([1]), replying(PLAIN, parts)]
    expected = [*((usage, cost) for _, usage, cost in SHAPES), (None, None), (COUNTED, None)]
    assert replies_to(serve_model, sent, client, model) == expected


@pytest.mark.parametrize("client", ["thin", "litellm"])
def test_usage_in_the_responses_api(serve_model, client):
    usage = {"input_tokens": 1000, "output_tokens": 100, "total_tokens": 1100}
    usage["input_tokens_details"] = {"cached_tokens": 800}
    usage["output_tokens_details"] = {"reasoning_tokens": 50}
    changes = {}, {"cost": 0.5}, {"input_tokens": "n/a"}, {"input_tokens_details": [1]}
    sent = [responding(usage | change) for change in changes]
    found = replies_to(serve_model, sent, client, path="/responses")
    assert found == [(CACHED, None), (CACHED, 0.5), (None, None), (COUNTED, None)]


def test_any_usage_gives_sound_counts_or_none():
    rng = random.Random(0)
    values = [None, True, -1, 0, 7, 900, 2.5, 10**400, float("inf"), "nan", "12", "", [], {}]
    keys = sorted({key for shape, _, _ in SHAPES for key in PLAIN | shape})
    counted = 0
    for _ in range(3000):
        wire = {key: rng.choice(values) for key in keys}
        reply = with_usage(benchpack.Reply(benchpack.Message("assistant"), None), wire)
        assert 0 <= (reply.cost_usd or 0) < float("inf")
        if usage := reply.usage:
            counted += 1
            assert all(type(count) is int and count >= 0 for count in astuple(usage))
            assert usage.cached_tokens + usage.cache_write_tokens <= usage.input_tokens
    assert counted > 100


QWEN = "dashscope/qwen-turbo"  # its reasoning costs more than its answer


@pytest.mark.parametrize(
    ("reported", "price", "cost"),
    [
        ({"cost": 0.5}, [], 0.5),
        ({"cost": 0.5}, [f"{QWEN}=2,10"], 0.003),
        ({"cost": 0.5, "prompt_tokens": "n/a"}, [f"{QWEN}=2,10"], 0.5),
        (REASONING, [], None),
    ],
)
def test_own_price_then_reported_cost_then_the_table(serve_model, reported, price, cost):
    listed = price_of(QWEN)
    cost = cost or (1000 * listed.input + 50 * listed.output + 50 * listed.reasoning) / 1e6
    server = serve_model(lambda _: replying(PLAIN | reported))
    bundle = benchpack.run(lookup_pack(), model=QWEN, api_base=server.url, price=price)
    assert column(bundle, "trials", "cost_usd") == [pytest.approx(cost)]


@pytest.mark.parametrize(
    ("reported", "calls", "words"), [({"cost": 0.5}, 2, "used up"), ({}, 1, "reported no cost")]
)
def test_max_cost_with_an_unlisted_model_that_reports_costs(serve_model, reported, calls, words):
    server = serve_model(lambda _: replying(PLAIN | reported))
    options = "--api-base", server.url, "--concurrency", 1, "--max-cost", 1
    done = bench("run", lookup_pack(5), "--model", "openrouter/a/b", *options, code=3)
    assert words in done.out + done.err
    assert len(server.requests) == calls


def test_a_run_warns_once_of_each_retired_model():
    models = "--model", "openai/gpt-4", "--judge-model", "gpt-4-turbo", "--reader-model", "o1"
    warned = bench("run", lookup_pack(), *models, "--dry-run").err
    assert [warned.count(f'"{name}" was retired') for name in models[1::2]] == [1, 1, 1]
