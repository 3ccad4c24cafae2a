"""The mocks are strict: each takes a right request, and refuses it with one thing wrong."""

import json
from copy import deepcopy

import pytest

from support.providers import PROVIDERS, Turn
from support.providers.anthropic import BINDING_BETA
from support.providers.mock import KEY

HEADERS = {
    "Authorization": f"Bearer {KEY}",
    "x-api-key": KEY,
    "x-goog-api-key": KEY,
    "anthropic-version": "2023-06-01",
}
SCHEMA = {"type": "object", "properties": {"n": {"type": "integer"}, "note": {"type": "string"}}}
CLOSED = SCHEMA | {"additionalProperties": False}
GO = {"role": "user", "content": "Go."}
CALL = Turn("Looking.", [("look", {"n": 1})])
GONE = object()


def chat(mock):
    def follow(reply):
        message = reply["choices"][0]["message"]
        result = {"role": "tool", "tool_call_id": message["tool_calls"][0]["id"], "content": "1"}
        return [message, result]

    tool = {"type": "function", "function": {"name": "look", "parameters": SCHEMA}}
    body = {"model": mock.model, "messages": [GO], "tools": [tool]}
    return f"{mock.base_path}/chat/completions", body, "messages", follow


def responses(mock):
    def follow(reply):
        call = reply["output"][-1]["call_id"]
        return [*reply["output"], {"type": "function_call_output", "call_id": call, "output": "1"}]

    tool = {"type": "function", "name": "look", "parameters": SCHEMA, "strict": False}
    stateless = {"store": False, "include": ["reasoning.encrypted_content"]}
    body = {"model": mock.model, "input": [GO], "tools": [tool], **stateless}
    return "/v1/responses", body, "input", follow


def anthropic(mock):
    def follow(reply):
        result = {"type": "tool_result", "tool_use_id": reply["content"][-1]["id"], "content": "1"}
        turn = {"role": "assistant", "content": reply["content"]}
        return [turn, {"role": "user", "content": [result]}]

    tool = {"name": "look", "input_schema": SCHEMA}
    body = {"model": mock.model, "max_tokens": 99, "messages": [GO], "tools": [tool]}
    return "/v1/messages", body, "messages", follow


def bedrock(mock):
    def follow(reply):
        message = reply["output"]["message"]
        call = message["content"][-1]["toolUse"]["toolUseId"]
        result = {"toolResult": {"toolUseId": call, "content": [{"text": "1"}]}}
        return [message, {"role": "user", "content": [result]}]

    tools = [{"toolSpec": {"name": "look", "inputSchema": {"json": SCHEMA}}}]
    body = {"messages": [GO | {"content": [{"text": "Go."}]}], "toolConfig": {"tools": tools}}
    return f"/model/{mock.model}/converse", body, "messages", follow


def gemini(mock):
    def follow(reply):
        result = {"functionResponse": {"name": "look", "response": {"content": "1"}}}
        return [reply["candidates"][0]["content"], {"role": "user", "parts": [result]}]

    tools = [{"functionDeclarations": [{"name": "look", "parameters": SCHEMA}]}]
    body = {"contents": [{"role": "user", "parts": [{"text": "Go."}]}], "tools": tools}
    return f"/v1beta/models/{mock.model}:generateContent", body, "contents", follow


@pytest.fixture
def talk(provider):
    """A mock, its path, and a right request that holds three steps of a conversation."""

    def start(name):
        mock = provider(name, CALL)
        apis = {api.__name__: api for api in (responses, anthropic, bedrock, gemini)}
        path, body, history, follow = apis.get(name, chat)(mock)
        for _ in range(3):
            body[history] += follow(mock.answer(path, HEADERS, body).body)
        assert mock.answer(path, HEADERS, body).status == 200
        assert mock.refusals == mock.lapses == []
        return mock, path, json.loads(json.dumps(body))

    return start


def changed(body, changes):
    body = deepcopy(body)
    for place, value in changes.items():
        *parents, last = [int(key) if key.isdigit() else key for key in place.split(".")]
        target = body
        for key in parents:
            target = target[key]
        if value is GONE:
            del target[last]
        else:
            target[last] = value
    return body


BOUND = "bound to a different conversation"
DROP = {"type": "adaptive", "block_binding": {"prefix_mismatch_behavior": "drop_block"}}
JSON_SCHEMA = {"type": "json_schema", "json_schema": {"schema": SCHEMA, "strict": True}}
MARKED = {"type": "text", "text": "a", "cache_control": {"type": "ephemeral"}}
FIRST_CALL = "messages.1.tool_calls.0"
REFUSED = {
    "openai": [
        ({"model": "other"}, "does not exist"),
        ({"max_tokens": 9}, "Unknown parameter"),
        ({"messages": []}, "empty array"),
        ({"messages.0.content": None}, "is null"),
        ({"messages.0.content": [MARKED]}, "cache_control"),
        ({"messages.1.thinking_blocks": []}, "thinking_blocks"),
        ({"messages.1.tool_calls": []}, "empty array"),
        ({f"{FIRST_CALL}.extra_content": {}}, "extra_content"),
        ({f"{FIRST_CALL}.function.arguments": {}}, "must be a string"),
        ({"messages.1": GONE}, "preceding 'tool_calls'"),
        ({"messages.2": GONE}, "must be followed"),
        ({"tools": []}, "empty array"),
        ({"tools": GONE, "tool_choice": "auto"}, "only allowed"),
        ({"tools.0.function.name": "a b"}, "tool name"),
        ({"tools.0.function.strict": True}, "additionalProperties"),
        ({"response_format": JSON_SCHEMA}, "additionalProperties"),
        ({"response_format": {"type": "json_object"}}, "the word 'json'"),
    ],
    "responses": [
        ({"max_output_tokens": 1}, ">= 16"),
        ({"input.1": GONE}, "required 'reasoning' item"),
        ({"input.1.summary": GONE}, "summary"),
        ({"input.1.encrypted_content": GONE}, "not found"),
        ({"input.1.encrypted_content": "x"}, "not valid"),
        ({"input.2": GO}, "required following item"),
        ({"input.2.role": "tool"}, "Invalid value"),
        ({"input.2.content.0.type": "input_text"}, "Invalid value"),
        ({"input.2.reasoning_content": ""}, "reasoning_content"),
        ({"input.3.id": "call_1"}, "begin with 'fc'"),
        ({"input.3": GONE}, "No tool call"),
        ({"input.4": GONE}, "No tool output"),
        ({"tools.0.strict": True, "tools.0.parameters": CLOSED}, "every key"),
        ({"text": {"format": JSON_SCHEMA}}, "json_schema"),
    ],
    "anthropic": [
        ({"model": "other"}, "model: other"),
        ({"max_tokens": GONE}, "max_tokens"),
        ({"system": "New."}, BOUND),
        ({"system": [MARKED] * 5}, "maximum of 4"),
        ({"tools.0.name": "other"}, BOUND),
        ({"messages.0.content": "Stop."}, BOUND),
        ({"messages.0.content": []}, "non-empty content"),
        ({"messages.0.role": "tool"}, "Unexpected role"),
        ({"messages.2.content.0.content": "[left out]"}, BOUND),
        ({"messages.3.content.0": GONE}, BOUND),
        ({"messages.1.content.0.thinking": "Other."}, "Invalid `signature`"),
        ({"messages.1.content.1.text": " "}, "must be non-empty"),
        ({"messages.1.reasoning_content": ""}, "reasoning_content"),
        ({"messages.1": GONE}, "unexpected `tool_use_id`"),
        ({"messages.2.content": "Well?"}, "without `tool_result`"),
        ({"messages.6": GONE}, "end with a user"),
        ({"messages.1.content.2.id": "a.b"}, "should match pattern"),
        ({"messages.3.content.2.id": "toolu_000001"}, "must be unique"),
        ({"thinking": DROP}, BINDING_BETA),
    ],
    "bedrock": [
        ({"toolConfig": GONE}, "toolConfig"),
        ({"messages.0": GONE}, "start with a user"),
        ({"messages.0.content.0.text": "Stop."}, BOUND),
        ({"messages.1": GONE}, "unexpected `tool_use_id`"),
        ({"additionalModelRequestFields": {"seed": 1}}, "seed"),
    ],
    "gemini": [
        ({"contents.3.parts.1.thoughtSignature": GONE}, "missing a thought_signature"),
        ({"contents.3.parts.1.thoughtSignature": "eA=="}, "Corrupted"),
        ({"contents.0": GONE}, "after a user turn"),
        ({"contents.1": GONE}, "must follow a function call"),
        ({"contents.2": GONE}, "number of function response parts"),
        ({"contents.1.role": "assistant"}, "valid role"),
        ({"contents.0.parts": []}, "must not be empty"),
        ({"tools.0.functionDeclarations.0.parameters": CLOSED}, "additionalProperties"),
    ],
    "openrouter": [({"messages.1.reasoning_details": GONE}, "must be preserved")],
    "deepseek": [
        ({"messages.1.reasoning_content": GONE}, "must be passed back"),
        ({"response_format": JSON_SCHEMA}, "unavailable"),
    ],
    "gemini-compatible": [({f"{FIRST_CALL}.extra_content": GONE}, "missing a thought_signature")],
    "cerebras": [({"messages.1.reasoning_content": ""}, "unsupported")],
    "vllm": [({"messages.1.reasoning_details": []}, "reasoning_details")],
    "groq": [({"messages.1.reasoning_content": ""}, "unsupported")],
    "ollama": [({"messages.1.thinking_blocks": []}, "thinking_blocks")],
}


@pytest.mark.parametrize("name", PROVIDERS)
def test_one_thing_wrong_is_refused(talk, name):
    mock, path, body = talk(name)
    for changes, cause in [*REFUSED[name], ({"unheardof": 1}, "unheardof")]:
        reply = mock.answer(path, HEADERS, changed(body, changes))
        assert reply.status in (400, 404), changes
        assert cause in mock.refusals.pop(), changes
    assert mock.answer("/elsewhere", HEADERS, body).status in (400, 404)
    assert (mock.answer(path, {}, body).status == 200) == (name in ("vllm", "ollama"))


@pytest.mark.parametrize(
    ("name", "changes", "lapse"),
    [
        ("responses", {"tools.0.strict": None}, "`note` of look became required"),
        ("responses", {"input.2.phase": GONE}, "`phase`"),
        ("responses", {"input.3.id": GONE, "input.2": GONE, "input.1": GONE}, "reasoning item"),
        ("vllm", {"messages.1.reasoning": GONE}, "`reasoning`"),
        (
            "gemini",
            {"contents.1.parts.1.thoughtSignature": "skip_thought_signature_validator"},
            "placeholder",
        ),
    ],
)
def test_a_silent_loss_is_recorded(talk, name, changes, lapse):
    mock, path, body = talk(name)
    assert mock.answer(path, HEADERS, changed(body, changes)).status == 200
    (recorded,) = set(mock.lapses)
    assert lapse in recorded


def test_claude_takes_a_history_without_its_oldest_thinking_or_drops_it_on_request(talk):
    mock, path, body = talk("anthropic")
    assert mock.answer(path, HEADERS, changed(body, {"messages.1.content.0": GONE})).status == 200
    edited = changed(body, {"system": "New.", "thinking": DROP})
    assert mock.answer(path, HEADERS | {"anthropic-beta": BINDING_BETA}, edited).status == 200


@pytest.mark.parametrize(
    ("name", "options", "api", "cause"),
    [
        ("vllm", {"tool_parser": False}, chat, "--enable-auto-tool-choice"),
        ("ollama", {"has_tools": False}, chat, "does not support tools"),
        ("bedrock", {"model": "anthropic.claude-sonnet-5-5"}, bedrock, "inference profile"),
        ("responses", {}, chat, "use /v1/responses"),
    ],
)
def test_a_wrong_set_up_is_refused(provider, name, options, api, cause):
    mock = provider(name)
    vars(mock).update(options)
    path, body, *_ = api(mock)
    assert mock.answer(path, HEADERS, body).status == 400
    assert cause in mock.refusals[0]


def test_bedrock_cuts_the_reply_and_ollama_the_prompt(provider):
    mock = provider("bedrock", "word " * 4000)
    path, body, *_ = bedrock(mock)
    assert mock.answer(path, HEADERS, body).body["stopReason"] == "max_tokens"
    roomy = body | {"inferenceConfig": {"maxTokens": 8000}}
    assert mock.answer(path, HEADERS, roomy).body["stopReason"] == "end_turn"
    mock = provider("ollama")
    path, body, *_ = chat(mock)
    long = body | {"messages": [GO | {"content": "word " * 9000}]}
    assert mock.answer(path, {}, long).body["usage"]["prompt_tokens"] == 4096
