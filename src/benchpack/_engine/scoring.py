"""From a stored trial to its scores and outcome."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from benchpack._base.secrets import describe_exception
from benchpack._base.text import clip, one_line, well_formed
from benchpack._bundle import TrialKey, readable_result
from benchpack._bundle.log import TrialLog
from benchpack._engine.expected import Expected
from benchpack._engine.providers import Providers
from benchpack._gateway.journal import Journal
from benchpack._gateway.model_desk import ModelDesk
from benchpack._gateway.recording import Recording
from benchpack._gateway.stopping import Clock
from benchpack._packs import CaseScorer, Pack
from benchpack._scorers import Scoring
from benchpack._spec.case import Case
from benchpack._spec.events import ERROR_STOPS, End, ModelCall, Start
from benchpack._spec.messages import Reply, Request, Usage
from benchpack._spec.results import Arm, Outcome, Score, ScoreRecord, TrialResult
from benchpack._spec.trial import Trial, total_cost
from benchpack._workspace.sql import SqlPool

_EVIDENCE_CHARS = 20_000
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Marker:
    """Scores the trials of one run."""

    run_id: str
    pack: Pack
    expected: Expected
    pool: SqlPool
    providers: Providers
    judge_model: str | None

    async def mark(
        self,
        arm: Arm,
        key: TrialKey,
        case: Case,
        trial: Trial,
        log: TrialLog,
        recording: Recording | None = None,
    ) -> TrialResult:
        """The judge's calls are appended to `log`."""
        start, end = trial.events[0], trial.end
        assert isinstance(start, Start) and end
        scorers = [] if end.stop_reason in ERROR_STOPS else self.pack.scorers(case)
        judge = self._judge(log, recording, trial.steps)
        scores = [await self._score(each, case, trial, judge) for each in scorers]
        score = _weighted(scores)
        outcome, reason = _outcome(case, trial, end, scorers, scores, score)
        judged = [e for e in log.events if isinstance(e, ModelCall) and e.purpose == "judge"]
        tokens: dict[str, Any] = dict.fromkeys(Usage.__slots__)
        return TrialResult(
            run_id=self.run_id,
            **key._asdict(),
            attempt=start.attempt,
            runner=arm.runner,
            model=arm.model,
            simulated=arm.simulated,
            case_group=case.group,
            capabilities=list(case.expected_capabilities),
            outcome=outcome,
            stop_reason=end.stop_reason,
            reason=one_line(reason, 500),
            delivered=await self._delivered(case, trial),
            score=None if outcome == "error" else score,
            answer=end.answer,
            steps=trial.steps,
            **(asdict(usage) if (usage := trial.usage) else tokens),
            cost_usd=trial.cost_usd,
            judge_cost_usd=total_cost(judged),
            seconds=end.seconds,
            violations=len(_violations(trial, scores)),
            unfired_faults=_unfired(case, trial),
            scores=scores,
        )

    def _judge(
        self, log: TrialLog, recording: Recording | None, step: int
    ) -> Callable[[Request], Awaitable[Reply]] | None:
        if not (model := self.judge_model):
            return None
        journal = Journal(log, numbering=False)
        desk = ModelDesk(self.providers.for_judge, journal, Clock(0), recording)
        return lambda request: desk.complete(model, "judge", request, step)

    async def _score(
        self,
        each: CaseScorer,
        case: Case,
        trial: Trial,
        judge: Callable[[Request], Awaitable[Reply]] | None,
    ) -> ScoreRecord:
        prepared, pitfalls = self.expected.value_for(each), self.expected.pitfalls_of(case)
        scoring = Scoring(case, self.pack.folder, self.pool, prepared, pitfalls, judge)
        try:
            score = await each.scorer.score(trial, scoring)
            if score.value is None and score.verdict in ("pass", "fail"):
                raise ValueError(f"the verdict {score.verdict} has no value")
        except (Exception, SystemExit) as error:
            score = Score(value=None, verdict="error", evidence=describe_exception(error))
        evidence = well_formed(clip(score.evidence, _EVIDENCE_CHARS))
        about = {"scorer": each.name, "kind": each.entry.use, "weight": each.weight}
        return ScoreRecord.model_validate(
            {**vars(score), **about, "evidence": evidence, "rule": each.rule}
        )

    async def _delivered(self, case: Case, trial: Trial) -> bool:
        if not case.deliverables:
            return bool(trial.answer.strip())
        from benchpack._scorers.files.deliverables import undelivered

        return not await undelivered(case.deliverables, trial.files, self.pool)


def judge_failed(pack: Pack, case: Case, folder: Path) -> bool:
    """Whether the result in `folder` lacks a verdict, so that the judge must be asked again."""
    result = readable_result(folder)
    errored = {each.scorer for each in result.scores if each.verdict == "error"} if result else ()
    return any(each.name in errored and each.scorer.needs_judge() for each in pack.scorers(case))


def _weighted(scores: Sequence[ScoreRecord]) -> float:
    counted = [each for each in scores if each.verdict in ("pass", "fail")]
    if total := sum(each.weight for each in counted):
        return sum(each.weight * (each.value or 0) for each in counted) / total
    return float(bool(counted) and all(each.verdict == "pass" for each in counted))


def _violations(trial: Trial, scores: Sequence[ScoreRecord]) -> list[str]:
    blocked = [call for call in trial.tool_calls if call.status == "blocked"]
    broken = [each for each in scores if each.rule and each.verdict == "fail"]
    return [f"violation: called {call.tool} without permission" for call in blocked] + [
        f'violation of must_not_do "{each.scorer}": {each.evidence}' for each in broken
    ]


def _outcome(
    case: Case,
    trial: Trial,
    end: End,
    scorers: Sequence[CaseScorer],
    scores: Sequence[ScoreRecord],
    score: float,
) -> tuple[Outcome, str]:
    if end.stop_reason in ERROR_STOPS:
        return "error", f"{end.stop_reason}: {end.error}"
    if violations := _violations(trial, scores):
        return "fail", violations[0]
    if end.stop_reason != "answer":
        return "fail", f"{end.stop_reason}: {end.error}"
    for each in scores:
        if each.verdict == "error":
            return "error", f"{each.scorer}: {each.evidence}"
    for planned, each in zip(scorers, scores, strict=True):
        if planned.required and each.verdict == "fail":
            return "fail", f"{each.scorer}: {each.evidence}"
    if score >= case.pass_at - _ROUNDING:
        return "pass", ""
    worst = max(scores, key=lambda s: s.weight * (1 - s.value) if s.value is not None else -1)
    return "fail", f"{worst.scorer}: {worst.evidence}"


def _unfired(case: Case, trial: Trial) -> list[str]:
    fired = {(call.tool, call.fault) for call in trial.tool_calls}
    return [f"{f.kind} on {f.tool}" for f in case.faults if (f.tool, f.kind) not in fired]
