"""The proofs of one case: its solution passes, and agents that do not solve it fail."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from benchpack._authoring.validation.findings import Finding
from benchpack._authoring.validation.library import Reading
from benchpack._base.errors import Incomplete
from benchpack._base.text import one_line
from benchpack._engine.rehearsal import rehearse
from benchpack._engine.run import Run
from benchpack._engine.trial import Agent
from benchpack._gateway import Brief, Gateway
from benchpack._packs import CaseScorer
from benchpack._scorers.reading import TextScorer
from benchpack._scorers.state import State
from benchpack._spec.case import Case, Proof, Step
from benchpack._spec.results import TrialResult
from benchpack._spec.trial import Trial

_FIXES: dict[Proof, str] = {
    "solution": "Mend the solution, or the scorer that rejects it",
    "repeat": "Remove what is random, or depends on the time, from its tools and scorers",
    "pitfalls": "Add a scorer that catches this mistake",
    "idle": "Add a scorer that needs something done or said",
    "echo": "Expect something that the task does not give away",
    "paste": "Expect what must be worked out or cited, or exclude what a paste would bring along",
}
JUDGE_FIX = "Prove it with: --judge-model NAME"


def _saying(text: str, calls: Sequence[Reading] = ()) -> Agent:
    """An agent that makes these calls, and says this whatever the user replies."""

    async def agent(brief: Brief, gateway: Gateway) -> str:
        for each in calls:
            await gateway.call_tool(each.call.tool, each.call.args)
        while await gateway.end_turn(text) is not None:
            pass
        return text

    return agent


@dataclass
class CaseProofs:
    rehearsal: Run
    case: Case
    scorers: Sequence[CaseScorer]
    held: list[Proof] = field(default_factory=list)
    failures: list[Finding] = field(default_factory=list)
    unjudged: list[str] = field(default_factory=list)  # agents that only a judge could fail
    solved: Trial | None = None
    unfired: list[str] = field(default_factory=list)

    @cached_property
    def lacks_judge(self) -> bool:
        judged = any("judge" in each.scorer.versions(each.entry.use) for each in self.scorers)
        return judged and not self.rehearsal.settings.judge_model

    async def prove(self, readings: Sequence[Reading]) -> None:
        case, waived = self.case, self.case.waive or {}
        if case.solution is not None and "solution" not in waived:
            await self._prove_solution(case.solution, twice="repeat" not in waived)
        if "pitfalls" not in waived:
            for name, steps in (case.pitfalls or {}).items():
                result, _ = await self._play(steps)
                self.unfired = [each for each in self.unfired if each in result.unfired_faults]
                self._must_fail("pitfalls", f'the pitfall "{name}"', result)
        if "idle" not in waived:
            self._must_fail(
                "idle", "the idle agent, which does nothing,", (await self._play(()))[0]
            )
        if "echo" not in waived:
            result, _ = await self._play(_saying(case.task))
            self._must_fail("echo", "an agent that only repeats the task", result)
        if "paste" not in waived:
            result = await self._paste(readings)
            self._must_fail("paste", "an agent that pastes all it can read", result)

    async def _prove_solution(self, steps: Sequence[Step], twice: bool) -> None:
        first, self.solved = await self._play(steps)
        self.unfired = first.unfired_faults
        if first.outcome == "pass":
            self.held.append("solution")
        else:
            self._fail("solution", f"the solution fails: {first.reason}{_mishap(self.solved)}")
        if twice:
            second, _ = await self._play(steps)
            if (first.outcome, first.score) == (second.outcome, second.score):
                self.held.append("repeat")
            else:
                scores = " and then ".join(f"{r.score} ({r.outcome})" for r in (first, second))
                self._fail("repeat", f"played twice, the solution scores {scores}")

    async def _paste(self, readings: Sequence[Reading]) -> TrialResult:
        """First with no calls in the trial, so that no budget, rule or fault is what fails it."""
        system = self.rehearsal.pack.spec.system
        texts = dict.fromkeys([system, *(each.text for each in reversed(readings))])
        pasted = "\n\n".join(filter(None, texts))
        result, _ = await self._play(_saying(pasted))
        failed = {score.scorer for score in result.scores if score.verdict == "fail"}
        counted = [each for each in self.scorers if each.weight or each.required]
        mendable = [_sees_calls(each) for each in counted if each.name in failed]
        hopeless = not any(mendable) or (self.case.pass_at == 1 and not all(mendable))
        if result.outcome != "fail" or hopeless or not readings:
            return result
        # Then with the calls, keeping to the tools that the solution shows to be in order.
        approved = {step.call for step in self.case.solution or ()}
        calls = [each for each in readings if each.call.tool in approved] or readings
        return (await self._play(_saying(pasted, calls)))[0]

    async def _play(self, agent: Sequence[Step] | Agent) -> tuple[TrialResult, Trial]:
        played = await rehearse(self.rehearsal, self.case, agent)
        if problem := self.rehearsal.models.control.problem:
            raise Incomplete(problem)  # the judge is gone, which says nothing about the pack
        return played

    def _must_fail(self, proof: Proof, who: str, result: TrialResult) -> None:
        if result.outcome == "fail":
            self.held.append(proof)
        elif result.outcome == "error":
            cause = f"{who} ends in an error, not a fail: {result.reason}"
            self._fail(proof, cause, "Make the scorer give 0 for such work")
        elif self.lacks_judge:
            self.unjudged.append(who.partition(",")[0])
        else:
            evidence = "; ".join(f"{each.scorer}: {each.evidence}" for each in result.scores)
            self._fail(proof, f"{who} passes ({one_line(evidence, 200)})")

    def _fail(self, proof: Proof, cause: str, mend: str = "") -> None:
        fix = (
            f'{mend or _FIXES[proof]}.\nIf this proof does not apply: waive: {{{proof}: "REASON"}}'
        )
        self.failures.append(Finding(proof, self.case.id, cause, fix))


def _sees_calls(each: CaseScorer) -> bool:
    """Whether calls that only read could change its verdict."""
    if each.entry.use in ("citations", "judge"):
        return True
    return not (isinstance(each.scorer, TextScorer | State) or each.scorer.reads())


def _mishap(trial: Trial) -> str:
    """A call that went wrong is the likely reason why a solution fails."""
    for call in trial.tool_calls:
        if call.status == "error":
            return f" (its call {call.position}, {call.tool}, gave: {one_line(call.text, 200)})"
    return ""
