"""Between LangChain's messages and ours, so that a reply goes back to the model as it came."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from langchain_core.messages import AIMessage, BaseMessage, SystemMessage, ToolMessage
from langchain_core.messages import ToolCall as ChainCall
from langchain_core.messages.ai import UsageMetadata

from benchpack._base.text import well_formed
from benchpack._gateway import parse_arguments
from benchpack._runners.requested import Requested
from benchpack._spec.messages import Message, Reply, ToolCall, Usage

_PROVIDER_FIELDS = "benchpack_provider_fields"


class Translator:
    """One trial's. LangChain's message ids, which are random, never pass it."""

    def __init__(self) -> None:
        self.requested: dict[str, Requested] = {}
        self._calls: dict[str, ToolCall] = {}
        self._uses: Counter[str] = Counter()

    def to_chain(self, reply: Reply, requested: Sequence[Requested] = ()) -> AIMessage:
        message, calls = reply.message, []
        for call in message.tool_calls:
            # LangChain pairs calls and results by id, and some servers use an id again.
            self._uses[call.id] += 1
            key = call.id if self._uses[call.id] == 1 else f"{call.id}~{self._uses[call.id]}"
            self._calls[key] = call
            if ours := next((each for each in requested if each.call is call), None):
                self.requested[key] = ours
            # As an "invalid" call, broken arguments would end the agent with no answer.
            calls.append(ChainCall(name=call.name, args=_arguments(call), id=key))
        fields = {_PROVIDER_FIELDS: message.provider_fields} if message.provider_fields else {}
        return AIMessage(
            message.content,
            tool_calls=calls,
            additional_kwargs=fields,
            usage_metadata=_usage(reply.usage) if reply.usage else None,
            response_metadata={"finish_reason": reply.finish_reason},
        )

    def from_chain(self, message: BaseMessage) -> Message:
        text = well_formed(str(message.text))
        if isinstance(message, AIMessage):
            calls = tuple(map(self._call_from_chain, message.tool_calls))
            fields = message.additional_kwargs.get(_PROVIDER_FIELDS)
            return Message("assistant", text, calls, provider_fields=fields)
        if isinstance(message, ToolMessage):
            key = message.tool_call_id
            requested = self.requested.get(key)
            if requested and requested.result and _is_unknown_tool(text):
                return requested.result.message
            call = self._calls.get(key)
            return Message("tool", text, tool_call_id=call.id if call else key)
        return Message("system" if isinstance(message, SystemMessage) else "user", text)

    def _call_from_chain(self, given: ChainCall) -> ToolCall:
        key = given["id"] or ""
        call = self._calls.get(key) or ToolCall(key, given["name"], "{}")
        if (call.name, _arguments(call)) == (given["name"], given["args"]):
            return call
        return replace(call, name=given["name"], arguments=json.dumps(given["args"], default=str))


def _is_unknown_tool(text: str) -> bool:
    """LangChain answers an unknown name itself. The model is to read what every runner's does."""
    return text.startswith("Error: ") and "is not a valid tool, try one of" in text


def _arguments(call: ToolCall) -> dict[str, object]:
    return parse_arguments(call.arguments)[0] or {}


def _usage(usage: Usage) -> UsageMetadata:
    return UsageMetadata(
        input_tokens=usage.input_tokens,
        output_tokens=usage.output_tokens,
        total_tokens=usage.input_tokens + usage.output_tokens,
        input_token_details={
            "cache_read": usage.cached_tokens,
            "cache_creation": usage.cache_write_tokens,
        },
    )
