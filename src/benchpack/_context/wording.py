"""The text of a tool result in each form, and token counts: for live runs and the simulator."""

import json
from collections.abc import Sequence
from typing import Any

from benchpack._base.text import CHARS_PER_TOKEN, estimate_tokens
from benchpack._context.plan import Entry, Form
from benchpack._context.policies import ContextPolicy
from benchpack._spec.events import Handle, ToolResult
from benchpack._spec.messages import Message, Reply, ToolInfo, Usage

PLACEHOLDER = "[Old output left out.]"
# What a provider wraps around a message, a call and a tool's description.
MESSAGE_TOKENS, CALL_TOKENS, _TOOL_TOKENS = 8, 24, 16
_LONGEST_HANDLE = 400
_STEADYING_TOKENS = 2000  # a short prompt is mostly wrapping, and says little about a long one
_MAX_DENSITY = 3
_RECALL_PARAMETERS = {
    "type": "object",
    "properties": {
        "id": {"type": "integer"},
        "offset": {"type": "integer", "description": "The characters to skip."},
    },
    "required": ["id"],
}


def message_tokens(message: Message) -> int:
    calls = sum(CALL_TOKENS + estimate_tokens(c.name + c.arguments) for c in message.tool_calls)
    return MESSAGE_TOKENS + estimate_tokens(message.content) + calls


def tool_tokens(tools: Sequence[ToolInfo]) -> int:
    texts = (tool.name + tool.description + _json(tool.parameters) for tool in tools)
    return sum(_TOOL_TOKENS + estimate_tokens(text) for text in texts)


def prompt_tokens(messages: Sequence[Message], tools: Sequence[ToolInfo]) -> int:
    return sum(map(message_tokens, messages)) + tool_tokens(tools)


def density(usage: Usage | None, estimated: int) -> float:
    """How many tokens the model counted for each of ours. Never under 1, to keep a margin."""
    counted = usage.input_tokens if usage else 0
    ratio = (counted + _STEADYING_TOKENS) / (estimated + _STEADYING_TOKENS)
    return min(max(1, ratio), _MAX_DENSITY)


def summary_message(reply: Reply | None) -> Message | None:
    """What stands for the summarised messages, or None if this reply is no summary."""
    if reply is None or not reply.said.strip() or reply.ended_by or reply.finish_reason == "length":
        return None
    return Message("user", f"[A summary of the conversation so far]\n{reply.said.strip()}")


class Wording:
    """Writes one conversation's tool results in each form, and measures them."""

    def __init__(self, policy: ContextPolicy, tools: Sequence[ToolInfo]) -> None:
        self.policy = policy
        self._paged = {
            tool.name
            for tool in tools
            if {"path", "offset", "limit"} <= set(tool.parameters.get("properties", ()))
        }
        name = "recall_output"
        while any(tool.name == name for tool in tools):
            name += "_"
        about = "Show an earlier, shortened tool output again. The tool is not run again."
        self.recall = ToolInfo(name, about, _RECALL_PARAMETERS)
        self._recall_tokens = tool_tokens([self.recall])
        self._fetched: set[tuple[str, str]] = set()

    def entry(self, item: Message | ToolResult) -> Entry:
        """Call this once for each message, in order."""
        if isinstance(item, Message):
            return Entry("user" if item.role == "user" else "assistant", (message_tokens(item),))
        sizes = tuple(MESSAGE_TOKENS + estimate_tokens(self.text(item, form)) for form in Form)
        if item.handle is None:
            refetched = item.tool == self.recall.name
            return Entry("result", sizes, item.exact, refetched, self._recall_tokens)
        args = item.handle.args
        source = item.handle.tool, _json(args.get("path") if self._is_paged(item) else args)
        refetched = source in self._fetched
        self._fetched.add(source)
        return Entry("result", sizes, item.exact, refetched)

    def text(self, result: ToolResult, form: Form) -> str:
        """The whole text wherever the form would be no shorter, and for the user's own words."""
        whole = result.text
        if form == Form.KEEP or result.tool == "ask_user" or len(whole) <= len(PLACEHOLDER):
            return whole
        if form == Form.DROP:
            short = PLACEHOLDER
        else:
            policy = self.policy
            lengths = {Form.EXCERPT: policy.excerpt_tokens, Form.PREVIEW: policy.preview_tokens}
            head = _head(whole, lengths.get(form, 0))
            if head == whole:
                return whole
            unit = "more characters" if head else "characters"
            left_out = f"{len(whole) - len(head):,} {unit}"
            note = f"[{left_out} are left out. To see them, {self._how_to_refetch(result, head)}]"
            short = head.removesuffix("\n") + "\n" + note if head else note
        return short if estimate_tokens(short) < estimate_tokens(whole) else whole

    def _how_to_refetch(self, result: ToolResult, head: str) -> str:
        # A call with no handle may have changed something, so it must never be repeated.
        handle = result.handle or Handle(
            tool=self.recall.name, args={"id": result.position, "offset": len(head)}
        )
        args: dict[str, Any] = handle.args
        if self._is_paged(result) and self.policy.reread == "file":
            args = {"path": args.get("path")}
        elif self._is_paged(result) and self.policy.reread == "range":
            shown, lines = head.count("\n"), result.text.removesuffix("\n").count("\n") + 1
            args = args | {"offset": int(args.get("offset") or 1) + shown, "limit": lines - shown}
        written = _json(args)
        if len(written) > _LONGEST_HANDLE:
            return f"call {handle.tool} again with the same arguments."
        return f"call {handle.tool} with {written}"

    def _is_paged(self, result: ToolResult) -> bool:
        return result.exact and result.handle is not None and result.handle.tool in self._paged


def _head(text: str, tokens: int) -> str:
    """The start of a text within that many tokens, in whole lines if they fill half of it."""
    room = tokens * CHARS_PER_TOKEN
    head = text[:room].encode()[:room].decode(errors="ignore")
    line_end = head.rfind("\n") + 1
    return head[:line_end] if head != text and line_end > len(head) // 2 else head


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
