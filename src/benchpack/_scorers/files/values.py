"""Whether an agent's value is the expected one, however it is written."""

import json
import math
from collections.abc import Hashable
from dataclasses import dataclass
from datetime import datetime, time, timedelta

from pydantic import JsonValue

from benchpack._base.numbers import Number, close, parse_number, show_number
from benchpack._base.text import fold, fold_name, one_line, well_formed
from benchpack._scorers.files.dates import parse_date

_NOTHING = frozenset(["", "null", "none", "na", "n/a", "nan", "<na>", "\\n"])
_TYPOGRAPHIC = str.maketrans("‘’“”‐–−", "''\"\"---")
_TRUTH = {"true": 1, "yes": 1, "false": 0, "no": 0}


@dataclass(frozen=True)
class Tolerance:
    abs: float = 0
    rel: float = 0

    def __bool__(self) -> bool:
        return bool(self.abs or self.rel)


EXACT = Tolerance()


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def as_number(value: JsonValue, decimal_comma: bool = False) -> Number | None:
    if isinstance(value, str):
        return parse_number(value, decimal_comma=decimal_comma)
    return value if isinstance(value, int | float) and not isinstance(value, bool) else None


def as_text(value: JsonValue) -> str:
    """The form in which values that are not numbers are compared."""
    text = fold(spelled(value)).translate(_TYPOGRAPHIC)
    if text[:1].isdigit() or text[-1:].isdigit():
        return _as_moment(text) or text
    return text


def spelled(value: JsonValue) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float) and math.isfinite(value):
        return show_number(value)
    return json.dumps(value, ensure_ascii=False)


def show(value: JsonValue) -> str:
    """For evidence: short, and an amount without its long tail of digits."""
    if isinstance(value, float) and abs(value) > 1:
        value = round(value, 4)
    return well_formed(one_line(spelled(value), 80)) or '""'


def same(actual: JsonValue, expected: JsonValue, tolerance: Tolerance = EXACT) -> bool:
    """The expected value's type decides how the two are compared."""
    if isinstance(expected, dict):
        return isinstance(actual, dict) and all(
            (found := key_in(actual, key)) is not None and same(actual[found], value, tolerance)
            for key, value in expected.items()
        )
    if isinstance(expected, list):
        return (
            isinstance(actual, list)
            and len(actual) == len(expected)
            and all(same(*pair, tolerance) for pair in zip(actual, expected, strict=True))
        )
    if isinstance(expected, bool):
        return _as_truth(actual) == expected
    if isinstance(expected, int | float):
        number = as_number(actual)
        return number is not None and close(number, expected, tolerance.abs, tolerance.rel)
    if expected is None:
        return as_text(actual) in _NOTHING
    if actual is None:
        return not expected.strip()
    return actual == expected or as_text(actual) == as_text(expected)


def identity(value: JsonValue, like: JsonValue) -> Hashable:
    """What equal values have in common, in a column of values such as `like`."""
    if isinstance(like, bool):
        number = _as_truth(value)
    else:
        number = as_number(value) if is_number(like) else None
    if isinstance(number, float) and not number.is_integer():
        return float(f"{number:.12g}")
    if number is not None:
        return number
    text = as_text(value)
    return None if text in _NOTHING else text


def key_in(record: dict[str, JsonValue], name: str) -> str | None:
    """The record's own spelling of a key."""
    if name in record:
        return name
    return next((key for key in record if fold_name(key) == fold_name(name)), None)


def _as_truth(value: JsonValue) -> Number | None:
    return _TRUTH.get(as_text(value), as_number(value))


def _as_moment(text: str) -> str | None:
    """Dates and times in one spelling, in UTC. A time of midnight is its date."""
    if len(text) > 40:
        return None
    if text[4:5] != "-" or text[7:8] != "-":
        day = parse_date(text)
        return day.isoformat() if day else None
    try:
        moment = datetime.fromisoformat(text.upper())
        moment = moment.replace(tzinfo=None) - (moment.utcoffset() or timedelta())
    except (ValueError, OverflowError):
        return None
    return moment.date().isoformat() if moment.time() == time() else moment.isoformat()
