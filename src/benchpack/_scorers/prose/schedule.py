"""The `plan` scorer: the text lays out distinct work over a period.

It reads which days each entry fills from labels such as "Day 3", weekdays and dates.
"""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from itertools import islice
from typing import Self

from pydantic import Field, model_validator

from benchpack._base.number_words import NUMBER_WORDS
from benchpack._scorers.base import Scoring, excerpt, graded
from benchpack._scorers.phrases import plain
from benchpack._scorers.text import TextScorer
from benchpack._spec.results import Score
from benchpack._spec.trial import Trial

_MOST_ENTRIES = 1000
_COUNTS = "|".join(NUMBER_WORDS)
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_VALUES = {"a": 1, **NUMBER_WORDS} | {
    word: number
    for words in (_ORDINALS.split(), "一二三四五六七八九十")
    for number, word in enumerate(words, 1)
}
_WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]

_N = rf"(?:\d{{1,3}}(?!\d)|(?:{_COUNTS})\b)"
_NTH = rf"(?:\d{{1,3}}(?:st|nd|rd|th)|{_ORDINALS.replace(' ', '|')})"
_HAN = r"(?:\d{1,3}|[一二三四五六七八九十])"
_THROUGH = r"(?:-|—|~|\bto\b|\bthrough\b|\bthru\b|到|至)"
_JOIN = rf" ?(?:{_THROUGH}|,? ?\band\b|[,&+/、和]) ?"
_NOT_AN_AMOUNT = (
    r"(?![.:]\d| ?(?:h|hr|hour|min|minute)s?\b"
    r"| (?:lesson|chapter|exercise|page|problem|question|session|task|lab|video)s\b)"
)
_WEEKDAY = (
    r"(?:\b(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b"
    r"|(?:周|星期)[一二三四五六日天])"
)
_MONTH = rf"(?:{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b"
_DAY_OF_MONTH = r"\d\d?(?:st|nd|rd|th)?\b"

_FILLED_SHARE = 5 / 7  # a working week
_LEAST_STEPS = 3
_AN_EXTRA = re.compile(r"\b(optional|beyond|onwards?|bonus|stretch|if you)\b")


def _numbered(unit: str, han: str) -> str:
    more = rf"(?:{_JOIN}(?:{unit} ?)?{_N}{_NOT_AN_AMOUNT}){{0,6}}"
    return (
        rf"(?<![a-z])(?<!\ba )(?<!per )(?<!one.)(?:{unit}) ?[#-]?{_N}{more}"
        rf"|\b{_NTH}(?:{_JOIN}{_NTH}){{0,6}} {unit}\b"
        rf"|第 ?{_HAN}(?:{_JOIN}第?{_HAN}){{0,6}} ?[{han}]|\d{{1,3}}(?:日目|일차)"
    )


_DAYS = re.compile(_numbered(r"(?:days?|d(?=\d)|tag|jours?|d[ií]as?|giorno|dag|день)", "天日"))
_WEEKS = re.compile(_numbered(r"(?:weeks?|wk|w(?=\d)|woche|semaines?|semanas?|неделя)", "周週"))
_PARTS_OF_A_WEEK = {
    r"\bweekend\b|周末": {6, 7},
    r"\bweekdays\b": {1, 2, 3, 4, 5},
    r"\b(?:early in|start of|beginning of) the week\b": {1, 2},
    r"\bmid-?week\b|\bmiddle of the week\b": {3, 4},
    r"\b(?:later? in|end of) the week\b": {5, 6, 7},
}
_NAMED_DAYS = re.compile(rf"{_WEEKDAY}(?:{_JOIN}{_WEEKDAY}){{0,6}}|" + "|".join(_PARTS_OF_A_WEEK))
_DATES = re.compile(
    rf"\b\d{{4}}-\d\d-\d\d\b|\b{_MONTH}\.? {_DAY_OF_MONTH}(?:-\d\d?\b)?"
    rf"|\b(?:\d\d?-)?{_DAY_OF_MONTH} {_MONTH}"
)
_DURATIONS = re.compile(rf"\b(\d{{1,3}}|a|{_COUNTS}) (?:more |full )?(day|week)s?\b")
_LAST_DAY = re.compile(r"\b(?:last|final) day\b")
_ITEM = re.compile(r"(?:#+ )?(?:step |phase |stage |part )?(?:\d{1,3}[.):、]|[-*•+] )|#+ |\|")
_NUMBERED_ITEM = re.compile(
    r"^(?:#+ |\| ?)?(?:step |session )?(\d{1,3}) ?[.):、|](?!\d)", re.MULTILINE
)
_TABLE_RULE = re.compile(r"\|?(?: ?:?-+:? ?\|)+(?: ?:?-+:?)?")
_SEQUENCE = re.compile(
    r"\b(?:first|start|begin|second|third|then|next|after that|finally|lastly)\b"
)


@dataclass(frozen=True)
class PlanEntry:
    days: frozenset[int]
    work: str
    heads_a_line: bool = False


def layouts(text: str, period: int) -> dict[str, list[PlanEntry]]:
    """The plan's entries under each way of reading it."""
    text = _with_tables_as_lines(text)
    days = _entries(text, _DAYS, _numbers)
    named = _entries(text, _NAMED_DAYS, _weekdays)
    found = {
        "days": days + _entries(text, _LAST_DAY, lambda _: {period}),
        "weekdays": named,
        "mixed": days + named,
        "weeks": _entries(text, _WEEKS, lambda label: _days_of_weeks(_numbers(label))),
        "dates": _dated(text),
    }
    if all(len({entry.days for entry in entries}) < 3 for entries in found.values()):
        found["lengths"] = _timed(text, period)
        found["items"] = _entries(text, _NUMBERED_ITEM, _numbers)
    return found


def steps(text: str) -> set[str]:
    """The distinct steps of a plan with no period: list items, or clauses in sequence."""
    lines = [plain(line) for line in text.splitlines()]
    items = {_words(line[item.end() :]) for line in lines if (item := _ITEM.match(line))}
    clauses = set(map(_words, _SEQUENCE.split(" ".join(lines))[1:]))
    labelled = ({entry.work for entry in layout} for layout in layouts(text, 366).values())
    return max((found - {""} for found in (items, clauses, *labelled)), key=len)


def _with_tables_as_lines(text: str) -> str:
    """A table's rows get the unit from its header; days across the top become lines."""
    lines = [plain(line) for line in text.splitlines() if line.strip()]
    header: list[str] = []
    out: list[str] = []
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        cells = [cell.strip() for cell in line.strip("|").split("|")]
        if "|" not in line:
            header = []
            out.append(line)
        elif _TABLE_RULE.fullmatch(following):
            header = cells
        elif not _TABLE_RULE.fullmatch(line):
            out += _row_as_lines(header, cells)
    return "\n".join(out)


def _row_as_lines(header: list[str], cells: list[str]) -> list[str]:
    pairs = list(zip(header + [""] * len(cells), cells, strict=False))
    labels = [top for top in header if any(p.match(top) for p in (_DAYS, _WEEKS, _NAMED_DAYS))]
    if len(labels) > 1:
        return [f"{top}: {cell}" for top, cell in pairs]
    for top, cell in pairs:
        if (unit := re.match(r"day|week", top)) and cell[:1].isdecimal():
            return [" | ".join([f"{unit[0]} {cell}", *(other for other in cells if other != cell)])]
    return [" | ".join(cells)]


def _entries(
    text: str, labels: re.Pattern[str], days_of: Callable[[str], set[int]]
) -> list[PlanEntry]:
    """Each label with the words up to the next, or else those before it on its line."""
    found = list(islice(labels.finditer(text), _MOST_ENTRIES))
    entries = []
    for index, match in enumerate(found):
        floor = found[index - 1].end() if index else 0
        until = found[index + 1].start() if index + 1 < len(found) else len(text)
        _, new_line, before = text[floor : match.start()].rpartition("\n")
        after = text[match.end() : until]
        starts_line = bool(new_line or not index)
        heads = starts_line and not _words(before)
        trails = starts_line and not heads and not _words(after.partition("\n")[0])
        if days := days_of(match[0]):
            entries.append(PlanEntry(frozenset(days), _words(before if trails else after), heads))
    return entries


def _words(text: str) -> str:
    """Its words and numbers, without weekdays or list numbering; blank if it has no word."""
    text = _NUMBERED_ITEM.sub("", _NAMED_DAYS.sub("", text[:2000]))
    return " ".join(re.findall(r"[^\W_]+", text)) if re.search(r"[^\W\d_]{2}", text) else ""


def _spread(label: str, token: str, value: Callable[[str], int | None]) -> Iterator[int]:
    """The numbers in a label, with its ranges filled in."""
    last, in_range = None, False
    for part in re.findall(f"{_THROUGH}|{token}", label):
        if re.fullmatch(_THROUGH, part):
            in_range = True
        elif (number := value(part)) is not None:
            if in_range and last is not None:
                yield from range(last, number)
            yield number
            last, in_range = number, False


def _numbers(label: str) -> set[int]:
    return set(_spread(label, r"\d+|[a-z]+|\w", _number))


def _number(word: str) -> int | None:
    return int(word) if word.isdecimal() else _VALUES.get(word)


def _weekdays(label: str) -> set[int]:
    def number(name: str) -> int:
        return _WEEKDAYS.index(name[:3]) + 1 if name.isascii() else _VALUES.get(name[-1], 7)

    parts = (days for pattern, days in _PARTS_OF_A_WEEK.items() if re.fullmatch(pattern, label))
    return next(parts, None) or set(_spread(label, _WEEKDAY, number))


def _days_of_weeks(weeks: set[int]) -> set[int]:
    return {day for week in weeks if week for day in range(7 * week - 6, 7 * week + 1)}


def _dated(text: str) -> list[PlanEntry]:
    """Dates count from the one that follows the longest gap in the year."""
    entries = _entries(text, _DATES, _days_of_year)
    days = sorted({day for entry in entries for day in entry.days})
    gaps = {day: (day - days[index - 1]) % 365 for index, day in enumerate(days)}
    first = max(gaps, key=gaps.__getitem__, default=0)
    return [
        PlanEntry(frozenset((day - first) % 365 + 1 for day in e.days), e.work) for e in entries
    ]


def _days_of_year(label: str) -> set[int]:
    numbers = [int(digits) for digits in re.findall(r"\d+", label)]
    if name := re.search(_MONTH, label):
        month, days = _MONTHS.index(name[0][:3]) + 1, range(numbers[0], numbers[-1] + 1)
    else:
        month, days = numbers[1], range(numbers[2], numbers[2] + 1)
    with suppress(ValueError):
        return {date(2001, month, 1).timetuple().tm_yday + day - 1 for day in days}
    return set()


def _timed(text: str, period: int) -> list[PlanEntry]:
    """Entries that give a length ("two days on ...") follow one another."""
    entries, used = [], 0
    for clause in re.split(r"[\n.;,]|\bthen\b|\band(?= (?:the \w+ )?\w+ (?:day|week))", text):
        if match := _DURATIONS.search(clause):
            length = (_number(match[1]) or 0) * (7 if match[2] == "week" else 1)
            per_day = re.search(r"(hours?|minutes?|min|h) $", clause[: match.start()])
            if 0 < length < period and not per_day and used <= 2 * period:
                work = _words(clause.replace(match[0], ""))
                entries.append(PlanEntry(frozenset(range(used + 1, used + length + 1)), work, True))
                used += length
    return entries


class Plan(TextScorer):
    """The text fills most of the period and stays within it. With no period, it has steps."""

    days: int | None = Field(None, ge=2, le=366, description="The period in days.")
    weeks: int | None = Field(None, ge=1, le=52, description="The period in weeks.")

    @model_validator(mode="after")
    def _has_one_period(self) -> Self:
        if self.days and self.weeks:
            raise ValueError("a plan's period is in days or in weeks, not both\nRemove one.")
        return self

    async def score_text(self, text: str, trial: Trial, scoring: Scoring) -> Score:
        if period := self.days or 7 * (self.weeks or 0):
            passed, evidence = _fits(layouts(text, period), period)
        else:
            found = len(steps(text))
            passed = found >= _LEAST_STEPS
            evidence = f"expected at least {_LEAST_STEPS} distinct steps, got {found}"
        if passed:
            return graded(1, evidence)
        evidence += f"; {self.source} says {excerpt(text)}"
        return graded(0, evidence, self.pitfalls_like(text, scoring))


def _fits(readings: dict[str, list[PlanEntry]], period: int) -> tuple[bool, str]:
    ends = {way: _end(entries, period) for way, entries in readings.items()}
    whole_weeks = math.ceil(period / 7) * 7
    for way, last in ("days", period), ("weeks", whole_weeks):
        if ends[way] > last:
            return False, f"expected a plan for {period} days, got one that runs to day {ends[way]}"
    # Dates, lengths or list items that outrun the period may be about something else.
    usable = [each for way, each in readings.items() if ends[way] <= whole_weeks]
    filled = max(_filled(entries, period) for entries in usable)
    needed = math.ceil(period * _FILLED_SHARE)
    evidence = f"expected distinct work on at least {needed} of {period} days, got it on {filled}"
    return filled >= needed, evidence


def _filled(entries: list[PlanEntry], period: int) -> int:
    """The days that have work. One entry for all, or the same work every day, is no plan."""
    inside = [entry for entry in entries if entry.work and min(entry.days) <= period]
    # The last entry also holds whatever follows the plan, so it differs in any case.
    works = {entry.work for entry in (inside[:-1] if len(inside) > 2 else inside)}
    if len(works) < 2 or len({entry.days for entry in inside}) < 2:
        return 0
    return min(len({day for entry in inside for day in entry.days if day <= period}), period)


def _end(entries: list[PlanEntry], period: int) -> int:
    """The last day that is planned. A passing mention of a later one does not count."""
    planned = [entry for entry in entries if not _AN_EXTRA.search(entry.work[:40])]
    goes_on = len({entry.days for entry in planned if max(entry.days) > period}) > 2
    return max((max(entry.days) for entry in planned if goes_on or entry.heads_a_line), default=0)
