"""Undoes what litellm does to a turn, so that it goes back to the provider as it came."""

import json
from typing import Any

from benchpack._models.wire import Json
from benchpack._models.wire.provider_fields import BLOCK_ORDER, CALL_KEYS, MESSAGE_KEYS

_SIGNATURE_IN_ID = "__thought__"
# The order in which litellm writes the blocks of a turn.
_THINKING, _TEXT, _CALL = range(3)
_KINDS = {"thinking": _THINKING, "redacted_thinking": _THINKING, "text": _TEXT, "tool_use": _CALL}


def as_it_came(message: Json, original: Any) -> Json:
    """litellm's message, mended from the provider's own reply."""
    try:
        body = json.loads(original) if isinstance(original, str) else original
    except ValueError:
        body = None
    match body:
        case {"choices": [{"message": dict(sent)}, *_]} if not isinstance(
            sent.get("content"), list
        ):
            return _with_own_names(message, sent)
        case {"content": list(blocks)}:  # Anthropic's; litellm sorts Bedrock's whatever we do
            return _without_copies(message) | {BLOCK_ORDER: _unusual_order(blocks)}
    return _without_copies(message)  # another API, which litellm translates both ways


def in_own_order(messages: list[Json]) -> list[Json]:
    """litellm sorts the blocks within a message, but joins assistant messages in their order."""
    return [piece for message in messages for piece in _pieces(message)]


def _with_own_names(message: Json, sent: Json) -> Json:
    """litellm renames or hides a chat completion's extra fields, and moves <think> text out."""
    mended = sent | {key: message.get(key) for key in MESSAGE_KEYS}
    mended["refusal"] = sent.get("refusal")
    thinking = message.get("reasoning_content")
    if thinking is not None and thinking in (sent.get("content") or ""):
        mended["content"] = sent.get("content")
    calls, sent_calls = message.get("tool_calls") or (), sent.get("tool_calls") or ()
    if len(calls) == len(sent_calls):
        mended["tool_calls"] = [
            theirs | {key: ours.get(key) for key in CALL_KEYS}
            for ours, theirs in zip(calls, sent_calls, strict=True)
        ]
    return mended


def _without_copies(message: Json) -> Json:
    for call in message.get("tool_calls") or ():
        # In the id, Gemini's signature would reach whoever reads the history.
        if (call.get("provider_specific_fields") or {}).get("thought_signature"):
            call["id"] = call["id"].partition(_SIGNATURE_IN_ID)[0]
    specific = {
        key: value
        for key, value in (message.get("provider_specific_fields") or {}).items()
        if value is not None and key not in ("thinking_blocks", "reasoningContentBlocks")
    }
    return message | {"provider_specific_fields": specific or None}


def _unusual_order(blocks: list[Json]) -> list[list[int]] | None:
    """Each block's kind and the length of its text, unless litellm would write them so anyway."""
    order = []
    for block in blocks:
        kind = _KINDS.get(block.get("type", ""))
        if kind is None:
            return None
        order.append([kind, len(block["text"]) if kind == _TEXT else 0])
    kinds = [kind for kind, _ in order]
    return None if kinds == sorted(kinds) and kinds.count(_TEXT) < 2 else order


def _pieces(message: Json) -> list[Json]:
    if any("provider_specific_fields" in call for call in message.get("tool_calls", ())):
        message["content"] = message["content"] or None  # or Gemini's turn gains an empty part
    if not (order := message.pop(BLOCK_ORDER, None)):
        return [message]
    thinking, calls = list(message.get("thinking_blocks", ())), list(message.get("tool_calls", ()))
    text, kinds = message["content"] or "", [kind for kind, _ in order]
    expected = kinds.count(_THINKING), sum(length for _, length in order), kinds.count(_CALL)
    if (len(thinking), len(text), len(calls)) != expected:
        return [message]
    pieces: list[Json] = []
    for before, (kind, length) in zip([None, *kinds], order, strict=False):
        if before is None or kind < before or kind == before == _TEXT:
            pieces.append({"role": "assistant", "content": None})
        if kind == _THINKING:
            pieces[-1].setdefault("thinking_blocks", []).append(thinking.pop(0))
        elif kind == _CALL:
            pieces[-1].setdefault("tool_calls", []).append(calls.pop(0))
        else:
            pieces[-1]["content"], text = text[:length] or None, text[length:]
    return pieces
