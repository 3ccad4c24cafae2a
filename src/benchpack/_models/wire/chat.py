"""The chat-completions API, which litellm and most servers speak.

As a client, bench writes requests and reads replies. As the server of an agent's program, it reads
requests and writes replies.
"""

import json
import time
from collections.abc import Mapping, Sequence
from typing import Any

from benchpack._base.secrets import redact
from benchpack._base.text import one_line, well_formed
from benchpack._models.wire import Json
from benchpack._models.wire.endings import message_in, reply_ending_as
from benchpack._models.wire.provider_fields import (
    BLOCK_ORDER,
    attach_fields,
    fields_of_reply,
    fields_of_request,
    parts_of,
    text_of,
)
from benchpack._models.wire.usage import with_usage
from benchpack._spec.messages import (
    Message,
    ModelError,
    Reply,
    Request,
    Role,
    ToolCall,
    ToolInfo,
    Usage,
)

_ROLES: dict[str, Role] = {
    "system": "system",
    "developer": "system",
    "user": "user",
    "assistant": "assistant",
    "tool": "tool",
}
# What an outside agent may set. Other keys could be the client's own options, such as its address.
_AGENT_PARAMS = (
    *("temperature", "top_p", "seed", "stop", "max_tokens", "max_completion_tokens"),
    *("frequency_penalty", "presence_penalty", "logit_bias", "reasoning_effort", "verbosity"),
    *("response_format", "tool_choice", "parallel_tool_calls"),
)


# Messages and tools, for both sides


def tool_to_wire(tool: ToolInfo) -> Json:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
    return {"type": "function", "function": function}


def tool_from_wire(wire: Mapping[str, Any]) -> ToolInfo:
    function = wire["function"]
    parameters = dict(function.get("parameters") or {"type": "object", "properties": {}})
    name, description = str(function["name"]), str(function.get("description") or "")
    return ToolInfo(well_formed(name), well_formed(description), parameters)


def params_from_wire(body: Mapping[str, Any]) -> Json:
    return {key: body[key] for key in _AGENT_PARAMS if body.get(key) is not None}


def message_to_wire(message: Message) -> Json:
    wire: Json = {"role": message.role, "content": message.content}
    if message.tool_calls:
        wire["tool_calls"] = [_call_to_wire(call) for call in message.tool_calls]
    if message.tool_call_id is not None:
        wire["tool_call_id"] = message.tool_call_id
    if message.provider_fields:
        attach_fields(wire, message)
    return wire


def _call_to_wire(call: ToolCall) -> Json:
    # Servers refuse a history with broken arguments; the tool's error quotes them instead.
    try:
        arguments = call.arguments if isinstance(json.loads(call.arguments), dict) else "{}"
    except (ValueError, RecursionError):
        arguments = "{}"
    function = {"name": call.name, "arguments": arguments}
    return {"id": call.id, "type": "function", "function": function}


def message_from_wire(wire: Mapping[str, Any], *, is_reply: bool = False) -> Message:
    content = wire.get("content") or wire.get("refusal") or ""
    if isinstance(content, list) or (isinstance(content, dict) and "text" in content):
        content = text_of(parts_of(content))
    calls = tuple(_call_from_wire(call, n) for n, call in enumerate(wire.get("tool_calls") or ()))
    return Message(
        _ROLES[wire.get("role") or "assistant"],
        well_formed(str(content)),
        calls,
        wire.get("tool_call_id"),
        fields_of_reply(wire, [call.id for call in calls]) if is_reply else fields_of_request(wire),
    )


def _call_from_wire(wire: Mapping[str, Any], index: int) -> ToolCall:
    function = wire["function"]
    arguments = function.get("arguments") or "{}"
    return ToolCall(
        well_formed(str(wire.get("id") or f"call_{index}")),
        well_formed(str(function.get("name") or "")),
        well_formed(arguments) if isinstance(arguments, str) else json.dumps(arguments),
    )


# The client's side


def request_to_wire(request: Request) -> Json:
    body = {**request.params, "messages": [message_to_wire(each) for each in request.messages]}
    if request.tools:
        body["tools"] = [tool_to_wire(tool) for tool in request.tools]
    return body


def reply_from_wire(body: Mapping[str, Any]) -> Reply:
    choice = body["choices"][0]
    if choice.get("error"):
        shown = one_line(well_formed(redact(str(choice["error"]))), 300)
        raise ModelError("server", f"the reply broke off: {shown}")
    said = message_in(choice)
    mended = {"role": "assistant", "tool_call_id": None, "tool_calls": _calls_in(said)}
    message = message_from_wire({**said, **mended}, is_reply=True)
    return with_usage(reply_ending_as(choice, message), body.get("usage"))


def _calls_in(message: Mapping[str, Any]) -> list[Json]:
    """A call that names no function is kept too: the agent is told that there is no such tool."""
    calls = message.get("tool_calls") or []
    return [
        call if isinstance(call.get("function"), dict) else call | {"function": {}}
        for call in (calls if isinstance(calls, list) else [calls])
        if isinstance(call, dict)
    ]


# The server's side


def request_from_wire(body: Mapping[str, Any]) -> Request:
    if body.get("n") not in (None, 1):
        raise ValueError('"n" must be 1')
    if not body["messages"]:
        raise ValueError('"messages" is empty')
    for message in body["messages"]:
        parts = message.get("content")
        if isinstance(parts, list) and any(part.get("type") != "text" for part in parts):
            raise ValueError("a message may hold text only")
        if not isinstance(message.get("tool_call_id"), str | None):
            raise ValueError('"tool_call_id" must be text')
    messages = [message_from_wire(message) for message in body["messages"]]
    tools = [tool_from_wire(tool) for tool in body.get("tools") or ()]
    return Request(messages, tools, params_from_wire(body))


def reply_to_wire(reply: Reply, model: str, step: int) -> Json:
    choice = {"index": 0, "message": _reply_message(reply), "finish_reason": _finish_reason(reply)}
    head = _reply_head("chat.completion", model, step)
    return head | {"choices": [choice], "usage": _usage_to_wire(reply.usage)}


def reply_to_stream(reply: Reply, model: str, step: int, body: Mapping[str, Any]) -> str:
    message = _reply_message(reply)
    calls = message.pop("tool_calls", ())
    deltas = [message, *({"tool_calls": [{"index": n, **call}]} for n, call in enumerate(calls))]
    choices: list[Json] = [{"index": 0, "delta": each, "finish_reason": None} for each in deltas]
    choices.append({"index": 0, "delta": {}, "finish_reason": _finish_reason(reply)})
    head = _reply_head("chat.completion.chunk", model, step)
    chunks = [head | {"choices": [choice]} for choice in choices]
    options = body.get("stream_options")
    if isinstance(options, Mapping) and options.get("include_usage"):
        chunks.append(head | {"choices": [], "usage": _usage_to_wire(reply.usage)})
    return "".join(f"data: {event}\n\n" for event in [*map(json.dumps, chunks), "[DONE]"])


def error_to_wire(message: str) -> Json:
    error = {"message": message, "type": "invalid_request_error", "param": None, "code": None}
    return {"error": error}


def models_to_wire(names: Sequence[str]) -> Json:
    data = [{"id": name, "object": "model", "created": 0, "owned_by": "bench"} for name in names]
    return {"object": "list", "data": data}


def _reply_head(kind: str, model: str, step: int) -> Json:
    return {"id": f"chatcmpl-{step}", "created": int(time.time()), "model": model, "object": kind}


def _reply_message(reply: Reply) -> Json:
    wire: Json = message_to_wire(reply.message) | {"content": reply.message.content}
    wire.pop(BLOCK_ORDER, None)
    for call, written in zip(reply.message.tool_calls, wire.get("tool_calls", ()), strict=True):
        written["function"]["arguments"] = call.arguments  # as the model wrote them, even broken
    return wire


def _finish_reason(reply: Reply) -> str:
    return reply.finish_reason or ("tool_calls" if reply.message.tool_calls else "stop")


def _usage_to_wire(usage: Usage | None) -> Json | None:
    if usage is None:
        return None
    return {
        "prompt_tokens": usage.input_tokens,
        "completion_tokens": usage.output_tokens,
        "total_tokens": usage.input_tokens + usage.output_tokens,
        "prompt_tokens_details": {"cached_tokens": usage.cached_tokens},
    }
