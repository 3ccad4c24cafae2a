"""Which logged replies of a judge or a reader may be used again."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial

from benchpack._engine.run import Run
from benchpack._gateway.replay import Recording, outcome_of
from benchpack._scorers.base import Ask, Scorer, Scoring
from benchpack._scorers.parts import Composite
from benchpack._spec.case import Case
from benchpack._spec.events import ModelCall
from benchpack._spec.messages import Purpose, Reply, Request
from benchpack._spec.results import TrialResult
from benchpack._spec.trial import Trial


def without_verdict(result: TrialResult | None) -> list[str]:
    return [each.scorer for each in result.scores if each.verdict == "error"] if result else []


async def drop_unreadable(
    recording: Recording, scorers: Collection[str], run: Run, case: Case, trial: Trial
) -> None:
    """Take out the replies from which these scorers get no verdict. No model is called.

    A log does not say whose a reply is, so each scorer is tried on a copy of the recording.
    """
    copy, used = recording.copy(), list[ModelCall]()

    async def logged(model: str, purpose: Purpose, request: Request) -> Reply:
        call = copy.take(model, purpose, copy.as_logged(model, request), trial.steps)
        if not call or not isinstance(reply := outcome_of(call), Reply):
            raise LookupError
        used.append(call)
        return reply

    async def try_out(scorer: Scorer, scoring: Scoring) -> None:
        if isinstance(scorer, Composite):
            for index, part in enumerate(scorer.members()):
                if part.scorer.judged_parts():
                    await try_out(part.scorer, scorer.scoring_of(index, scoring))
            return
        used.clear()
        with suppress(Exception):
            if (await scorer.score(trial, scoring)).verdict != "error":
                return
        recording.forget(used)

    def ask(model: str, purpose: Purpose) -> Ask:
        return partial(logged, model, purpose)

    context = replace(run.scoring_with(case, ask), pitfalls=run.expected.pitfalls_of(case))
    for each in run.pack.scorers(case):
        if each.name in scorers and (each.scorer.judged_parts() or each.entry.use == "answer"):
            await try_out(each.scorer, replace(context, prepared=run.expected.value_for(each)))
