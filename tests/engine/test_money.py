"""Totals agree with the server's own count, and a run ends within about one call of its cap."""

import heapq
import json
import random
import threading
import time
from collections import Counter
from functools import partial
from itertools import cycle

import pytest

import benchpack
from benchpack._models.ledger import Call, Ledger
from support.command import as_if_killed, bench
from support.lookup import column, looks_up, lookup_pack
from support.model_server import Raw, calls, completion

JUDGE = {"use": "judge", "rubric": "It answers."}
OVERLOADED = {"code": 502, "message": "upstream \ud800 failed"}


def usage(cents):
    return {"prompt_tokens": round(1000 * cents), "completion_tokens": 5}


def run(server, pack, **options):
    models = "mj" if "judge_model" in options else "m"
    price = [f"{model}=10,0" for model in models]  # a cent for 1,000 prompt tokens
    return benchpack.run(pack, **{"model": "m", "api_base": server.url, "price": price} | options)


def spend(bundle):
    return vars(benchpack.summarize(bundle).spend)


def answer(request, lookups):
    return '{"verdict": "pass"}' if request["model"] == "j" else looks_up(lookups)(request)


def broken_off(used):
    return Raw(200, completion("It is", used, "error"))


FAILURES = [
    broken_off,
    lambda used: Raw(200, {"error": OVERLOADED, "usage": used}),
    lambda used: Raw(200, {"choices": [{"message": {}, "error": OVERLOADED}], "usage": used}),
    lambda used: Raw(200, {"choices": [], "usage": used}),
    lambda used: Raw(500, {"error": OVERLOADED, "usage": used}),
]
ODDITIES = [
    lambda said: said,
    lambda said: said | {"reasoning_content": "hm \ud800", "extra": [{"a": "\ud800"}]},
    lambda said: said | {"content": [None, {"text": None}, said["content"] or ""]},
    lambda said: said | {"content": {"type": "text", "text": said["content"]}},
    lambda said: said | {"tool_calls": [None, *said.get("tool_calls", ())]},
]


@pytest.mark.parametrize(("client", "cases"), [("thin", 12), ("litellm", 3)])
def test_a_mix_of_odd_replies_adds_up_to_the_servers_count(serve_model, short_waits, client, cases):
    rng, cents, delivered = random.Random(13), Counter(), Counter()
    failures, oddities = cycle(FAILURES), cycle(ODDITIES)

    def respond(request):
        cents[request["model"]] += (cost := rng.randint(1, 9))
        if rng.random() < 0.35:
            return next(failures)(usage(cost))
        delivered[request["model"]] += 1
        said = answer(request, 2)
        said = {"role": "assistant", "content": said} if isinstance(said, str) else said
        used = usage(cost) | {"completion_tokens": rng.choice([5, "5.0"])}
        return Raw(200, completion(next(oddities)(said), used))

    server = serve_model(respond)
    pack = lookup_pack(cases, scorers=[JUDGE])
    bundle = run(server, pack, judge_model="j", concurrency=1, client=client)
    assert [each.reason for each in bundle.results() if each.outcome != "pass"] == []
    assert delivered == {"m": 3 * cases, "j": cases}
    assert sum(column(bundle, "trials", "cost_usd")) == pytest.approx(cents["m"] / 100)
    assert sum(column(bundle, "trials", "judge_cost_usd")) == pytest.approx(cents["j"] / 100)
    assert sum(column(bundle, "trials", "input_tokens")) == 1000 * cents["m"]
    assert sum(column(bundle, "model_calls", "cost_usd")) == pytest.approx(cents.total() / 100)
    total = spend(bundle)
    assert total["calls"] == len(server.requests) > 4 * cases
    assert total["cost_usd"] == pytest.approx(cents.total() / 100)


def test_a_failed_response_is_charged(serve_model, short_waits):
    said = {"type": "message", "content": [None, {"type": "output_text", "text": "42"}]}
    bodies = iter([{"status": "failed"}, {"error": OVERLOADED}, {"output": [None, said]}])
    server = serve_model(lambda _: Raw(200, next(bodies) | {"usage": usage(2)}))
    bundle = run(server, lookup_pack(), api_base=f"{server.url}/responses")
    assert [(each.outcome, each.cost_usd) for each in bundle.results()] == [("pass", 0.06)]


def test_odd_bytes_and_calls_are_bought_once(serve_model):
    odd_calls = calls(("lookup\ud800", "{}"), ("lookup", {"query": "\ud800"}))
    odd_calls["tool_calls"] += [{"function": None}, {"function": {"arguments": {"\ud800": 1}}}]
    odd_calls["\udfff"] = 1
    last = "\ufeff" + json.dumps(completion("42 TAB", usage(1))).replace("TAB", "\t")
    replies = iter([odd_calls, Raw(200, last)])
    server = serve_model(lambda _: next(replies))
    assert column(run(server, lookup_pack()), "trials", "outcome") == ["pass"]
    assert len(server.requests) == 2


def test_a_failed_try_with_unreadable_usage_is_unknown(serve_model, short_waits):
    replies = iter([broken_off({"prompt_tokens": "n/a"}), "42"])
    bundle = run(serve_model(lambda _: next(replies)), lookup_pack())
    assert column(bundle, "trials", "cost_usd") == [None] == [spend(bundle)["cost_usd"]]


def test_failed_tries_count_against_both_limits_and_across_resume(serve_model, short_waits):
    server = serve_model(lambda _: broken_off(usage(2)))
    assert "budget" in run(server, lookup_pack(), max_cost=0.05, out="out").stopped
    benchpack.resume("out")
    assert len(server.requests) == 3
    server.respond = lambda _: Raw(200, completion("42", usage(2)))
    total = spend(benchpack.resume("out", max_cost=1))
    assert (total["cost_usd"], total["wasted_cost_usd"]) == (0.08, 0.06)

    replies = iter([broken_off(usage(2)), Raw(200, completion("42", usage(2)))])
    server.respond = lambda _: next(replies)
    limited = run(server, lookup_pack(limits={"cost_usd": 0.03}), out="limited")
    bench("run", "pack", "--replay", limited.path, "--out", "replayed")
    for name in ("limited", "replayed"):
        assert column(benchpack.open_bundle(name), "trials", "stop_reason") == ["cost_limit"]


@pytest.mark.parametrize("lines_kept", [2, 3])
def test_a_kill_after_a_failed_try_loses_no_charge(serve_model, short_waits, lines_kept):
    replies = iter([broken_off(usage(2)), *[Raw(200, completion("42", usage(1)))] * 2])
    folder = run(serve_model(lambda _: next(replies)), lookup_pack(), out="out").trial("c0").folder
    lines = (folder / "events.jsonl").read_bytes().splitlines(keepends=True)
    (folder / "events.jsonl").write_bytes(b"".join(lines[:lines_kept]))
    as_if_killed(folder)
    bundle = benchpack.resume("out")
    assert [(each.attempt, each.cost_usd) for each in bundle.results()] == [(1, 0.03)]
    assert spend(bundle)["cost_usd"] == 0.03


def billing(serve_model, cents_for, lookups, seconds=0.0):
    billed = []

    def respond(request):
        billed.append((cents := cents_for(request)) / 100)
        time.sleep(seconds)
        return Raw(200, completion(answer(request, lookups), usage(cents)))

    return serve_model(respond), billed


@pytest.mark.parametrize(("cap", "concurrency"), [(0.05, 8), (2, 512)])
def test_the_cap_holds_at_any_concurrency_and_buys_whole_trials(serve_model, cap, concurrency):
    server, billed = billing(serve_model, lambda _: 2, lookups=4, seconds=0.02)
    bundle = run(server, lookup_pack(concurrency), max_cost=cap, concurrency=concurrency)
    assert cap - 1e-9 <= sum(billed) < cap + 0.02
    assert column(bundle, "trials", "outcome").count("pass") == len(billed) // 5


def test_the_cap_holds_with_growing_calls_and_a_judge_and_on_resume(serve_model):
    def cents_for(request):
        return 9 if request["model"] == "j" else len(request["messages"])

    server, billed = billing(serve_model, cents_for, lookups=3, seconds=0.02)
    pack = lookup_pack(30, scorers=[JUDGE])
    run(server, pack, judge_model="j", max_cost=2, concurrency=30, out="out")
    assert 2 <= round(sum(billed), 9) < 2.09
    benchpack.resume("out", max_cost=5)
    assert 5 <= round(sum(billed), 9) < 5.09
    assert column(benchpack.resume("out", max_cost=20), "trials", "outcome") == ["pass"] * 30
    assert len(billed) == 150


def test_a_run_that_just_fits_ends_and_its_waiting_is_not_the_agents_time(serve_model):
    server, _ = billing(serve_model, lambda _: 2, lookups=0, seconds=0.2)
    bundle = run(server, lookup_pack(12), max_cost=0.24, concurrency=12)
    assert not bundle.stopped
    assert column(bundle, "trials", "outcome") == ["pass"] * 12
    in_calls = sum(column(bundle, "model_calls", "seconds"))
    assert sum(column(bundle, "trials", "seconds")) < 2 * in_calls


def test_a_run_far_from_its_cap_has_all_its_calls_in_flight(serve_model):
    together = threading.Barrier(32, timeout=20)

    def cents_for(request):
        if len(request["messages"]) > 2:  # a model's very first calls are held back anyway
            together.wait()
        return 2

    server, billed = billing(serve_model, cents_for, lookups=2)
    run(server, lookup_pack(32), max_cost=20, concurrency=32)
    assert len(billed) == 96
    assert not together.broken


def simulate(rng, cap, trials):
    """Each trial is its calls' costs. Gives the spend and the number of trials that ended."""
    used_up, flying, now, ended = [], [], 0.0, 0
    ledger = Ledger(cap, partial(used_up.append, True))

    def ask(trial, step):
        def go():
            if not used_up:
                heapq.heappush(flying, (now + rng.random(), trial, step, call))

        call = Call(trial, "agent", 100 * (step + 1), ceiling=1)
        ledger.ask(call, go)

    for trial in range(len(trials)):
        ask(trial, 0)
    while flying:
        now, trial, step, call = heapq.heappop(flying)
        ledger.settle(call, trials[trial][step], answered=True)
        if step + 1 < len(trials[trial]):
            ask(trial, step + 1)
        else:
            ledger.end_trial(trial)
            ended += 1
    return ledger.spent, ended


def test_any_run_ends_if_it_fits_and_else_passes_its_cap_by_one_call():
    for seed in range(150):
        rng = random.Random(seed)
        trials = [
            [0.01 * rng.uniform(1, 2) * (step + 1) for step in range(rng.randint(1, 12))]
            for _ in range(rng.choice([1, 5, 60]))
        ]
        whole = sum(map(sum, trials))
        assert simulate(rng, whole, trials)[1] == len(trials)
        cap = whole * rng.random()
        assert cap <= simulate(rng, cap, trials)[0] <= cap + max(map(max, trials))
