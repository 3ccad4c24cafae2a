"""Comparing JSON values by what they mean: 3, 3.0 and "3" are one value."""

import json
import re
from collections.abc import Hashable

from pydantic import JsonValue

from benchpack._base.text import one_line

_TIMESTAMP = re.compile(r"(?<=^\d{4}-\d\d-\d\d)T(?=\d\d:)")


def comparable(value: JsonValue) -> Hashable:
    if isinstance(value, list):
        return tuple(map(comparable, value))
    if isinstance(value, dict):
        return frozenset((key, comparable(item)) for key, item in value.items())
    if isinstance(value, str):
        return _TIMESTAMP.sub(" ", value)
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, float) and not value.is_integer():
        value = float(f"{value:.13g}")  # sums of floats differ in their last digits
    return str(int(value)) if value == int(value) else repr(value)


def has_part(whole: JsonValue, part: JsonValue) -> bool:
    """Whether they are equal, apart from keys that only `whole` has, at any depth."""
    if isinstance(part, dict) and isinstance(whole, dict):
        return all(key in whole and has_part(whole[key], item) for key, item in part.items())
    if isinstance(part, list) and isinstance(whole, list):
        return len(whole) == len(part) and all(map(has_part, whole, part))
    return comparable(whole) == comparable(part)


def shown(value: object, length: int = 100) -> str:
    return one_line(json.dumps(value, ensure_ascii=False), length)
