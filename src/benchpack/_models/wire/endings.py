"""Why a reply ended, from each provider's way of saying so."""

import json
from collections.abc import Mapping
from typing import Any

from benchpack._base.secrets import redact
from benchpack._base.text import one_line, well_formed
from benchpack._spec.endings import early_end
from benchpack._spec.messages import Message, ModelError, Reply

# A failure after the status line was sent: the text so far is not the model's answer.
_BROKEN_OFF = ("error", "abort", "insufficient_system_resource", "network_error")
_USUAL = ("stop", "tool_calls", "end_turn", "tool_use", "STOP")
_FINISH_REASONS = {"output_limit": "length", "refusal": "content_filter"}


def reply_ending_as(choice: Mapping[str, Any], message: Message) -> Reply:
    """The reply, with a chat completion's finish reason in the same words for every provider."""
    given = _word(choice.get("finish_reason"))
    fields = choice.get("provider_specific_fields") or choice  # litellm's place, or OpenRouter's
    native = _word(fields.get("native_finish_reason")) if isinstance(fields, Mapping) else None
    for word in (given, native):
        if word and word.lower() in _BROKEN_OFF:
            raise ModelError("server", f'the reply broke off with the finish reason "{word}"')
    refusal = "refusal" if (choice.get("message") or {}).get("refusal") else None
    if reason := early_end(refusal) or early_end(given) or early_end(native):
        ended_by = refusal or (native if native and native != "stop" else given)
        return Reply(message, None, _FINISH_REASONS[reason], ended_by=ended_by)
    return Reply(message, None, given)


def message_in(choice: Mapping[str, Any]) -> Mapping[str, Any]:
    """A choice that was filtered, or cut off while the model thought, may have no message."""
    if not choice.get("message") and early_end(_word(choice.get("finish_reason"))):
        return {}
    message: Mapping[str, Any] = choice["message"]
    return message


def restore_native_reason(choice: dict[str, Any], original: Any) -> None:
    """litellm flattens the words of Anthropic, Bedrock and Ollama, and Gemini's for a prompt."""
    if choice.get("finish_reason") == "stop":
        return
    try:
        body = json.loads(original) if isinstance(original, str) else original
        word = body.get("stop_reason") or body.get("stopReason") or body.get("done_reason")
        blocked = (body.get("promptFeedback") or {}).get("blockReason")
    except (ValueError, AttributeError):
        return
    if blocked or early_end(_word(word)):
        choice["provider_specific_fields"] = {"native_finish_reason": blocked or word}


def _word(reason: object) -> str | None:
    if reason in _USUAL:  # nearly every reply, and redacting reads the whole environment
        return str(reason)
    return one_line(well_formed(redact(str(reason))), 80) if reason else None
