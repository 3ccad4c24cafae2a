"""The scorer that a preset becomes: weighted parts, all of which must pass."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pydantic import InstanceOf, JsonValue

from benchpack._scorers.base import PackData, Scorer, Scoring
from benchpack._spec.results import Score, Verdict
from benchpack._spec.trial import Trial

_SHOWN_FIRST: list[Verdict] = ["error", "fail", "pass", "skipped"]


@dataclass(frozen=True)
class Part:
    name: str
    kind: str
    scorer: Scorer
    weight: float


class Combined(Scorer):
    parts: tuple[InstanceOf[Part], ...]
    number: int  # the preset's version

    async def prepare(self, data: PackData) -> JsonValue:
        return [await part.scorer.prepare(data) for part in self.parts]

    async def score(self, trial: Trial, scoring: Scoring) -> Score:
        prepared = scoring.prepared if isinstance(scoring.prepared, list) else []
        scored = []
        for index, part in enumerate(self.parts):
            own = replace(scoring, prepared=prepared[index] if index < len(prepared) else None)
            scored.append((part, await part.scorer.score(trial, own)))
        scored.sort(key=lambda pair: _SHOWN_FIRST.index(pair[1].verdict))
        verdict = scored[0][1].verdict
        # Beside a failure, the details of what passed would only hide the cause.
        evidence = "; ".join(
            f"{p.name} ({s.verdict})"
            + f": {s.evidence}" * (s.verdict != "pass" or verdict == "pass")
            for p, s in scored
        )
        if verdict in ("error", "skipped"):
            return Score(value=None, verdict=verdict, evidence=evidence)
        counted = [(part.weight, score.value) for part, score in scored if score.value is not None]
        value = sum(weight * each for weight, each in counted) / sum(w for w, _ in counted)
        return Score(
            value=min(value, 1),
            verdict=verdict,
            evidence=evidence,
            fields=[field for _, score in scored for field in score.fields],
            pitfalls=sorted({name for _, score in scored for name in score.pitfalls}),
        )

    def needs_judge(self) -> bool:
        return all(part.scorer.needs_judge() for part in self.parts)

    def reads(self) -> Sequence[str]:
        return [path for part in self.parts for path in part.scorer.reads()]

    def code(self) -> Sequence[str]:
        return [target for part in self.parts for target in part.scorer.code()]

    def versions(self, kind: str) -> dict[str, int]:
        versions = {kind: self.number}
        for part in self.parts:
            versions |= part.scorer.versions(part.kind)
        return versions
