"""A turn goes back as it came: to its own model, and for as long as the provider takes it."""

import json
from hashlib import sha256

import pytest

import benchpack
from benchpack._gateway.turns import Turns
from benchpack._spec.messages import Message, Request, ToolCall, ToolInfo
from support.command import bench
from support.lookup import LOOKUP, lookup_pack
from support.model_server import Raw, calls, in_turn
from support.runners import PLAIN_PROGRAM, only, write_preset

CLAUDE = "claude-sonnet-5-5"
ATTACHED = {
    "reasoning": "hm",
    "reasoning_details": [{"type": "reasoning.encrypted", "data": "x", "index": 0}],
    "unheard_of": [],
}
SIGNED = {"extra_content": {"google": {"thought_signature": "c2ln"}}}
SUMMARIES = {"trigger_tokens": 600, "keep_messages": 4}
EDITORS = {
    "masking": ("raw", {"context": {"policy": "masking", "keep_results": 2}}),
    "summarization": ("raw", {"context": {"policy": "summarization", **SUMMARIES}}),
    "langchain": ("langchain", {"summarization": SUMMARIES}),
}


def turns_in(request):
    return [message for message in request["messages"] if message["role"] == "assistant"]


@pytest.fixture(autouse=True)
def dummy_keys(monkeypatch):
    for provider in ("ANTHROPIC", "GEMINI", "OPENROUTER"):
        monkeypatch.setenv(f"{provider}_API_KEY", "dummy-key-for-tests")


@pytest.mark.parametrize(
    ("client", "model", "program"),
    [
        ("thin", "m", False),
        ("thin", "m", True),
        ("litellm", "m", False),
        ("litellm", "openrouter/a/m", False),
        ("litellm", "hosted_vllm/m", False),
    ],
)
def test_fields_return_under_their_own_names(serve_model, client, model, program):
    first, second = calls(("lookup", {})) | ATTACHED, calls(("lookup", {"query": "q"}))
    first["tool_calls"][0] |= SIGNED
    server = serve_model(in_turn(first, second | {"reasoning_content": ""}, "42"))
    runner = write_preset("command", command=PLAIN_PROGRAM) if program else "raw"
    pack, options = lookup_pack(), {"api_base": server.url, "client": client}
    bundle = benchpack.run(pack, model=model, runner=runner, **options)
    one, two = turns_in(server.requests[2])
    assert one | {"content": None} == first
    assert two | {"content": None} == second | {"reasoning_content": ""}
    assert benchpack.run(pack, runner=runner, replay=bundle.path).trial("c0").answer == "42"


def test_parts_return_and_lone_surrogates_do_not(serve_model):
    parts = [{"type": "thinking", "thinking": []}, {"type": "text", "text": "Well."}]
    first = calls(("lookup", {}), content=parts) | {"reasoning": "a\ud83d"}
    server = serve_model(in_turn(first, "42"))
    benchpack.run(lookup_pack(), model="m", api_base=server.url)
    assert turns_in(server.requests[1]) == [first | {"reasoning": "a?"}]


class BindingClaude:
    """Anthropic's API, as far as it checks that a turn and all before it are unchanged."""

    def __init__(self, fails_at=None):
        self.fails_at, self.refused, self.turns = fails_at, [], {}

    def __call__(self, request):
        if not request.get("tools"):
            assert "signature" not in json.dumps(request)
            return self.reply([{"type": "text", "text": "Looked."}], "end_turn")
        history, step = [request.get("system"), request["tools"]], 0
        for message in request["messages"]:
            blocks = message["content"]
            for block in blocks:
                block.pop("cache_control", None)
                step = block["input"]["n"] + 1 if block["type"] == "tool_use" else step
            signed = any(block["type"] == "thinking" for block in blocks)
            if signed and blocks != self.turns.get(self.digest(history)):
                self.refused.append(message)
                return Raw(400, {"error": {"type": "invalid_request_error", "message": "bound"}})
            history.append(message)
        if step == self.fails_at:
            return Raw(401, {"error": {"type": "authentication_error", "message": "no"}})
        if step == 6:
            return self.reply([{"type": "text", "text": "42"}], "end_turn")
        mark, use = self.digest(history), {"type": "tool_use", "name": "lookup"}
        self.turns[mark] = [
            {"type": "thinking", "thinking": "", "signature": mark},
            {"type": "text", "text": "First."},
            use | {"id": f"a{step}", "input": {"n": step}},
            {"type": "thinking", "thinking": "And", "signature": mark + "2"},
            {"type": "text", "text": "Second."},
            use | {"id": f"b{step}", "input": {"n": step}},
        ]
        return self.reply(self.turns[mark], "tool_use")

    @staticmethod
    def digest(history):
        return sha256(json.dumps(history, sort_keys=True).encode()).hexdigest()

    @staticmethod
    def reply(content, reason):
        usage = {"input_tokens": 500, "output_tokens": 9}
        head = {"id": "m", "type": "message", "role": "assistant", "model": CLAUDE}
        return Raw(200, head | {"content": content, "stop_reason": reason, "usage": usage})


def run_claude(server, editor, out):
    kind, keys = EDITORS[editor]
    tool = LOOKUP | {"parameters": {"type": "object", "properties": {"n": {"type": "integer"}}}}
    pack = lookup_pack(tools=[tool | {"returns": "42 and so on. " * 30}])
    model = ("--model", f"anthropic/{CLAUDE}", "--client", "litellm")
    address = ("--api-base", server.url.removesuffix("/v1"))
    runner = write_preset(kind, **keys)
    return ("run", pack, *model, *address, "--runner", runner, "--out", out)


@pytest.mark.parametrize("editor", EDITORS)
def test_claude_gets_its_blocks_in_order_until_an_edit_unbinds_them(serve_model, editor):
    server = serve_model(claude := BindingClaude())
    bench(*run_claude(server, editor, "out"))
    assert claude.refused == []
    assert only(benchpack.open_bundle("out"))[1].answer == "42"
    kept = [turn["content"][0]["type"] for each in server.requests for turn in turns_in(each)]
    assert set(kept) == {"thinking", "text"}


def test_a_resumed_trial_sends_what_an_unbroken_one_does(serve_model):
    whole, broken = serve_model(BindingClaude()), serve_model(claude := BindingClaude(fails_at=4))
    bench(*run_claude(whole, "summarization", "whole"))
    bench(*run_claude(broken, "summarization", "out"), code=None)
    claude.fails_at = None
    broken.requests.pop()
    bench("resume", "out")
    assert broken.requests == whole.requests


def test_geminis_signature_outlasts_an_edit_and_stays_out_of_the_id(serve_model):
    def gemini(request):
        step = sum(content["role"] == "model" for content in request["contents"])
        call = {"functionCall": {"name": "lookup", "args": {}}, "thoughtSignature": f"sig{step}"}
        content = {"role": "model", "parts": [call if step < 4 else {"text": "42"}]}
        usage = {"promptTokenCount": 500, "candidatesTokenCount": 1, "totalTokenCount": 501}
        candidates = [{"content": content, "finishReason": "STOP"}]
        return Raw(200, {"candidates": candidates, "usageMetadata": usage})

    server = serve_model(gemini)
    pack = lookup_pack(tools=[LOOKUP | {"returns": "42 and so on. " * 30}])
    runner = write_preset("raw", **EDITORS["masking"][1])
    options = {"api_base": server.url, "client": "litellm", "runner": runner}
    bundle = benchpack.run(pack, model="gemini/gemini-3-flash-preview", **options)
    turns = [each for each in server.requests[-1]["contents"] if each["role"] == "model"]
    signatures = [part.get("thoughtSignature") for turn in turns for part in turn["parts"]]
    assert signatures == ["sig0", "sig1", "sig2", "sig3"]
    last = list(bundle.trial("c0").prompts())[-1].messages
    assert not any("sig" in (message.tool_call_id or "") for message in last)


@pytest.mark.parametrize(
    ("model", "fields", "outlasts"),
    [
        (CLAUDE, {"thinking_blocks": [{"signature": "s"}]}, False),
        ("alias", {"thinking_blocks": [{"signature": "s"}]}, False),
        ("alias", {"reasoning_details": [{"format": "anthropic-claude-v1"}]}, False),
        ("claude-haiku-4-5", {"thinking_blocks": [{"signature": "s"}]}, True),
        ("alias", {"reasoning_details": [{"format": "google-gemini-v1"}]}, True),
        ("deepseek", {"reasoning_content": ""}, True),
    ],
)
def test_who_gets_the_fields(model, fields, outlasts):
    task, fields = Message("user", "Go."), json.dumps(fields)
    reply = Message("assistant", "", (ToolCall("a", "f", "{}"),), provider_fields=fields)
    turns = Turns()
    turns.remember(model, "agent", Request([task]), reply)

    def sent(to=model, purpose="agent", first=task, tools=()):
        request = turns.to_send(to, purpose, Request([first, reply], tools))
        return request.messages[1].provider_fields

    assert sent() == fields
    assert sent(to="other") is sent(purpose="summary") is sent(purpose="judge") is None
    after_edit = fields if outlasts else None
    assert sent(first=Message("user", "Stop.")) == after_edit
    assert sent(tools=[ToolInfo("f", "", {})]) == after_edit
