"""The `usage` of a reply, in chat completions and in the Responses API: tokens and cost.

Nothing here raises. The reply is already paid for, so what cannot be read is only unknown.
"""

import json
from collections.abc import Mapping
from dataclasses import replace

from benchpack._spec.messages import Message, Reply, Usage

_Amounts = Mapping[str, float]  # by dotted path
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
    amounts = _amounts_in(wire)
    own_key = isinstance(wire, Mapping) and wire.get("is_byok") is True
    reasoning = _count(amounts, *_REASONING) or 0
    cost = _cost(amounts, own_key)
    return replace(reply, usage=_usage(amounts), cost_usd=cost, reasoning_tokens=reasoning)


def billed_in(body: object) -> Reply | None:
    """The usage in the body of a failed try, as an empty reply. None if it claims no use."""
    try:
        body = json.loads(body, strict=False) if isinstance(body, str) else body
    except (ValueError, RecursionError):
        return None
    wire = _part(body, "usage") or _part(_part(body, "error"), "usage")
    if not wire:
        return None
    billed, amounts = with_usage(Reply(Message("assistant"), None), wire), _amounts_in(wire)
    some_use = _count(amounts, *_OUTPUT, "total_tokens") or billed.cost_usd
    return billed if some_use or _count(amounts, *_PROMPT) != 0 else None


def _usage(amounts: _Amounts) -> Usage | None:
    """None unless both the prompt and the output were counted."""
    prompt, output = _count(amounts, *_PROMPT), _output(amounts)
    if not prompt or output is None:
        return None  # no prompt is empty, so a zero means that it was not counted
    cached = min(_count(amounts, *_CACHED) or 0, prompt)
    written = min(_count(amounts, *_WRITTEN) or 0, prompt - cached)
    return Usage(prompt, cached, written, output)


def _cost(amounts: _Amounts, own_key: bool) -> float | None:
    """What the provider says that it charged, in US dollars."""
    if (ticks := amounts.get("cost_in_usd_ticks")) is not None:
        return ticks / _XAI_TICKS_PER_DOLLAR
    if (total := amounts.get("cost.total_cost")) is not None:  # Perplexity
        return total
    cost = amounts.get("cost")
    if cost is not None and own_key:
        # With the user's own key, OpenRouter's cost is only its fee, and the provider bills too.
        upstream = amounts.get("cost_details.upstream_inference_cost")
        return None if upstream is None else cost + upstream
    return cost


def _output(amounts: _Amounts) -> int | None:
    """Reasoning is billed as output. Some servers count it apart, which only the total shows."""
    output, reasoning = _count(amounts, *_OUTPUT), _count(amounts, *_REASONING)
    total, prompt = _count(amounts, "total_tokens"), _count(amounts, *_PROMPT)
    beyond_prompt = total - prompt if total and prompt and total >= prompt else None
    if output is None:
        return beyond_prompt
    if reasoning is None:  # Gemini's compatible API has its thinking in the total alone
        has_cache = _count(amounts, "cache_read_input_tokens", "cache_creation_input_tokens")
        return output if has_cache else max(output, beyond_prompt or 0)
    apart = beyond_prompt == output + reasoning if beyond_prompt else reasoning > output
    return output + reasoning if apart else output


def _count(amounts: _Amounts, *paths: str) -> int | None:
    """The largest, as a server may fill one name and leave another at zero."""
    found = [amounts[path] for path in paths if path in amounts]
    return round(max(found)) if found else None


def _amounts_in(wire: object) -> _Amounts:
    """Every number that can be read, in the usage or in an object of it."""
    if not isinstance(wire, Mapping):
        return {}
    values = dict(wire)
    for name, part in wire.items():
        if isinstance(part, dict):
            values |= {f"{name}.{key}": value for key, value in part.items()}
    return {path: each for path, value in values.items() if (each := _amount(value)) is not None}


def _amount(value: object) -> float | None:
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    try:
        amount = float(value)
    except (ValueError, OverflowError):
        return None
    return amount if 0 <= amount <= _LARGEST else None


def _part(whole: object, key: str) -> object:
    return whole.get(key) if isinstance(whole, Mapping) else None
