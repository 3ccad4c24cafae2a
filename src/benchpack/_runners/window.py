"""Keeping a preset's stated `window`, which may be smaller than what the provider takes."""

from collections.abc import Sequence

from benchpack._context.wording import message_tokens, tool_tokens
from benchpack._gateway import Gateway
from benchpack._spec.messages import Message, ToolInfo


def keep_window(
    window: int | None, messages: Sequence[Message], tools: Sequence[ToolInfo], gateway: Gateway
) -> None:
    if window and (tokens := sum(map(message_tokens, messages)) + tool_tokens(tools)) > window:
        cause = f"the prompt, about {tokens:,} tokens, exceeds the window of {window:,}"
        raise gateway.stop("context_overflow", cause)
