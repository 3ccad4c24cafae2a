"""Dates as people write them, in English."""

import calendar
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cache

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NAME = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_PARTS = {
    "YEAR": r"(?P<year>\d{4})",
    "MONTH": rf"(?P<month>{_NAME})\.?",
    "DAY": r"(?P<day>\d\d?)(?:st|nd|rd|th)?",
    "UNTIL": r"\ ?(?:-+|[–—→]|->|to|through|thru|until|and)\ ?",
    "OTHER": rf"(?:\d\d?(?:st|nd|rd|th)?\ (?:of\ )?)?{_NAME}\.?(?:\ \d\d?(?:st|nd|rd|th)?)?",
}
_DAYS = (
    r"YEAR(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)DAY",
    r"YEAR(?P<month>\d\d)(?P<day>\d\d)",
    r"YEAR[-\ ]MONTH[-\ ]DAY",
    r"DAY(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)YEAR",
    r"(?P<month>\d\d?)(?P<mark>[-/])DAY(?P=mark)YEAR",
    # In "January 1 to September 30, 2025", the year serves both ends.
    r"MONTH\ DAY(?=(?:UNTIL(?:OTHER|\d\d?))?,?\ YEAR(?!\d))",
    r"DAY(?:\.?\ (?:of\ )?|[-/])MONTH(?=(?:UNTIL OTHER)?(?:,?\ |[-/])YEAR(?!\d))",
)
_MONTH_SPANS = (
    rf"MONTH(?:,?\ YEAR)?UNTIL(?P<last_month>{_NAME})\.?,?\ (?P<last_year>\d{{4}})",
    r"YEAR-(?P<month>\d\d)UNTIL(?P<last_year>\d{4})-(?P<last_month>\d\d)(?!-\d)",
)


@dataclass(frozen=True)
class FoundDate:
    day: date
    start: int
    end: int


def find_dates(text: str) -> list[FoundDate]:
    """The dates in a text. 1/2/2025 gives both readings, a span of months its two ends."""
    found = list(_days(text))
    for form in _MONTH_SPANS:
        for match in _compiled(form).finditer(text):
            year, month = int(match["last_year"]), _month(match["last_month"])
            with suppress(ValueError):
                first = date(int(match["year"] or year), _month(match["month"]), 1)
                last = date(year, month, calendar.monthrange(year, month)[1])
                found += [FoundDate(first, *match.span()), FoundDate(last, *match.span())]
    return sorted(found, key=lambda each: each.start)


def parse_date(text: str) -> date | None:
    """The date of a text that is one unambiguous date and no more."""
    if text.isdigit() or not re.search(r"\d{4}", text):
        return None
    days = {each.day for each in _days(text) if (each.start, each.end) == (0, len(text))}
    return days.pop() if len(days) == 1 else None


def _days(text: str) -> Iterator[FoundDate]:
    for form in _DAYS:
        for match in _compiled(form).finditer(text):
            with suppress(ValueError):
                day = date(int(match["year"]), _month(match["month"]), int(match["day"]))
                yield FoundDate(day, match.start(), max(match.end(), match.end("year")))


def _month(text: str) -> int:
    return int(text) if text.isdecimal() else _MONTHS.index(text[:3].lower()) + 1


@cache
def _compiled(form: str) -> re.Pattern[str]:
    pattern = re.sub("|".join(_PARTS), lambda part: _PARTS[part[0]], form)
    return re.compile(rf"(?<!\w){pattern}(?!\d)", re.VERBOSE | re.IGNORECASE | re.ASCII)
