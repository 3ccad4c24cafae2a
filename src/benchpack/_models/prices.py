"""Prices and windows, from the table that ships inside litellm, read without importing it."""

import importlib.util
import json
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from benchpack._base.errors import bad_input
from benchpack._spec.results import Price

_FIELDS = {
    "input": "input_cost_per_token",
    "output": "output_cost_per_token",
    "cached": "cache_read_input_token_cost",
    "cache_write": "cache_creation_input_token_cost",
}
_TIER = re.compile(r"input_cost_per_token(_above_(\d+)k_tokens)")
PRICE_FORM = "MODEL=INPUT,OUTPUT[,CACHED[,CACHE_WRITE]]"
DEFAULT_WINDOW = 128_000  # assumed for a model that is not listed


@cache
def price_map() -> dict[str, dict[str, Any]]:
    spec = importlib.util.find_spec("litellm")
    if not spec or not spec.origin:
        return {}
    path = Path(spec.origin).with_name("model_prices_and_context_window_backup.json")
    table: dict[str, dict[str, Any]] = json.loads(path.read_bytes())
    table.pop("sample_spec", None)
    return table


@cache
def listing(model: str) -> dict[str, Any]:
    """A model's entry, or an empty one. `openai/gpt-5` is listed as `gpt-5`."""
    table = price_map()
    provider, _, bare = model.partition("/")
    entry = table.get(model)
    if entry is None and table.get(bare, {}).get("litellm_provider", "").startswith(provider):
        entry = table.get(bare)
    entry = entry or {}
    return {**table.get(entry["alias_of"], {}), **entry} if "alias_of" in entry else entry


def price_of(model: str) -> Price | None:
    """None for an unlisted model: its cost is unknown, which is not a cost of zero."""
    entry = listing(model)
    base = _rates(entry, "")
    if not {"input", "output"} <= base.keys():
        return None
    tiers = filter(None, map(_TIER.fullmatch, entry))
    above = {int(tier[2]) * 1000: base | _rates(entry, tier[1]) for tier in tiers}
    return Price.model_validate({**base, "above": above})


def _rates(entry: dict[str, Any], suffix: str) -> dict[str, float]:
    found = {name: entry.get(key + suffix) for name, key in _FIELDS.items()}
    return {name: round(rate * 1e6, 9) for name, rate in found.items() if rate is not None}


def window_of(model: str) -> int | None:
    """The most prompt tokens that a model takes."""
    window = listing(model).get("max_input_tokens")
    return int(window) if window else None


def parse_prices(given: Iterable[str]) -> dict[str, Price]:
    prices = {}
    for text in given:
        model, _, amounts = text.rpartition("=")
        try:
            rates = dict(zip(_FIELDS, amounts.replace("$", "").split(","), strict=False))
            if not model or amounts.count(",") >= len(_FIELDS):
                raise ValueError
            prices[model.strip()] = Price.model_validate(rates)
        except (ValueError, ValidationError):
            fix = f"Write {PRICE_FORM} in US dollars per million tokens, such as my-model=2,10,0.2."
            raise bad_input("--price", f'"{text}" is not a price', fix) from None
    return prices
