"""The `plan` scorer: the text lays out distinct work over a period."""

import math
import re
from typing import Self

from pydantic import Field, model_validator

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


def _filled(entries: list[Entry], period: int) -> int:
    """The days that have work. One entry for all, or the same work every day, is no plan."""
    inside = [entry for entry in entries if entry.work and min(entry.days) <= period]
    # The last entry also holds whatever follows the plan, so it differs in any case.
    works = {entry.work for entry in (inside[:-1] if len(inside) > 2 else inside)}
    if len(works) < 2 or len({entry.days for entry in inside}) < 2:
        return 0
    return min(len({day for entry in inside for day in entry.days if day <= period}), period)


def _end(entries: list[Entry], period: int) -> int:
    """The last day that is planned. A passing mention of a later one does not count."""
    planned = [entry for entry in entries if not _AN_EXTRA.search(entry.work[:40])]
    goes_on = len({entry.days for entry in planned if max(entry.days) > period}) > 2
    return max((max(entry.days) for entry in planned if goes_on or entry.heads_a_line), default=0)
