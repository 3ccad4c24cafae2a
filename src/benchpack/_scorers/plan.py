"""The `plan` scorer: the text lays out distinct work over a period."""

import math
import re
from typing import Self

from pydantic import Field, model_validator

from benchpack._base.text import count
from benchpack._scorers.base import Scoring
from benchpack._scorers.reading import TextScorer
from benchpack._scorers.schedule import Entry, layouts, steps
from benchpack._scorers.verdicts import excerpt, graded
from benchpack._spec.results import Score
from benchpack._spec.trial import Trial

_FILLED_SHARE = 5 / 7  # a working week
_LEAST_STEPS = 3
_AN_EXTRA = re.compile(r"\b(optional|beyond|onwards?|bonus|stretch|if you)\b")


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


def _fits(readings: dict[str, list[Entry]], period: int) -> tuple[bool, str]:
    ends = {way: _end(entries) for way, entries in readings.items()}
    whole_weeks = math.ceil(period / 7) * 7
    if ends["days"] > period or max(ends["weeks"], ends.get("lengths", 0)) > whole_weeks:
        got = f"one that runs to day {max(ends['days'], ends['weeks'], ends.get('lengths', 0))}"
        return False, f"expected a plan for {count(period, 'day')}, got {got}"
    # A list with more items than the period has days is not one item to a day.
    usable = [each for way, each in readings.items() if way != "items" or ends[way] <= period]
    filled = max(_filled(entries, period) for entries in usable)
    needed = math.ceil(period * _FILLED_SHARE)
    evidence = f"expected distinct work on at least {needed} of {period} days, got it on {filled}"
    return filled >= needed, evidence


def _filled(entries: list[Entry], period: int) -> int:
    """The days that have work. One entry for all, or the same work every day, is no plan."""
    inside = [entry for entry in entries if entry.work and min(entry.days) <= period]
    # The last entry also holds whatever follows the plan, so it differs in any case.
    works = {entry.work for entry in (inside[:-1] if len(inside) > 2 else inside)}
    if len(works) < 2 or len({entry.days for entry in inside}) < 2:
        return 0
    return min(len({day for entry in inside for day in entry.days if day <= period}), period)


def _end(entries: list[Entry]) -> int:
    planned = [e for e in entries if e.heads_a_line and not _AN_EXTRA.search(e.work[:40])]
    return max((max(entry.days) for entry in planned), default=0)
