"""Prices and windows, from the table that ships inside litellm, read without importing it."""

import importlib.util
import json
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cache
from operator import itemgetter
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from benchpack._base.errors import bad_input
from benchpack._models.routes import without_route
from benchpack._spec.base import as_list
from benchpack._spec.results import OffPeak, Price

_FIELDS = {
    "input": "input_cost_per_token",
    "output": "output_cost_per_token",
    "cached": "cache_read_input_token_cost",
    "cache_write": "cache_creation_input_token_cost",
}
_LISTED_FIELDS = _FIELDS | {"reasoning": "output_cost_per_reasoning_token"}
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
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
    """A model's entry, or an empty one. Some providers' models are listed without the prefix."""
    table = price_map()
    model = without_route(model)
    provider, _, bare = model.partition("/")
    entry = table.get(model)
    if entry is None and table.get(bare, {}).get("litellm_provider", "").startswith(provider):
        entry = table.get(bare)
    entry = entry or {}
    return {**table.get(entry["alias_of"], {}), **entry} if "alias_of" in entry else entry


def price_of(model: str, now: datetime | None = None) -> Price | None:
    """None for an unlisted model: its cost is unknown, which is not a cost of zero."""
    entry = _with_due_changes(listing(model), now or datetime.now(UTC))
    tiers = _tiers(entry)
    base = tiers.pop(min(tiers))
    if not {"input", "output"} <= base.keys():
        return None
    off_peak = _off_peak(entry["off_peak_pricing"]) if "off_peak_pricing" in entry else None
    return Price.model_validate({**base, "above": tiers, "off_peak": off_peak, "listed": True})


def _with_due_changes(entry: dict[str, Any], now: datetime) -> dict[str, Any]:
    for change in sorted(entry.get("scheduled_pricing", ()), key=itemgetter("effective_at")):
        if datetime.fromisoformat(change["effective_at"]) <= now:
            entry = entry | change
    return entry


def _tiers(entry: dict[str, Any]) -> dict[int, dict[str, float]]:
    """Rates by the prompt size past which they hold, for the whole of a call."""
    base = _rates(entry)
    if ranged := [tier for tier in entry.get("tiered_pricing", ()) if "range" in tier]:
        output = {"output": base["output"]} if "output" in base else {}
        return {int(tier["range"][0]): output | _rates(tier) for tier in ranged}
    provider = entry.get("litellm_provider")
    if provider == "fireworks_ai" and "input" in base:  # its default discount is not in the table
        base.setdefault("cached", base["input"] / 2)
    early = 1 if provider == "xai" else 0  # its higher rates begin at the size itself
    named = filter(None, map(_TIER.fullmatch, entry))
    return {0: base} | {int(t[2]) * 1000 - early: base | _rates(entry, t[1]) for t in named}


def _rates(entry: dict[str, Any], suffix: str = "") -> dict[str, float]:
    found = {name: entry.get(key + suffix) for name, key in _LISTED_FIELDS.items()}
    rates = {name: round(rate * 1e6, 9) for name, rate in found.items() if rate is not None}
    if rates.get("reasoning") == rates.get("output"):
        rates.pop("reasoning", None)  # so that it follows the output's rate into other tiers
    return rates


def _off_peak(block: dict[str, Any]) -> OffPeak:
    hours = [
        {"start": span[:5], "end": span[-5:], "weekdays": list(map(_weekday, days))}
        for window in (block, *block.get("windows", ()))
        for days in [window.get("weekdays", ())]
        for span in as_list(window.get("hours_utc", ()))
    ]
    zone = block.get("weekday_timezone", "UTC")
    return OffPeak.model_validate(
        {"rates": _rates(block), "hours": hours, "weekday_timezone": zone}
    )


def _weekday(day: int | str) -> int:
    return day if isinstance(day, int) else _WEEKDAYS.index(day[:3].lower()) + 1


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
