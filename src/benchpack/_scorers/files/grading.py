"""What the json, table and facts scorers share: options, evidence and naming pitfalls."""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from typing import Self

from pydantic import Field, JsonValue, model_validator

from benchpack._base.errors import did_you_mean
from benchpack._base.text import fold_name
from benchpack._base.values import EXACT, Tolerance
from benchpack._scorers.base import Scorer, Scoring, graded
from benchpack._scorers.deliverables import Unreadable
from benchpack._spec.base import Text, Texts
from benchpack._spec.results import FieldScore, Score
from benchpack._spec.trial import Trial
from benchpack._workspace.sql import SqlError

_FAULTS_SHOWN = 6


class Expecting(Scorer):
    """The options of the json and table scorers."""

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
    if unknown := unknown_names(used, columns):
        cause, fix = unknown[0]
        raise SqlError(f"{cause[0].upper()}{cause[1:]}. {fix}")


def pitfalls_resembled(
    scoring: Scoring, file: str | None, shared: Callable[[str], Collection[Hashable]]
) -> list[str]:
    """The pitfalls that explain most. `shared` gives the agent's mistakes that a text has too."""
    explained = {}
    for name, output in scoring.pitfalls.items():
        text = output.files.get(file) if file else output.answer
        try:
            if text and (mistakes := set(shared(text))):
                explained[name] = mistakes
        except Unreadable:
            continue
    return [
        name
        for name, mistakes in explained.items()
        if not any(mistakes < others for others in explained.values())
    ]


def unreadable_score(
    error: Unreadable, trial: Trial, scoring: Scoring, file: str | None, fields: Mapping[str, str]
) -> Score:
    """No credit. `fields` gives each field's expected value."""
    absent = bool(file) and not (trial.files / str(file)).exists()
    idle = [name for name, output in scoring.pitfalls.items() if absent and not output.files]
    zeros = [FieldScore(name=name, value=0, expected=each) for name, each in fields.items()]
    return conclude(0, [str(error)], "", zeros, idle)


def conclude(
    value: float, faults: Sequence[str], praise: str, fields: list[FieldScore], pitfalls: list[str]
) -> Score:
    evidence = "; ".join(faults[:_FAULTS_SHOWN])
    if len(faults) > _FAULTS_SHOWN:
        evidence += f"; and {len(faults) - _FAULTS_SHOWN} more"
    return graded(value, evidence or praise, pitfalls).model_copy(update={"fields": fields})
