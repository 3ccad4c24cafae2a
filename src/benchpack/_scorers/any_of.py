"""The `any_of` scorer: several ways to be right."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

from pydantic import Field, PrivateAttr

from benchpack._base.secrets import describe_exception
from benchpack._scorers.base import Scoring, errored
from benchpack._scorers.foreign import score_with
from benchpack._scorers.parts import Composite, Part
from benchpack._scorers.presets import build_scorer
from benchpack._spec.base import Flaw
from benchpack._spec.case import ScorerEntry
from benchpack._spec.results import DetailedScore, Score
from benchpack._spec.scope import Scope
from benchpack._spec.trial import Trial


class AnyOf(Composite):
    """One of these scorers passes."""

    of: tuple[ScorerEntry, ...] = Field(min_length=1, description="Kinds or presets.")
    _parts: tuple[Part, ...] = PrivateAttr(())

    def assembled(self, scope: Scope) -> tuple[Self, list[Flaw]]:
        parts, flaws = [], []
        for index, entry in enumerate(self.of):
            scorer, wrong = build_scorer(entry, scope)
            flaws += [replace(flaw, path=("of", index, *flaw.path)) for flaw in wrong]
            if scorer:
                parts.append(Part(self._name_of(index), entry.use, scorer))
        whole = self.model_copy()
        whole._parts = tuple(parts)
        return whole, flaws

    def _name_of(self, index: int) -> str:
        entry = self.of[index]
        alike = sum(each.use == entry.use and not each.name for each in self.of[: index + 1])
        return entry.name or (entry.use if alike == 1 else f"{entry.use}-{alike}")

    def members(self) -> Sequence[Part]:
        return self._parts

    async def score(self, trial: Trial, scoring: Scoring) -> Score:
        scored: list[tuple[Part, DetailedScore]] = []
        # A judge is paid only when nothing else passes.
        order = sorted(enumerate(self._parts), key=lambda pair: bool(pair[1].scorer.judged_parts()))
        for index, part in order:
            score = await _score_of(part, trial, self.scoring_of(index, scoring))
            scored.append((part, score))
            if score.verdict == "pass" and not score.unchecked:
                break
        if passed := [pair for pair in scored if pair[1].verdict == "pass"]:
            part, score = passed[-1]
            return score.model_copy(update={"evidence": f"{part.name} (pass): {score.evidence}"})
        return _without_a_pass(scored)


async def _score_of(part: Part, trial: Trial, scoring: Scoring) -> DetailedScore:
    try:
        score = await score_with(part.scorer, trial, scoring)
    except Exception as error:  # another part may still pass
        score = errored(describe_exception(error))
    return DetailedScore.model_validate(vars(score))


def _without_a_pass(scored: Sequence[tuple[Part, DetailedScore]]) -> Score:
    """A part that gave no verdict might have passed, so the whole fails only if all do."""
    evidence = "; ".join(f"{p.name} ({score.verdict}): {score.evidence}" for p, score in scored)
    if any(score.verdict == "error" for _, score in scored):
        return errored(evidence)
    if skipped := [part.name for part, score in scored if score.verdict == "skipped"]:
        return DetailedScore(value=None, verdict="skipped", evidence=evidence, unchecked=skipped)
    best = max((score for _, score in scored), key=lambda score: score.value or 0)
    return DetailedScore(
        value=best.value,
        verdict="fail",
        evidence=f"none passed: {evidence}",
        fields=best.fields,
        pitfalls=sorted({name for _, score in scored for name in score.pitfalls}),
    )
