"""The Responses API under both clients, against simulated servers on loopback."""

import json
from dataclasses import replace

import pytest

from benchpack._models.prices import price_of
from benchpack._models.thin_client import ThinClient
from benchpack._spec.messages import Message, ModelError, Request, ToolInfo, Usage
from support.model_server import Raw

SCHEMA = {"type": "object", "properties": {"q": {"type": "string"}, "limit": {"type": "integer"}}}
TOOLS = [ToolInfo("find", "Finds.", SCHEMA)]
ASK = Request([Message("system", "Be brief."), Message("user", "Go.")], TOOLS)
THOUGHT = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "sealed"}
CALL = {
    "type": "function_call",
    "id": "fc_1",
    "call_id": "call_1",
    "name": "find",
    "arguments": '{"q": "a"}',
    "status": "completed",
}
USE_RESPONSES = "Function tools are not supported in /v1/chat/completions. Use /v1/responses."
NO_ROUTE = Raw(404, {"detail": "Not Found"})
CHAT, RESPONSES = "/v1/chat/completions", "/v1/responses"


def said(text, **more):
    part = {"type": "output_text", "text": text, "annotations": []}
    item = {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed"}
    return item | {"content": [part]} | more


def response(*output, **more):
    usage = {
        "input_tokens": 100,
        "input_tokens_details": {"cached_tokens": 60},
        "output_tokens": 30,
        "output_tokens_details": {"reasoning_tokens": 20},
        "total_tokens": 130,
    }
    head = {"id": "resp_1", "object": "response", "created_at": 1, "model": "m", "error": None}
    return Raw(200, head | {"status": "completed", "output": output, "usage": usage} | more)


def refusal(status, message, code=None):
    error = {"message": message, "type": "invalid_request_error", "code": code}
    return Raw(status, {"error": error})


@pytest.fixture
def connect(wait):
    clients = []

    async def start(kind, address):
        if kind == "thin":
            return ThinClient(address, 20)
        from benchpack._models.litellm_client import LitellmClient

        return LitellmClient(address, 20)

    def asker(kind, address, model):
        clients.append(client := wait(start(kind, address)))
        return lambda request=ASK: wait(client.complete(model, request))

    yield asker
    for client in clients:
        wait(client.close())


both_clients = pytest.mark.parametrize("kind", ["thin", "litellm"])


@both_clients
def test_a_turn_goes_back_as_it_came(kind, connect, serve_model):
    output = [THOUGHT, said("Looking.", phase="commentary"), CALL]
    server = serve_model(lambda _: response(*output))
    ask = connect(kind, server.url + "/responses", "gpt-5.6")
    reply = ask()
    assert (reply.message.content, reply.finish_reason) == ("Looking.", "tool_calls")
    assert reply.usage == Usage(100, 60, 0, 30)
    result = Message("tool", "found", tool_call_id=reply.message.tool_calls[0].id)
    for turn in (reply.message, replace(reply.message, content="Edited.")):
        ask(replace(ASK, messages=[*ASK.messages, turn, result]))
    first, second, edited = server.requests
    assert server.paths == [RESPONSES] * 3
    assert (first["store"], first["include"]) == (False, ["reasoning.encrypted_content"])
    tool = {"name": "find", "description": "Finds.", "parameters": SCHEMA}
    assert first["tools"] == [{"type": "function", "strict": False, **tool}]
    answer = {"type": "function_call_output", "call_id": "call_1", "output": "found"}
    assert second["input"][2:] == [*output, answer]
    assert edited["input"][2:] == [
        {"role": "assistant", "content": "Edited.", "phase": "commentary"},
        {key: CALL[key] for key in ("type", "call_id", "name", "arguments")},
        answer,
    ]


@both_clients
def test_reasoning_that_the_api_would_refuse_stays_behind(kind, connect, serve_model):
    unsealed = {"type": "reasoning", "id": "rs_1", "summary": []}
    replies = [response(unsealed, CALL), response(THOUGHT, status="incomplete"), response()]
    server = serve_model(lambda _: replies.pop(0))
    ask = connect(kind, server.url, "responses/mine")
    ask(Request([ASK.messages[1], ask().message, ask().message]))
    assert server.requests[-1]["model"] == "mine"
    assert [item.get("id") for item in server.requests[-1]["input"]] == [None] * 3


@both_clients
def test_parameters_are_translated(kind, connect, serve_model):
    server = serve_model(lambda _: response(said("{}")))
    form = {"name": "verdict", "schema": SCHEMA, "strict": False}
    params = {
        "max_tokens": 500,
        "reasoning_effort": "low",
        "verbosity": "low",
        "seed": 1,
        "response_format": {"type": "json_schema", "json_schema": form},
        "tool_choice": {"type": "function", "function": {"name": "find"}},
    }
    connect(kind, server.url, "openai/responses/gpt-5.6")(replace(ASK, params=params))
    connect(kind, server.url, "openai/responses/gpt-4.1")()
    sent, plain = server.requests
    assert {key: sent[key] for key in sent.keys() - {"input", "tools", "include", "store"}} == {
        "model": "gpt-5.6",
        "max_output_tokens": 500,
        "reasoning": {"effort": "low"},
        "text": {"verbosity": "low", "format": {"type": "json_schema", **form}},
        "tool_choice": {"type": "function", "name": "find"},
    }
    assert "include" not in plain
    assert price_of("openai/responses/gpt-5.6") == price_of("gpt-5.6") is not None


@both_clients
def test_endings_and_errors_are_those_of_chat(kind, connect, serve_model):
    def cut(reason, *output):
        return response(*output, status="incomplete", incomplete_details={"reason": reason})

    def failed(code):
        return response(status="failed", error={"code": code, "message": "No."})

    declined = said("", content=[{"type": "refusal", "refusal": "I cannot."}])
    phases = said("Hm.", phase="commentary"), said("4", phase="final_answer")
    cases = [
        (response(*phases), ("4", "stop")),
        (cut("max_output_tokens", THOUGHT), ("", "length")),
        (cut("content_filter", said("So")), ("So", "content_filter")),
        (response(declined), ("I cannot.", "content_filter")),
        (failed("server_error"), "server"),
        (failed("rate_limit_exceeded"), "rate_limit"),
        (failed("context_length_exceeded"), "overflow"),
        (failed("invalid_prompt"), "rejected"),
        (Raw(200, {"error": {"code": 429, "message": "Slow down."}}), "rate_limit"),
        (response(said("So"), status="cancelled"), "server"),
        (Raw(200, "<html>"), "server"),
        (refusal(401, "Incorrect API key provided", "invalid_api_key"), "setup"),
        (refusal(400, "Too long for the context window.", "context_length_exceeded"), "overflow"),
    ]
    server = serve_model(lambda _: cases[len(server.requests) - 1][0])
    ask = connect(kind, server.url + "/responses/", "mine")

    def outcome():
        try:
            reply = ask()
        except ModelError as error:
            return error.kind
        return reply.message.content, reply.finish_reason

    assert [outcome() for _ in cases] == [expected for _, expected in cases]


@both_clients
@pytest.mark.parametrize(
    ("model", "chat", "responses", "paths"),
    [
        ("gpt-5.6", refusal(400, USE_RESPONSES), None, [CHAT, RESPONSES, RESPONSES]),
        ("mine", NO_ROUTE, None, [CHAT, RESPONSES, RESPONSES]),
        ("gpt-5.5-pro", NO_ROUTE, None, [RESPONSES, RESPONSES]),
        ("gpt-5.5-pro", None, NO_ROUTE, [RESPONSES, CHAT, CHAT]),
        ("gpt-5.5-pro", None, refusal(400, "messages is required"), [RESPONSES, CHAT, CHAT]),
        ("gpt-5.6", None, NO_ROUTE, [CHAT, CHAT]),
    ],
)
def test_the_route_is_found_once(kind, model, chat, responses, paths, connect, serve_model):
    server = serve_model(
        lambda body: (responses or response(said("4"))) if "input" in body else (chat or "4")
    )
    ask = connect(kind, server.url, model)
    assert [ask().message.content, ask().message.content] == ["4", "4"]
    assert server.paths == paths


@both_clients
@pytest.mark.parametrize(
    ("answer", "paths"),
    [
        (NO_ROUTE, [CHAT, RESPONSES, CHAT]),
        (refusal(404, "The model `mine` does not exist", "model_not_found"), [CHAT, CHAT]),
        (refusal(400, "Bad ChatCompletionRequest"), [CHAT, CHAT]),
    ],
)
def test_other_refusals_leave_the_route_alone(kind, answer, paths, connect, serve_model):
    server = serve_model(lambda _: answer)
    ask = connect(kind, server.url, "mine")
    for _ in range(2):
        with pytest.raises(ModelError, match=str(answer.status)):
            ask()
    assert server.paths == paths


def test_azure_and_an_address_from_the_environment(connect, serve_model, monkeypatch):
    server = serve_model(
        lambda body: response(said("4")) if "input" in body else refusal(400, USE_RESPONSES)
    )
    for name in ("AZURE_API_KEY", "OPENAI_API_KEY"):
        monkeypatch.setenv(name, "dummy-key")
    monkeypatch.setenv("AZURE_API_BASE", server.url.removesuffix("/v1"))
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    for model in ("azure/gpt-5.6", "openai/gpt-5.6"):
        assert connect("litellm", None, model)().message.content == "4"
    paths = [path.partition("?")[0] for path in server.paths]
    assert paths == ["/openai/v1/responses", CHAT, RESPONSES]
    assert server.headers[0]["api-key"] == "dummy-key"
    assert server.requests[0]["tools"][0]["strict"] is False


def test_bedrock_is_given_an_output_limit(connect, serve_model, monkeypatch):
    message = {"role": "assistant", "content": [{"text": "4"}]}
    usage = {"inputTokens": 9, "outputTokens": 1, "totalTokens": 10}
    body = {"output": {"message": message}, "stopReason": "end_turn", "usage": usage}
    server = serve_model(lambda _: Raw(200, body))
    for name in ("AWS_BEARER_TOKEN_BEDROCK", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
        monkeypatch.setenv(name, "dummy-key")
    monkeypatch.setenv("AWS_REGION_NAME", "us-east-1")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    for model, params in [
        ("us.anthropic.claude-sonnet-5", {}),
        ("converse/us.amazon.nova-pro-v1:0", {}),
        ("us.anthropic.claude-sonnet-5", {"max_tokens": 50}),
        ("us.anthropic.claude-sonnet-5", {"max_completion_tokens": 60}),
    ]:
        connect("litellm", server.url, f"bedrock/{model}")(replace(ASK, params=params))
    limits = [each["inferenceConfig"]["maxTokens"] for each in server.requests]
    assert limits == [32_000, 10_000, 50, 60]


@pytest.mark.parametrize(
    "body", [{}, {"candidates": []}, {"promptFeedback": {"blockReason": "OTHER"}}], ids=json.dumps
)
def test_a_gemini_reply_without_candidates_is_a_blocked_prompt(
    body, connect, serve_model, monkeypatch
):
    monkeypatch.setenv("GEMINI_API_KEY", "dummy-key")
    usage = {"usageMetadata": {"promptTokenCount": 9, "totalTokenCount": 9}}
    server = serve_model(lambda _: Raw(200, body | usage))
    reply = connect("litellm", server.url, "gemini/gemini-2.5-flash")()
    assert (reply.message.content, reply.finish_reason) == ("", "content_filter")
