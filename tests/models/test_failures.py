"""What each refusal means, under both clients. The bodies follow the providers' documentation."""

import threading
import time

import pytest

import benchpack
from benchpack._models import admission
from support.command import bench, write_pack
from support.lookup import column, looks_up, lookup_pack
from support.model_server import Raw

both_clients = pytest.mark.parametrize("client", ["thin", "litellm"])


def error(http, message, **fields):
    return Raw(http, {"error": {"message": message, **fields}})


def run(server, pack, **options):
    return benchpack.run(pack, model="m", api_base=server.url, **options)


def stopped(server, pack, *options):
    done = bench("run", pack, "--api-base", server.url, *options, code=3)
    return " ".join((done.out + done.err).split())


SETUP_FAULTS = [
    (error(429, "You exceeded your current quota", code="insufficient_quota"), "Add credit"),
    (error(200, "Insufficient credits", code=402), "Add credit"),
    (error(400, "You have reached your specified API usage limits."), "spending limit"),
    (error(400, "No.", details=[{"reason": "API_KEY_INVALID"}]), "OPENAI_API_KEY"),
    (Raw(400, {"message": "Model x with on-demand throughput isn\u2019t supported."}), "profile"),
    (Raw(400, {"message": '"auto" requires --enable-auto-tool-choice'}), "Start vLLM"),
    (Raw(400, {"error": "library/gemma does not support tools"}), "Choose a model"),
    (error(400, "Tenant is frozen"), "refused 3 cases alike"),
]


@both_clients
def test_a_fault_of_the_set_up_stops_within_three_requests(serve_model, client):
    pack = lookup_pack(16)
    for refusal, fix in SETUP_FAULTS:
        server = serve_model(lambda _, refusal=refusal: time.sleep(0.02) or refusal)
        assert fix in stopped(server, pack, "--model", "m", "--client", client, "--concurrency", 64)
        assert len(server.requests) <= 3, fix


def test_one_case_repeated_stops_on_refusals_that_differ_only_in_their_id(serve_model):
    server = serve_model(lambda _: error(400, f"Frozen (request id: {time.time_ns()})"))
    assert "Frozen" in stopped(server, lookup_pack(), "--model", "m", "--repeats", 20)
    assert len(server.requests) == 3


@pytest.mark.parametrize("provider", ["gemini", "anthropic"])
def test_a_missing_key_is_named(serve_model, monkeypatch, provider):
    for name in ("GEMINI_API_KEY", "GOOGLE_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    server = serve_model(looks_up(0))
    said = stopped(server, lookup_pack(4), "--model", f"{provider}/x", "--client", "litellm")
    assert f"{provider.upper()}_API_KEY is not set" in said
    assert "Traceback" not in said
    assert not server.requests


@both_clients
def test_each_refusal_of_one_case_costs_that_trial_only(serve_model, short_waits, client):
    quote = "Why is my API key not valid, and my context window so small?"
    too_large = "Request too large on tokens per minute (TPM): Limit 6000, Requested 9000"
    refusals = {
        quote: (error(400, f"Cannot process: {quote}"), "provider_error"),
        "flagged": (error(403, "Flagged", metadata={"flagged_input": "x"}), "refusal"),
        "groq": (error(413, too_large, code="rate_limit_exceeded"), "provider_error"),
        "router": (error(200, "The maximum context length is 8", code=400), "context_overflow"),
        "coded": (error(400, "No.", code="context_length_exceeded"), "context_overflow"),
        "kimi": (error(400, "Your request exceeded model token limit: 8"), "context_overflow"),
        "dashscope": (error(400, "Range of input length should be [1, 8]"), "context_overflow"),
        "z.ai": (error(400, "Prompt exceeds max length", code="1261"), "context_overflow"),
        "tgi": (Raw(422, {"error": "`inputs` tokens + `max_new_tokens` > 8"}), "context_overflow"),
        "sound": ("42", "answer"),
    }
    server = serve_model(lambda request: refusals[request["messages"][-1]["content"]][0])
    cases = [{"id": f"c{n}", "task": t, "must_include": ["42"]} for n, t in enumerate(refusals)]
    bundle = run(server, write_pack(cases=cases), client=client, repeats=3)
    stops = {(result.case_id, result.stop_reason) for result in bundle.results()}
    assert stops == {(f"c{n}", stop) for n, (_, stop) in enumerate(refusals.values())}
    assert len(server.requests) == 30


@both_clients
def test_a_retry_delay_in_the_body_is_kept(serve_model, short_waits, client):
    busy = error(429, "You exceeded your current quota", details=[{"retryDelay": "0.3s"}])
    replies, seen = [Raw(429, [busy.body]), error(200, "Down", code=502), "42"], []
    server = serve_model(lambda _: seen.append(time.monotonic()) or replies.pop(0))
    assert column(run(server, lookup_pack(), client=client), "trials", "outcome") == ["pass"]
    assert seen[1] - seen[0] >= 0.3


@both_clients
def test_a_call_that_the_server_refuses_goes_to_the_agent(serve_model, client):
    written = '<function=lookup{"query": </function>'
    replies = [error(400, "Failed", code="tool_use_failed", failed_generation=written), "42"]
    bundle = run(serve_model(lambda _: replies.pop(0)), lookup_pack(), client=client)
    assert column(bundle, "tool_calls", "status") == ["error"]
    assert column(bundle, "trials", "outcome") == ["pass"]


def test_a_slow_first_reply_does_not_hold_the_others_back(serve_model, monkeypatch):
    monkeypatch.setattr(admission, "ACCEPTED_SECONDS", 0.1)
    together = threading.Barrier(8, timeout=10)
    server = serve_model(lambda _: (together.wait(), "42")[1])
    assert column(run(server, lookup_pack(8)), "trials", "outcome") == ["pass"] * 8
    assert len(server.requests) == 8
