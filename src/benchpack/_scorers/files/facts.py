"""The `facts` scorer: prose that must state some facts, in any wording."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Annotated, Self, cast

from pydantic import BeforeValidator, Field, JsonValue, model_validator

from benchpack._base import limits
from benchpack._base.dates import FoundDate, find_dates
from benchpack._base.numbers import Number, close
from benchpack._base.patterns import matches
from benchpack._base.prose_numbers import Found, find_numbers
from benchpack._base.text import fold, listed, one_line
from benchpack._base.values import as_number, show_value
from benchpack._scorers.base import PackData, Scorer, Scoring
from benchpack._scorers.deliverables import Unreadable, text_of
from benchpack._scorers.files.grading import conclude, pitfalls_resembled, unreadable_score
from benchpack._scorers.phrases import Phrases, contains
from benchpack._scorers.text import said_in
from benchpack._spec.base import Pattern, RelativePath, Strict, Text, as_list
from benchpack._spec.results import FieldScore, Score
from benchpack._spec.trial import Trial
from benchpack._workspace.sql import SqlError

_MAX_ALTERNATIVES = 100
_USUAL_CHARS = 20_000  # a pattern that is too slow for less is the pack's fault
_Value = int | float | str


class Fact(Strict):
    """A number or date, some phrases, or a pattern."""

    expect: Annotated[
        tuple[_Value, ...], BeforeValidator(as_list, json_schema_input_type=_Value | list[_Value])
    ] = Field((), description="A number or a date (2025-01-31), or several that are all right.")
    expect_sql: Text | None = Field(None, description="Each value that it gives is right.")
    abs: float = Field(0, ge=0, description="A number may be off by this much.")
    rel: float = Field(0, ge=0, description="Or by this share of the expected number.")
    any: Phrases | None = Field(None, description="Phrases, of which `at_least` must be there.")
    at_least: int = Field(1, ge=1)
    pattern: Pattern | None = Field(None, description="Start it with (?i) to ignore case.")

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        given = [each for each in (self.expect, self.expect_sql, self.any, self.pattern) if each]
        if len(given) != 1:
            fix = "Give exactly one of expect, expect_sql, any and pattern."
            raise ValueError(f"a fact must say what to look for\n{fix}")
        if self.at_least > (len(self.any) if self.any else 1):
            raise ValueError("at_least is more than the phrases under any\nLower it.")
        if None in map(_target, self.expect):
            fix = "Write a date as 2025-01-31, and put phrases under any."
            raise ValueError(f"expect takes numbers and dates\n{fix}")
        return self


@dataclass(frozen=True)
class _Prose:
    text: str

    @cached_property
    def dates(self) -> list[FoundDate]:
        return find_dates(fold(self.text.replace("*", "").replace("`", "")))

    @cached_property
    def numbers(self) -> list[Found]:
        """Those outside its dates."""
        masked = list(self.text)
        for day in find_dates(self.text):
            if not self.text[day.start : day.end].isdigit():  # 20250131 may be a count too
                masked[day.start : day.end] = "#" * (day.end - day.start)
        return [each for each in find_numbers("".join(masked)) if each.readings]

    def nearest(self, wanted: Number, task: "_Prose") -> Found | None:
        """The number that was most likely meant for `wanted`."""
        given = {each.value for each in task.numbers}
        own = [each for each in self.numbers if each.value not in given]
        if isinstance(wanted, int):
            own = [each for each in own if isinstance(each.value, int)] or own
        return min(own, key=lambda each: _distance(each.readings[0], wanted), default=None)


class Facts(Scorer):
    """Each fact counts equally. A copy of the whole task states none."""

    version = 2

    file: RelativePath | None = Field(None, description="By default, the final answer.")
    facts: dict[Text, Fact] = Field(min_length=1, description="By the name that evidence shows.")

    @property
    def _source(self) -> str:
        return self.file or "the answer"

    def reads(self) -> Sequence[str]:
        return [self.file] if self.file else []

    async def prepare(self, data: PackData) -> JsonValue:
        prepared: dict[str, JsonValue] = {}
        for name, fact in self.facts.items():
            if fact.expect_sql:
                rows = (await data.query(fact.expect_sql)).rows
                values: list[JsonValue] = [cell for row in rows for cell in row if cell is not None]
                if not 0 < len(values) <= _MAX_ALTERNATIVES or None in map(_target, values):
                    wanted = f"from 1 to {_MAX_ALTERNATIVES} numbers or dates"
                    raise SqlError(
                        f'The fact "{name}" needs {wanted}, not {show_value(values[:5])}.'
                    )
                prepared[name] = values
        return prepared

    async def score(self, trial: Trial, scoring: Scoring) -> Score:
        prepared = cast(dict[str, list[JsonValue]], scoring.prepared or {})
        targets = {
            name: _targets(prepared[name] if fact.expect_sql else fact.expect)
            for name, fact in self.facts.items()
        }
        wanted = {name: _describe(fact, targets[name]) for name, fact in self.facts.items()}
        task = _Prose(scoring.case.task)
        try:
            prose = self._prose(trial, task)
        except Unreadable as error:
            return unreadable_score(error, trial, scoring, self.file, wanted)
        fields = []
        for name, fact in self.facts.items():
            stated, actual = _find(fact, targets[name], prose, task)
            fields.append(FieldScore(name=name, value=stated, expected=wanted[name], actual=actual))
        missed = [field for field in fields if not field.value]

        def shared(text: str) -> list[str]:
            theirs = _Prose(text)
            return [
                field.name
                for field in missed
                if not _find(self.facts[field.name], targets[field.name], theirs, task)[0]
                and _same_guess(targets[field.name], prose, theirs, task)
            ]

        return conclude(
            1 - len(missed) / len(fields),
            [f"{field.name}: expected {field.expected}, found {field.actual}" for field in missed],
            f"{self._source} states {listed(self.facts)}",
            fields,
            pitfalls_resembled(scoring, self.file, shared) if missed else [],
        )

    def _prose(self, trial: Trial, task: _Prose) -> _Prose:
        text = text_of(trial.files, self.file) if self.file else said_in(trial, "answer")
        if len(text) > limits.PROSE_CHARS:
            raise Unreadable(f"{self._source} is longer than {limits.PROSE_CHARS:,} characters")
        return _Prose(text.replace(task.text.strip(), "\n"))


def _target(value: JsonValue) -> Number | date | None:
    if not isinstance(value, str) or value[4:5] != "-":
        return as_number(value)
    try:
        return date.fromisoformat(value[:10])
    except ValueError:
        return None


def _targets(values: Sequence[JsonValue]) -> list[Number | date]:
    return list(dict.fromkeys(each for each in map(_target, values) if each is not None))


def _describe(fact: Fact, targets: list[Number | date]) -> str:
    if fact.any:
        return f"{fact.at_least} of {listed(fact.any)}"
    if fact.pattern:
        return "a mention"
    return " or ".join(
        str(each) if isinstance(each, date) else show_value(each) for each in targets[:4]
    )


def _find(
    fact: Fact, targets: list[Number | date], prose: _Prose, task: _Prose
) -> tuple[bool, str]:
    """Whether the fact is stated, and what the text says of it."""
    if fact.any:
        found = [phrase for phrase in fact.any if contains(prose.text, phrase)]
        return len(found) >= fact.at_least, listed(found) or "none"
    if fact.pattern:
        try:
            found = matches(fact.pattern, prose.text, most=1) if prose.text.strip() else []
        except TimeoutError:
            if len(prose.text) < _USUAL_CHARS:
                raise
            return False, "a text too long to search"
        return bool(found), f'"{one_line(found[0])}"' if found else "none"
    for target in targets:
        if isinstance(target, date):
            if any(each.day == target for each in prose.dates):
                return True, str(target)
            continue
        for number in prose.numbers:
            if any(close(each, target, fact.abs, fact.rel) for each in number.readings):
                return True, number.text
    if isinstance(targets[0], date):
        return False, listed(dict.fromkeys(str(each.day) for each in prose.dates), 4) or "no date"
    nearest = prose.nearest(targets[0], task)
    return False, f"{nearest.text} at the nearest" if nearest else "no number"


def _same_guess(targets: list[Number | date], one: _Prose, other: _Prose, task: _Prose) -> bool:
    if not targets or isinstance(targets[0], date):
        return False
    own, theirs = one.nearest(targets[0], task), other.nearest(targets[0], task)
    return bool(own and theirs and close(own.readings[0], theirs.readings[0]))


def _distance(number: Number, wanted: Number) -> float:
    return abs(number - wanted) / ((abs(number) + abs(wanted)) or 1)
