"""Whether a value is the expected one.

How much may differ depends on who wrote the value:

- `same_value` is for what an agent wrote for people. "$1,250" is 1250, and case does not count.
- `same_data` is for tool arguments and database rows. 3, 3.0 and "3" are one value.
- `same_argument` is for consent, which covers what the user agreed to and nothing like it.
"""

import json
import math
import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from functools import partial

from pydantic import JsonValue

from benchpack._base.dates import parse_date
from benchpack._base.numbers import Number, close, parse_number, show_number
from benchpack._base.text import fold, fold_name, one_line, well_formed

_NOTHING = frozenset(["", "null", "none", "na", "n/a", "nan", "<na>", "\\n"])
_TYPOGRAPHIC = str.maketrans("‘’“”‐–−", "''\"\"---")
_TRUTH = {"true": 1, "yes": 1, "false": 0, "no": 0}
_T_IN_TIMESTAMP = re.compile(r"(?<=^\d{4}-\d\d-\d\d)T(?=\d\d:)")


@dataclass(frozen=True)
class Tolerance:
    abs: float = 0
    rel: float = 0

    def __bool__(self) -> bool:
        return bool(self.abs or self.rel)


EXACT = Tolerance()


def same_value(actual: JsonValue, expected: JsonValue, tolerance: Tolerance = EXACT) -> bool:
    """However it is written, and apart from keys that only `actual` has."""
    return _fits(actual, expected, find_key, partial(_reads_as, tolerance))


def same_data(actual: JsonValue, expected: JsonValue) -> bool:
    """Apart from how numbers and timestamps are typed, and keys that only `actual` has."""
    return _fits(actual, expected, _exact_key, lambda a, b: data_key(a) == data_key(b))


def same_argument(given: object, granted: object) -> bool:
    """Equal, or equal as text: 7 is "7". A nested object may have no other keys."""
    return given == granted or str(given) == str(granted)


def _fits(
    actual: JsonValue,
    expected: JsonValue,
    find: Callable[[dict[str, JsonValue], str], str | None],
    same_scalar: Callable[[JsonValue, JsonValue], bool],
) -> bool:
    """An object must have the expected keys, and a list the expected items in their order."""
    if isinstance(expected, dict):
        return isinstance(actual, dict) and all(
            (key := find(actual, name)) is not None and _fits(actual[key], item, find, same_scalar)
            for name, item in expected.items()
        )
    if isinstance(expected, list):
        return (
            isinstance(actual, list)
            and len(actual) == len(expected)
            and all(_fits(a, b, find, same_scalar) for a, b in zip(actual, expected, strict=True))
        )
    return same_scalar(actual, expected)


def _reads_as(tolerance: Tolerance, actual: JsonValue, expected: JsonValue) -> bool:
    """The expected value's type decides how the two are compared."""
    if isinstance(expected, bool):
        return _as_truth(actual) == expected
    if isinstance(expected, int | float):
        number = as_number(actual)
        return number is not None and close(number, expected, tolerance.abs, tolerance.rel)
    if expected is None:
        return _as_text(actual) in _NOTHING
    if actual is None:
        return not str(expected).strip()
    return actual == expected or _as_text(actual) == _as_text(expected)


def data_key(value: JsonValue) -> Hashable:
    """What values that are the same data have in common, for counting and grouping them."""
    if isinstance(value, list):
        return tuple(map(data_key, value))
    if isinstance(value, dict):
        return frozenset((key, data_key(item)) for key, item in value.items())
    if isinstance(value, str):
        return _T_IN_TIMESTAMP.sub(" ", value)
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, float) and not value.is_integer():
        value = float(f"{value:.13g}")  # sums of floats differ in their last digits
    return str(int(value)) if value == int(value) else repr(value)


def value_key(value: JsonValue, like: JsonValue) -> Hashable:
    """As `data_key`, by the rules of `same_value`, in a column of values such as `like`."""
    if isinstance(like, bool):
        number = _as_truth(value)
    else:
        number = as_number(value) if is_number(like) else None
    if isinstance(number, float) and not number.is_integer():
        return float(f"{number:.12g}")
    if number is not None:
        return number
    text = _as_text(value)
    return None if text in _NOTHING else text


def find_key(record: dict[str, JsonValue], name: str) -> str | None:
    """The record's own spelling of a key."""
    if name in record:
        return name
    return next((key for key in record if fold_name(key) == fold_name(name)), None)


def _exact_key(record: dict[str, JsonValue], name: str) -> str | None:
    return name if name in record else None


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def as_number(value: JsonValue, decimal_comma: bool = False) -> Number | None:
    if isinstance(value, str):
        return parse_number(value, decimal_comma=decimal_comma)
    return value if isinstance(value, int | float) and not isinstance(value, bool) else None


def show_value(value: JsonValue) -> str:
    """For evidence: short, and an amount without its long tail of digits."""
    if isinstance(value, float) and abs(value) > 1:
        value = round(value, 4)
    return well_formed(one_line(_spelled(value), 80)) or '""'


def show_json(value: object, length: int = 100) -> str:
    """For evidence in which a value's type matters."""
    return one_line(json.dumps(value, ensure_ascii=False), length)


def _spelled(value: JsonValue) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float) and math.isfinite(value):
        return show_number(value)
    return json.dumps(value, ensure_ascii=False)


def _as_text(value: JsonValue) -> str:
    """The form in which values that are not numbers are compared."""
    text = fold(_spelled(value)).translate(_TYPOGRAPHIC)
    if text[:1].isdigit() or text[-1:].isdigit():
        return _as_moment(text) or text
    return text


def _as_truth(value: JsonValue) -> Number | None:
    return _TRUTH.get(_as_text(value), as_number(value))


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
