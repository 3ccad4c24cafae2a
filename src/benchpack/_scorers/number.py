"""The `number` scorer: a number in the text, compared by value."""

import math
import re
from functools import lru_cache
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, JsonValue, model_validator

from benchpack._base.numbers import (
    Found,
    close,
    find_numbers,
    find_spelled,
    parse_number,
    show_number,
)
from benchpack._base.patterns import matches
from benchpack._base.text import listed, one_line
from benchpack._scorers.base import PackData, Scoring
from benchpack._scorers.reading import TextScorer
from benchpack._scorers.verdicts import excerpt, graded
from benchpack._spec.base import Pattern, Text
from benchpack._spec.results import Score
from benchpack._spec.trial import Trial

# Citations, footnote marks and addresses carry digits that answer nothing.
_ASIDES = re.compile(
    r"(?<!\\)\[(\^?\d{1,2}|[^\W\d][^\[\]\n]{0,80}|\d+[-_][^\W\d][^\[\]\n]{0,80})\]|https?://\S+"
)


def _as_number(value: Any) -> Any:
    number = parse_number(value) if isinstance(value, str) else value
    if isinstance(number, bool) or not isinstance(number, int | float):
        raise ValueError("must be a number\nWrite it without a unit, such as 1250 or 0.5.")
    return number


class Number(TextScorer):
    """The text gives this number."""

    expect: (
        Annotated[int | float, BeforeValidator(_as_number, json_schema_input_type=float | str)]
        | None
    ) = Field(None, description="The right value.")
    expect_sql: Text | None = Field(None, description="A query of the data that gives it.")
    abs: float = Field(0, ge=0, description="The difference allowed.")
    rel: float = Field(0, ge=0, description="The same as a share of the right value: 0.01 is 1%.")
    pick: Literal["last", "first", "any"] = Field("last", description="Which number counts.")
    pattern: Pattern | None = Field(
        None, description="A regex whose first group, or whole match, holds the number."
    )

    @model_validator(mode="after")
    def _has_one_value(self) -> Self:
        if (self.expect is None) == (self.expect_sql is None):
            fix = "Give either expect: NUMBER or expect_sql: QUERY."
            raise ValueError(f'number needs "expect"\n{fix}')
        return self

    async def prepare(self, data: PackData) -> JsonValue:
        if not self.expect_sql:
            return None
        cells = [cell for row in (await data.query(self.expect_sql)).rows for cell in row]
        if len(cells) != 1 or not isinstance(cells[0], int | float) or not math.isfinite(cells[0]):
            raise ValueError(f"expect_sql must give one number, not {one_line(str(cells[:5]))}")
        return cells[0]

    async def score_text(self, text: str, trial: Trial, scoring: Scoring) -> Score:
        expected = scoring.prepared if self.expect is None else self.expect
        assert isinstance(expected, int | float)
        wanted = f"expected {show_number(expected)}"
        wanted += f" ± {self.abs:g}" * bool(self.abs) + f" ± {self.rel * 100:g}%" * bool(self.rel)
        if not (picked := self._picked(text)):
            return graded(0, f"{wanted}, found no number; {self.source} says {excerpt(text)}")
        for found in picked:
            if any(close(each, expected, self.abs, self.rel) for each in found.readings):
                return graded(1, f"{wanted}, got {found.text}")
        which = "" if self.pick == "any" or self.pattern else f" (the {self.pick} number)"
        like = self.pitfalls_like(text, scoring, lambda t: [f.value for f in self._picked(t)])
        return graded(0, f"{wanted}, got {listed(each.text for each in picked)}{which}", like)

    def _picked(self, text: str) -> list[Found]:
        if self.pattern:
            found = [each for part in matches(self.pattern, text) for each in find_numbers(part)]
        else:
            found = _in_prose(text)
        return {"last": found[-1:], "first": found[:1], "any": found}[self.pick]


@lru_cache(maxsize=16)  # `validate` scores one long pasted text in case after case
def _in_prose(text: str) -> list[Found]:
    prose = _ASIDES.sub(" ", text)
    return find_numbers(prose) or find_spelled(prose) or find_numbers(_unwrapped(text))


def _unwrapped(text: str) -> str:
    """What stands in brackets that can be no footnote, as in "[7]" or "Answer: [7]"."""
    return " ".join(re.findall(r"(?:^|[:=]|\bis)[ *]*\[(\d+)\]", text))
