"""Messages in the chat-completions form, which litellm and most servers speak."""

import json
from collections.abc import Mapping
from typing import Any

from benchpack._base.secrets import redact
from benchpack._base.text import one_line, well_formed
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

# Reasoning that some providers require back with the next request.
_PROVIDER_FIELDS = ("thinking_blocks", "reasoning_content", "reasoning_details")
# A failure after the status line was sent: the text so far is not the model's answer.
_BROKEN_OFF = ("error", "abort", "insufficient_system_resource")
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


def request_to_wire(request: Request) -> dict[str, Any]:
    body = {**request.params, "messages": [message_to_wire(each) for each in request.messages]}
    if request.tools:
        body["tools"] = [tool_to_wire(tool) for tool in request.tools]
    return body


def tool_to_wire(tool: ToolInfo) -> dict[str, Any]:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
    return {"type": "function", "function": function}


def tool_from_wire(wire: Mapping[str, Any]) -> ToolInfo:
    function = wire["function"]
    parameters = dict(function.get("parameters") or {"type": "object", "properties": {}})
    name, description = str(function["name"]), str(function.get("description") or "")
    return ToolInfo(well_formed(name), well_formed(description), parameters)


def params_from_wire(body: Mapping[str, Any]) -> dict[str, Any]:
    return {key: body[key] for key in _AGENT_PARAMS if body.get(key) is not None}


def message_to_wire(message: Message) -> dict[str, Any]:
    wire: dict[str, Any] = {"role": message.role, "content": message.content}
    if message.tool_calls:
        wire["tool_calls"] = [_call_to_wire(call) for call in message.tool_calls]
    if message.tool_call_id is not None:
        wire["tool_call_id"] = message.tool_call_id
    if message.provider_fields:
        wire |= json.loads(message.provider_fields)
    return wire


def _call_to_wire(call: ToolCall) -> dict[str, Any]:
    # Servers refuse a history with broken arguments; the tool's error quotes them instead.
    try:
        arguments = call.arguments if isinstance(json.loads(call.arguments), dict) else "{}"
    except (ValueError, RecursionError):
        arguments = "{}"
    function = {"name": call.name, "arguments": arguments}
    return {"id": call.id, "type": "function", "function": function}


def message_from_wire(wire: Mapping[str, Any]) -> Message:
    content = wire.get("content") or wire.get("refusal") or ""
    if isinstance(content, list):
        content = "".join(part.get("text", "") for part in content)
    extra = {key: wire[key] for key in _PROVIDER_FIELDS if wire.get(key)}
    calls = wire.get("tool_calls") or ()
    return Message(
        _ROLES[wire.get("role") or "assistant"],
        well_formed(str(content)),
        tuple(_call_from_wire(call, index) for index, call in enumerate(calls)),
        wire.get("tool_call_id"),
        json.dumps(extra) if extra else None,
    )


def _call_from_wire(wire: Mapping[str, Any], index: int) -> ToolCall:
    function = wire["function"]
    arguments = function.get("arguments") or "{}"
    return ToolCall(
        well_formed(str(wire.get("id") or f"call_{index}")),
        well_formed(str(function.get("name") or "")),
        well_formed(arguments) if isinstance(arguments, str) else json.dumps(arguments),
    )


def reply_from_wire(body: Mapping[str, Any]) -> Reply:
    choice = body["choices"][0]
    if choice.get("error"):
        shown = one_line(well_formed(redact(str(choice["error"]))), 300)
        raise ModelError("server", f"the reply broke off: {shown}")
    message = message_from_wire({**choice["message"], "role": "assistant", "tool_call_id": None})
    reason = choice.get("finish_reason")
    native = (choice.get("provider_specific_fields") or {}).get("native_finish_reason")
    for each in (reason, native):
        if each in _BROKEN_OFF:
            raise ModelError("server", f'the reply broke off with the finish reason "{each}"')
    usage = _usage(body.get("usage") or {})
    return Reply(message, usage, well_formed(str(reason)) if reason else None)


def _usage(wire: Mapping[str, Any]) -> Usage | None:
    if not wire.get("prompt_tokens"):
        return None  # no prompt is empty, so a zero means that it was not counted
    details = wire.get("prompt_tokens_details") or {}
    cached = details.get("cached_tokens") or wire.get("prompt_cache_hit_tokens")
    written = wire.get("cache_creation_input_tokens") or details.get("cache_write_tokens")
    counts = wire["prompt_tokens"], cached, written, wire.get("completion_tokens")
    return Usage(*(min(max(0, int(count or 0)), 10**12) for count in counts))
