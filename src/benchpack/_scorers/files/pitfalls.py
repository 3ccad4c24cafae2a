"""Naming the known mistake that a wrong file looks like."""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence

from benchpack._scorers.base import Scoring
from benchpack._scorers.files.reading import Unreadable
from benchpack._scorers.verdicts import graded
from benchpack._spec.results import FieldScore, Score
from benchpack._spec.trial import Trial

_FAULTS_SHOWN = 6


def resembled(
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


def unreadable(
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
