"""What the scorers that are made of other scorers share: presets and `any_of`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pydantic import JsonValue

from benchpack._scorers.base import PackData, Scorer, Scoring
from benchpack._spec.results import Score
from benchpack._spec.trial import Trial


@dataclass(frozen=True)
class Part:
    name: str
    kind: str
    scorer: Scorer
    weight: float = 1


class Composite(Scorer):
    """Prepares, reads and runs whatever its parts do. A subclass combines their verdicts."""

    def members(self) -> Sequence[Part]:
        raise NotImplementedError

    def scoring_of(self, index: int, scoring: Scoring) -> Scoring:
        """With that part's own prepared value."""
        prepared = scoring.prepared if isinstance(scoring.prepared, list) else []
        return replace(scoring, prepared=prepared[index] if index < len(prepared) else None)

    async def score_parts(self, trial: Trial, scoring: Scoring) -> list[tuple[Part, Score]]:
        return [
            (part, await part.scorer.score(trial, self.scoring_of(index, scoring)))
            for index, part in enumerate(self.members())
        ]

    async def prepare(self, data: PackData) -> JsonValue:
        return [await part.scorer.prepare(data) for part in self.members()]

    def needs_judge(self) -> bool:
        return all(part.scorer.needs_judge() for part in self.members())

    def judged_parts(self) -> Sequence[Scorer]:
        return [judged for part in self.members() for judged in part.scorer.judged_parts()]

    def judge_models(self) -> Sequence[str]:
        return [model for part in self.members() for model in part.scorer.judge_models()]

    def reads(self) -> Sequence[str]:
        return [path for part in self.members() for path in part.scorer.reads()]

    def code(self) -> Sequence[str]:
        return [target for part in self.members() for target in part.scorer.code()]

    def versions(self, kind: str) -> dict[str, int]:
        versions = {kind: self.own_version()}
        for part in self.members():
            versions |= part.scorer.versions(part.kind)
        return versions

    def own_version(self) -> int:
        return self.version


def leaves(scorer: Scorer) -> list[Scorer]:
    """The scorers within it that have no parts, or itself."""
    if not isinstance(scorer, Composite):
        return [scorer]
    return [leaf for part in scorer.members() for leaf in leaves(part.scorer)]
