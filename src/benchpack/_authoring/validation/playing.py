"""Playing every case of a pack, and gathering what comes of it."""

import asyncio
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from benchpack._authoring.pulling import fetch_remote_data
from benchpack._authoring.validation.findings import Finding, invalid
from benchpack._authoring.validation.library import Library
from benchpack._authoring.validation.proofs import JUDGE_FIX, CaseProofs
from benchpack._authoring.validation.warnings import readable_answer
from benchpack._base.errors import BenchError, ExitCode
from benchpack._base.progress import Progress
from benchpack._engine.rehearsal import rehearsal_of
from benchpack._engine.run import Run
from benchpack._engine.scheduler import all_or_first_error
from benchpack._packs import CaseScorer, Pack
from benchpack._spec.case import Case
from benchpack._spec.results import Settings


@dataclass
class Played:
    held: Counter[str] = field(default_factory=Counter)
    problems: list[Finding] = field(default_factory=list)
    warnings: list[Finding] = field(default_factory=list)
    unproven: set[str] = field(default_factory=set)

    def leave_unproven(self, warning: Finding) -> None:
        self.warnings.append(warning)
        self.unproven.add(str(warning.case))


async def play_pack(pack: Pack, settings: Settings, progress: Progress) -> Played:
    # Apart from the rest, because a download that fails does not make the pack invalid.
    await fetch_remote_data(pack, Path(settings.data_dir) if settings.data_dir else None, progress)
    played = Played()
    try:
        async with rehearsal_of(pack, settings, progress=progress) as rehearsal:
            await _play_cases(rehearsal, played, progress)
    except BenchError as error:
        if error.exit_code != ExitCode.BAD_INPUT:
            raise
        played.problems += invalid(error.problems)
    return played


async def _play_cases(rehearsal: Run, played: Played, progress: Progress) -> None:
    plan, library = rehearsal, Library(rehearsal)
    remaining, done = iter(plan.cases), 0

    async def work() -> None:
        nonlocal done
        for case in remaining:
            await _play_case(rehearsal, library, case, played)
            done += 1
            progress("cases", done, len(plan.cases))
            await asyncio.sleep(0)  # lets Ctrl-C through

    # Only a judge is worth overlapping. Alone, no case is slowed toward its time limit.
    workers = plan.settings.concurrency if plan.settings.judge_model else 1
    await all_or_first_error([work() for _ in range(workers)])


async def _play_case(rehearsal: Run, library: Library, case: Case, played: Played) -> None:
    pack = rehearsal.pack
    scorers = pack.scorers(case)
    if empty := _nothing_to_check(case, scorers):
        played.problems.append(empty)
        return
    if case.solution is None:
        fix = 'Add steps that pass under "solution". `bench publish` needs them, or --unproven.'
        played.leave_unproven(Finding("no-solution", case.id, "it has no solution", fix))
    proofs = CaseProofs(rehearsal, case, scorers)
    counted = [each for each in scorers if each.weight] or scorers
    if proofs.lacks_judge and all(each.scorer.needs_judge() for each in counted):
        cause = "only a judge can score it, so nothing about it is proved"
        played.leave_unproven(Finding("judge-only", case.id, cause, JUDGE_FIX))
        return
    readings = await library.readings(case)
    await proofs.prove(readings)
    played.held.update(proofs.held)
    played.problems += proofs.failures
    if proofs.unjudged:
        cause = f"only its judge could fail {' or '.join(proofs.unjudged)}, which is not proved"
        played.leave_unproven(Finding("judge-only", case.id, cause, JUDGE_FIX))
    for fault in proofs.unfired:
        cause = f"the fault {fault} never fires in its solution or pitfalls"
        fix = 'Check its "calls" against how often the solution calls that tool.'
        played.warnings.append(Finding("unfired-fault", case.id, cause, fix))
    played.warnings += readable_answer(pack, case, scorers, readings, proofs.solved)


def _nothing_to_check(case: Case, scorers: list[CaseScorer]) -> Finding | None:
    if case.must_include == ():
        fix = "List the phrases that the answer needs, or remove the key."
        return Finding("invalid", case.id, "must_include is empty, so it checks nothing", fix)
    if not scorers:
        fix = 'Give it "must_include", "scorers" or "deliverables".'
        return Finding("invalid", case.id, "nothing scores it", fix)
    return None
