"""The options that the json and table scorers share."""

from collections.abc import Collection, Sequence
from typing import Self

from pydantic import Field, JsonValue, model_validator

from benchpack._base.errors import did_you_mean
from benchpack._base.text import fold_name
from benchpack._base.values import EXACT, Tolerance
from benchpack._scorers.base import Scorer
from benchpack._spec.base import Text, Texts
from benchpack._workspace.sql import SqlError


class Expecting(Scorer):
    expect: JsonValue = Field(None, description="The expected content, written out.")
    expect_sql: Text | None = Field(None, description="A query over the data that gives it.")
    abs: float = Field(0, ge=0, description="A number may be off by this much.")
    rel: float = Field(0, ge=0, description="Or by this share of the expected number.")
    exact: Texts = Field((), description="Names to which abs and rel do not apply.")

    @model_validator(mode="after")
    def _expects_one_way(self) -> Self:
        if (self.expect is None) == (self.expect_sql is None):
            raise ValueError("needs one source of expected values\nGive expect or expect_sql.")
        return self

    def tolerance(self, *names: str) -> Tolerance:
        exact = set(map(fold_name, self.exact)).intersection(map(fold_name, names))
        return EXACT if exact else Tolerance(self.abs, self.rel)


def unknown_names(used: Sequence[str], known: Collection[str]) -> list[tuple[str, str]]:
    """A cause and a fix for each name that the expected values do not have."""
    folded = set(map(fold_name, known))
    return [
        (f'the expected values have no "{name}"', did_you_mean(name, known, "They have"))
        for name in used
        if fold_name(name) not in folded
    ]


def require_columns(used: Sequence[str], columns: Sequence[str]) -> None:
    if len(set(map(fold_name, columns))) < len(columns):
        raise SqlError("Two columns of the result have one name. Rename one with AS.")
    for cause, fix in unknown_names(used, columns):
        raise SqlError(f"{cause[0].upper()}{cause[1:]}. {fix}")
