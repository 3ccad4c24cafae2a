"""The program's OpenAI-compatible endpoint. Each request is one step through the gateway."""

import json
import time
from collections.abc import Iterator, Mapping
from typing import Any

from aiohttp import web

from benchpack._base.secrets import describe_exception
from benchpack._gateway import Gateway
from benchpack._models.wire.chat import (
    message_from_wire,
    message_to_wire,
    params_from_wire,
    tool_from_wire,
)
from benchpack._runners.requested import RequestedCalls
from benchpack._runners.window import keep_window
from benchpack._spec.messages import Reply, Request, Usage

Json = dict[str, Any]


class Metering:
    def __init__(self, gateway: Gateway, calls: RequestedCalls, window: int | None) -> None:
        self._gateway, self._calls, self._window = gateway, calls, window

    async def complete(self, http: web.Request) -> web.Response:
        gateway = self._gateway
        try:
            body = json.loads(await http.read())
            request = _request(body)
            model = gateway.model or body.get("model")
            if not model or not isinstance(model, str):
                raise ValueError('name a "model", or give bench run a --model')
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            return refusal(400, f"Not a chat request that bench takes: {describe_exception(error)}")
        await self._calls.settle()
        keep_window(self._window, request.messages, request.tools, gateway)
        reply = await gateway.complete(
            request.messages, request.tools, model=model, params=request.params
        )
        await self._calls.expect(reply.message.tool_calls, [tool.name for tool in request.tools])
        head = {"id": f"chatcmpl-{gateway.steps}", "created": int(time.time()), "model": model}
        if not body.get("stream"):
            choice = {"index": 0, "message": _message(reply), "finish_reason": _finish(reply)}
            whole = {"object": "chat.completion", "choices": [choice], "usage": _usage(reply.usage)}
            return web.json_response(head | whole)
        head["object"] = "chat.completion.chunk"
        events = [json.dumps(head | chunk) for chunk in _chunks(reply, body.get("stream_options"))]
        text = "".join(f"data: {event}\n\n" for event in [*events, "[DONE]"])
        return web.Response(text=text, content_type="text/event-stream")

    def models(self) -> web.Response:
        names = [self._gateway.model] if self._gateway.model else []
        data = [
            {"id": name, "object": "model", "created": 0, "owned_by": "bench"} for name in names
        ]
        return web.json_response({"object": "list", "data": data})


def refusal(status: int, message: str) -> web.Response:
    error = {"message": message, "type": "invalid_request_error", "param": None, "code": None}
    return web.json_response({"error": error}, status=status)


def _request(body: Json) -> Request:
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


def _message(reply: Reply) -> Json:
    wire = message_to_wire(reply.message)
    for call, written in zip(reply.message.tool_calls, wire.get("tool_calls", ()), strict=True):
        written["function"]["arguments"] = call.arguments  # as the model wrote them, even broken
    return wire


def _finish(reply: Reply) -> str:
    return reply.finish_reason or ("tool_calls" if reply.message.tool_calls else "stop")


def _chunks(reply: Reply, options: object) -> Iterator[Json]:
    """The reply is logged before the program sees it, so the stream starts when it is whole."""
    message = _message(reply)
    calls = message.pop("tool_calls", ())
    deltas = [message, *({"tool_calls": [{"index": n, **call}]} for n, call in enumerate(calls))]
    for delta in deltas:
        yield {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
    yield {"choices": [{"index": 0, "delta": {}, "finish_reason": _finish(reply)}]}
    if isinstance(options, Mapping) and options.get("include_usage"):
        yield {"choices": [], "usage": _usage(reply.usage)}


def _usage(usage: Usage | None) -> Json | None:
    if usage is None:
        return None
    return {
        "prompt_tokens": usage.input_tokens,
        "completion_tokens": usage.output_tokens,
        "total_tokens": usage.input_tokens + usage.output_tokens,
        "prompt_tokens_details": {"cached_tokens": usage.cached_tokens},
    }
