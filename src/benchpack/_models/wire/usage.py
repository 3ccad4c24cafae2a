"""The `usage` of a reply, in chat completions and in the Responses API: tokens and cost.

Nothing here raises. The reply is already paid for, so what cannot be read is only unknown.
"""

import json
from collections.abc import Mapping
from dataclasses import replace

from benchpack._spec.messages import Message, Reply, Usage

_LARGEST = 10**12  # sums of counts must fit the tables' 64 bits
_XAI_TICKS_PER_DOLLAR = 10**10
# Where servers put each count. A dot steps into an object.
_PROMPT = ("prompt_tokens", "input_tokens")
_OUTPUT = ("completion_tokens", "output_tokens")
_CACHED = (
    "prompt_tokens_details.cached_tokens",
    "input_tokens_details.cached_tokens",
    "cache_read_input_tokens",  # gateways to Claude
    "prompt_cache_hit_tokens",  # DeepSeek
    "cached_tokens",  # Kimi
)
_WRITTEN = (
    "cache_creation_input_tokens",
    "prompt_tokens_details.cache_write_tokens",
    "input_tokens_details.cache_write_tokens",
    "prompt_tokens_details.cache_creation_tokens",  # litellm
    "prompt_tokens_details.cache_creation_input_tokens",  # DashScope
)
_REASONING = (
    "completion_tokens_details.reasoning_tokens",
    "output_tokens_details.reasoning_tokens",
    "reasoning_tokens",
)


def with_usage(reply: Reply, wire: object) -> Reply:
    usage, cost, reasoning = usage_from_wire(wire), cost_from_wire(wire), _count(wire, *_REASONING)
    return replace(reply, usage=usage, cost_usd=cost, reasoning_tokens=reasoning or 0)


def billed_in(body: object) -> Reply | None:
    """The usage in the body of a failed try, as an empty reply. None if it claims no use."""
    try:
        body = json.loads(body, strict=False) if isinstance(body, str) else body
    except (ValueError, RecursionError):
        return None
    wire = _at(body, "usage") or _at(body, "error.usage")
    if not wire:
        return None
    billed = with_usage(Reply(Message("assistant"), None), wire)
    some_use = _count(wire, *_OUTPUT, "total_tokens") or billed.cost_usd
    return billed if some_use or _count(wire, *_PROMPT) != 0 else None


def usage_from_wire(wire: object) -> Usage | None:
    """None unless both the prompt and the output were counted."""
    prompt, output = _count(wire, *_PROMPT), _output(wire)
    if not prompt or output is None:
        return None  # no prompt is empty, so a zero means that it was not counted
    cached = min(_count(wire, *_CACHED) or 0, prompt)
    written = min(_count(wire, *_WRITTEN) or 0, prompt - cached)
    return Usage(prompt, cached, written, output)


def cost_from_wire(wire: object) -> float | None:
    """What the provider says that it charged, in US dollars."""
    if (ticks := _amount(wire, "cost_in_usd_ticks")) is not None:
        return ticks / _XAI_TICKS_PER_DOLLAR
    if (total := _amount(wire, "cost.total_cost")) is not None:  # Perplexity
        return total
    cost = _amount(wire, "cost")
    if cost is not None and _at(wire, "is_byok") is True:
        # With the user's own key, OpenRouter's cost is only its fee, and the provider bills too.
        upstream = _amount(wire, "cost_details.upstream_inference_cost")
        return None if upstream is None else cost + upstream
    return cost


def _output(wire: object) -> int | None:
    """Reasoning is billed as output. Some servers count it apart, which only the total shows."""
    output, reasoning = _count(wire, *_OUTPUT), _count(wire, *_REASONING)
    total, prompt = _count(wire, "total_tokens"), _count(wire, *_PROMPT)
    beyond_prompt = total - prompt if total and prompt and total >= prompt else None
    if output is None:
        return beyond_prompt
    if reasoning is None:  # Gemini's compatible API has its thinking in the total alone
        has_cache = _count(wire, "cache_read_input_tokens", "cache_creation_input_tokens")
        return output if has_cache else max(output, beyond_prompt or 0)
    apart = beyond_prompt == output + reasoning if beyond_prompt else reasoning > output
    return output + reasoning if apart else output


def _count(wire: object, *paths: str) -> int | None:
    """The largest, as a server may fill one name and leave another at zero."""
    amounts = [amount for path in paths if (amount := _amount(wire, path)) is not None]
    return round(max(amounts)) if amounts else None


def _amount(wire: object, path: str) -> float | None:
    value = _at(wire, path)
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    try:
        amount = float(value)
    except (ValueError, OverflowError):
        return None
    return amount if 0 <= amount <= _LARGEST else None


def _at(wire: object, path: str) -> object:
    for key in path.split("."):
        wire = wire.get(key) if isinstance(wire, Mapping) else None
    return wire
