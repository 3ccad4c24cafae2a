"""A reply that was cut off or refused: what to call it, and what to change."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from benchpack._base.strict_json import parse_arguments
from benchpack._spec.events import Event, ModelCall
from benchpack._spec.messages import Reply, ToolCall

EarlyEnd = Literal["output_limit", "refusal"]

# What to change, for each.
FIXES: dict[EarlyEnd, str] = {
    "output_limit": "raise max_tokens under params in the runner's preset",
    "refusal": "reword the prompt, or change the provider's content filter",
}
_WINDOW_FIX = "set a context policy in the runner's preset"
# Each API's own words, in lower case.
_WINDOW_FULL = ("model_context_window_exceeded", "model_length")
_CUT_OFF = ("length", "max_tokens", "max_output_tokens", *_WINDOW_FULL)
_REFUSED = (
    *("content_filter", "refusal", "content_filtered", "guardrail_intervened", "sensitive"),
    *("safety", "recitation", "blocklist", "prohibited_content", "spii", "error_toxic"),
)
# Anthropic and Bedrock send arguments as an object, which is valid JSON even when it was cut.
_HIDES_THE_CUT = ("max_tokens", "model_context_window_exceeded")


class Ending(NamedTuple):
    reason: EarlyEnd
    word: str  # the provider's

    def __str__(self) -> str:
        if self.reason == "refusal":
            return f"refused ({self.word})"
        limit = "the end of the window" if self.word in _WINDOW_FULL else "the output limit"
        return f"cut off at {limit} ({self.word})"

    @property
    def explanation(self) -> str:
        fix = _WINDOW_FIX if self.word in _WINDOW_FULL else FIXES[self.reason]
        return f"the last reply was {self}: {fix}"


def early_end(word: str | None) -> EarlyEnd | None:
    # Gemini's compatible API adds a cause, as in "content_filter: PROHIBITED_CONTENT".
    kind = (word or "").partition(":")[0].lower()
    return "output_limit" if kind in _CUT_OFF else "refusal" if kind in _REFUSED else None


def ending_of(reply: Reply | ModelCall) -> Ending | None:
    """None for a reply that the model finished."""
    reason = early_end(reply.finish_reason)
    return Ending(reason, reply.ended_by or reply.finish_reason or "") if reason else None


def last_ending(events: Sequence[Event]) -> Ending | None:
    """That of the agent's last reply."""
    for event in reversed(events):
        if isinstance(event, ModelCall) and event.purpose == "agent" and event.reply:
            return ending_of(event)
    return None


def cut_off_call(reply: Reply) -> ToolCall | None:
    """The reply's last tool call, if it ended before the arguments did."""
    if not reply.ended_by or not reply.message.tool_calls:
        return None
    last = reply.message.tool_calls[-1]
    is_whole = parse_arguments(last.arguments)[0] and reply.ended_by not in _HIDES_THE_CUT
    return None if is_whole else last


def not_run(reply: Reply) -> str:
    """What the model is told of a call that it did not finish."""
    return f"Error: your reply was {ending_of(reply)} in mid-call, so this call was not run."
