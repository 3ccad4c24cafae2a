"""A reply that was cut off or refused is named, counted, and still scored."""

import json
from pathlib import Path

import pytest

import benchpack
from support.command import as_if_killed, bench, write_pack
from support.lookup import LOOKUP, lookup_pack
from support.model_server import Raw, calls, completion, in_turn
from support.runners import only

CLIENTS = pytest.mark.parametrize("client", ["thin", "litellm"])
USAGE = {"prompt_tokens": 9, "completion_tokens": 1}


def ending(message, reason, **more):
    body = completion(message, USAGE, reason)
    body["choices"][0] |= more
    return Raw(200, body)


def by_task(replies, **keys):
    """A pack with a case for each reply, and the function that gives them."""
    cases = [{"id": name, "task": name, "must_include": ["42"]} for name in replies]
    pack = write_pack(cases=cases, **keys)
    return pack, lambda request: replies[request["messages"][-1]["content"]]


def ends(bundle):
    return {each.case_id: (each.stop_reason, each.outcome) for each in bundle.results()}


@CLIENTS
def test_each_way_of_ending_is_named_counted_and_scored(serve_model, client):
    pack, respond = by_task(
        {
            "whole": ending("42", "stop"),
            "cut": ending("It is", "length"),
            "enough": ending("42", "length"),
            "thinking": ending("<think>42, or", "max_tokens"),
            "window": ending("It", "model_context_window_exceeded"),
            "declined": ending(
                {"role": "assistant", "content": None, "refusal": "Not 42."}, "stop"
            ),
            "filtered": ending({"role": "assistant"}, "content_filter"),
            "recited": ending("", "content_filter", native_finish_reason="RECITATION"),
            "blocked": ending("", "content_filter: PROHIBITED_CONTENT"),
        }
    )
    bundle = benchpack.run(pack, model="m", api_base=serve_model(respond).url, client=client)
    expected = {
        "whole": ("answer", "pass"),
        "enough": ("output_limit", "pass"),
        "declined": ("refusal", "pass"),
        **dict.fromkeys(["cut", "thinking", "window"], ("output_limit", "fail")),
        **dict.fromkeys(["filtered", "recited", "blocked"], ("refusal", "fail")),
    }
    assert ends(bundle) == expected == ends(benchpack.run(pack, replay=bundle.path))
    reasons = {each.case_id: each.reason for each in bundle.results()}
    assert reasons["cut"].startswith("output_limit: ")
    assert "max_tokens" in reasons["cut"] and '"42"' in reasons["cut"]
    assert "context policy" in reasons["window"]
    assert "refused (RECITATION)" in bench("trace", bundle.path, "recited").out
    (arm,) = json.loads(bench("summary", bundle.path, "--json").out)["arms"]
    assert arm["ended_early"] == {"output_limit": 4, "refusal": 4}
    line = "output_limit in 4 trials: raise max_tokens"
    assert line in bench("summary", bundle.path).out
    bench("report", bundle.path, "--out", "report.html")
    assert line in Path("report.html").read_text()


@pytest.mark.parametrize("runner", ["raw", "intent", "langchain"])
def test_a_cut_off_call_is_named_and_the_last_reply_decides(serve_model, runner):
    cut = ending(calls(("lookup", {"query": "a"}), ("lookup", '{"query": "b')), "length")
    replies = iter([cut, "42", cut, ending("4", "length"), cut, cut])
    server = serve_model(lambda _: next(replies))
    pack = lookup_pack(3, limits={"steps": 2})
    bundle = benchpack.run(pack, runner=runner, model="m", api_base=server.url, concurrency=1)
    first, second = bundle.trial("c0").tool_calls
    assert (first.status, second.status) == ("ok", "error")
    assert "cut off at the output limit" in second.text
    results = sorted(bundle.results(), key=lambda each: each.case_id)
    assert [each.stop_reason for each in results] == ["answer", "output_limit", "step_limit"]
    assert "max_tokens" in results[2].reason


def test_a_log_in_the_words_of_1_0_0_resumes_and_replays_with_nothing_bought(serve_model):
    """Its replies lack `ended_by` and `inline_thinking`, and were read raw."""
    case = {"id": "c", "task": "?", "must_include": ["42"], "user": [{"when": "ask", "say": "Go"}]}
    pack = write_pack(tools=[LOOKUP], cases=[case])
    broken = calls(("lookup", '{"query": "b'))
    server = serve_model(in_turn(broken, "(ask)Well", "(so)42"))
    bundle = benchpack.run(pack, model="m", api_base=server.url)
    folder = bundle.trial("c").folder
    log = (folder / "events.jsonl").read_text()
    for word in ("ask", "so"):
        log = log.replace(f"({word})", f"<think>{word}</think>")
    for reason in ("stop", "tool_calls"):
        log = log.replace(f'"finish_reason":"{reason}"', '"finish_reason":"length"')
    lines = log.splitlines(keepends=True)
    for kept, reason in ((lines, "answer"), (lines[:-1], "output_limit")):
        (folder / "events.jsonl").write_text("".join(kept))
        as_if_killed(folder, bundle.path)
        result, trial = only(benchpack.resume(bundle.path))
        assert (result.attempt, result.stop_reason, result.answer) == (1, reason, "42")
        assert trial.said == ["Well", "42"]
        assert only(benchpack.run(pack, replay=bundle.path))[0].outcome == "pass"
    assert len(server.requests) == 3


def test_a_server_that_drops_messages_is_warned_of_once(serve_model, caplog):
    prose = "the quick brown fox jumps over a lazy dog " * 700  # 6,300 words

    def warnings(task, **usage):
        caplog.clear()
        server = serve_model(lambda _: Raw(200, completion("42", USAGE | usage)))
        pack = write_pack(cases=[{"id": "c", "task": task, "must_include": ["42"]}])
        benchpack.run(pack, model="m", api_base=server.url, repeats=3)
        return caplog.text.count("OLLAMA_CONTEXT_LENGTH")

    assert warnings(prose, prompt_tokens=4096) == 1
    assert warnings(prose, prompt_tokens=6310) == 0
    assert warnings(prose, prompt_tokens=10, prompt_tokens_details={"cached_tokens": 6300}) == 0
    assert warnings(("a" + " " * 60 + "=" * 60 + "\n") * 1000, prompt_tokens=3000) == 0


def claude(reason, *content):
    usage = {"input_tokens": 9, "output_tokens": 1}
    head = {"id": "m", "type": "message", "role": "assistant", "model": "claude", "usage": usage}
    return head | {"content": content, "stop_reason": reason}


def bedrock(reason):
    message = {"role": "assistant", "content": [{"text": "It"}]}
    usage = {"inputTokens": 9, "outputTokens": 1, "totalTokens": 10}
    return {"output": {"message": message}, "stopReason": reason, "usage": usage}


def gemini(**body):
    return body | {"usageMetadata": {"promptTokenCount": 9, "totalTokenCount": 9}}


CLAUDE, NOVA = "anthropic/claude-sonnet-4-6", "bedrock/converse/amazon.nova-pro-v1:0"
GEMINI, WINDOW = "gemini/gemini-flash-latest", "model_context_window_exceeded"


@pytest.fixture
def dummy_keys(monkeypatch):
    for name in ("ANTHROPIC", "GEMINI", "AZURE"):
        monkeypatch.setenv(f"{name}_API_KEY", "dummy-key")
    for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
        monkeypatch.setenv(name, "dummy-key")
    monkeypatch.setenv("AWS_REGION_NAME", "us-east-1")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")


@pytest.mark.parametrize(
    ("model", "body", "reason", "word"),
    [
        (CLAUDE, claude("max_tokens"), "output_limit", "max_tokens"),
        (CLAUDE, claude(WINDOW, {"type": "text", "text": "It"}), "output_limit", WINDOW),
        (CLAUDE, claude("refusal"), "refusal", "refusal"),
        (NOVA, bedrock("max_tokens"), "output_limit", "max_tokens"),
        (NOVA, bedrock("guardrail_intervened"), "refusal", "guardrail_intervened"),
        (GEMINI, gemini(candidates=[{"finishReason": "MAX_TOKENS"}]), "output_limit", "MAX_TOKENS"),
        (GEMINI, gemini(candidates=[{"finishReason": "RECITATION"}]), "refusal", "RECITATION"),
        (GEMINI, gemini(promptFeedback={"blockReason": "OTHER"}), "refusal", "OTHER"),
    ],
)
def test_the_providers_own_word_survives_litellm(
    serve_model, dummy_keys, model, body, reason, word
):
    server = serve_model(lambda _: Raw(200, body))
    bundle = benchpack.run(lookup_pack(), model=model, api_base=server.url, client="litellm")
    result, _ = only(bundle)
    assert (result.stop_reason, result.outcome) == (reason, "fail")
    assert f"({word})" in result.reason


def test_a_cut_off_call_is_not_run_even_if_its_arguments_parse(serve_model, dummy_keys):
    call = {"type": "tool_use", "id": "toolu_1", "name": "lookup", "input": {"query": "a"}}
    server = serve_model(lambda _: Raw(200, claude("max_tokens", call)))
    pack = lookup_pack(limits={"steps": 1})
    _, trial = only(benchpack.run(pack, model=CLAUDE, api_base=server.url, client="litellm"))
    assert [(each.took_effect, "cut off" in each.text) for each in trial.tool_calls] == [
        (False, True)
    ]


AZURE_400 = {"error": {"message": "Filtered", "param": "prompt", "code": "content_filter"}}


@pytest.mark.parametrize(("model", "client"), [("m", "thin"), ("azure/mine", "litellm")])
def test_a_prompt_that_azure_filters_is_a_refusal(serve_model, dummy_keys, model, client):
    server = serve_model(lambda _: Raw(400, AZURE_400))
    bundle = benchpack.run(lookup_pack(4), model=model, api_base=server.url, client=client)
    assert list(ends(bundle).values()) == [("refusal", "fail")] * 4
    assert len(server.requests) == 4
