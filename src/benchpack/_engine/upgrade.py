"""Bringing a bundle's verdicts up to today's scorers, so that an upgrade strands no baseline.

Only built-in kinds whose version rose are run: no pack's code, plug-in or model. Every other
verdict stands.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from benchpack._base.errors import BenchError
from benchpack._base.progress import log
from benchpack._base.text import count
from benchpack._base.threads import wait_for
from benchpack._bundle import Bundle, TrialKey, planned_trials
from benchpack._bundle.bundle import discard_tables, write_result
from benchpack._bundle.log import read_attempts
from benchpack._engine.new_bundle import scorer_versions
from benchpack._engine.run import Run
from benchpack._engine.stored_pack import expected_in, pack_in
from benchpack._scorers import SCORERS
from benchpack._scorers.base import CaseScorer
from benchpack._scorers.trial import score_trial
from benchpack._spec.results import BUNDLE_FORMAT, ScoreRecord, TrialResult
from benchpack._spec.trial import Trial


@dataclass
class _Upgrade:
    risen: Mapping[str, int]  # kind: today's version
    results: dict[TrialKey, TrialResult] = field(default_factory=dict)  # those that changed
    moved: int = 0  # verdicts
    outdated: set[str] = field(default_factory=set)  # kinds of which some verdict had to stand

    def versions(self) -> dict[str, int]:
        """Those that all of the bundle's verdicts now have."""
        return {kind: now for kind, now in self.risen.items() if kind not in self.outdated}


def with_current_scorers(bundle: Bundle) -> Bundle:
    """The bundle as today's scorers see it. It stays as it is on disk."""
    manifest = bundle.manifest
    upgrade = _Upgrade(_risen(manifest.scorer_versions))
    if not upgrade.risen:
        return bundle
    try:
        pack = pack_in(bundle)
        run = Run(pack, pack.cases, [], manifest.settings, expected=expected_in(bundle))
        whole = sum(1 for _ in bundle.results()) >= bundle.table("trials").num_rows
    except BenchError:
        whole = False
    if whole:
        wait_for(_open_and_score(bundle, run, upgrade))
    else:
        upgrade.outdated.update(upgrade.risen)
    _announce(bundle, upgrade)
    versions = manifest.scorer_versions | upgrade.versions()
    current = manifest.model_copy(update={"scorer_versions": versions})
    return bundle.overlaid(current, upgrade.results)


async def upgrade_in_place(bundle: Bundle, run: Run) -> None:
    """For a bundle that is about to get more trials. The caller then writes its manifest."""
    manifest = bundle.manifest
    upgrade = _Upgrade(_risen(manifest.scorer_versions))
    if upgrade.risen:
        await _score_again(bundle, run, upgrade)
        discard_tables(bundle.path)
    for key, result in upgrade.results.items():
        write_result(key.folder(bundle.path), result)
    manifest.scorer_versions |= upgrade.versions()
    manifest.format = BUNDLE_FORMAT
    for kind, version in scorer_versions(run.pack, run.cases).items():
        if manifest.scorer_versions.setdefault(kind, version) != version:
            upgrade.outdated.add(kind)  # a plug-in's too
    _announce(bundle, upgrade)


def _risen(stored: Mapping[str, int]) -> dict[str, int]:
    kinds = {kind: SCORERS.find(kind) for kind in stored if SCORERS.is_built_in(kind)}
    return {
        kind: scorer.version
        for kind, scorer in kinds.items()
        if scorer and scorer.version > stored[kind]
    }


async def _open_and_score(bundle: Bundle, run: Run, upgrade: _Upgrade) -> None:
    async with run.opened():
        await _score_again(bundle, run, upgrade)


async def _score_again(bundle: Bundle, run: Run, upgrade: _Upgrade) -> None:
    for key in planned_trials(bundle.manifest):
        stored = bundle.result(key)
        if stored and stored.scores:
            await _score_trial_again(bundle, run, key, stored, upgrade)


async def _score_trial_again(
    bundle: Bundle, run: Run, key: TrialKey, stored: TrialResult, upgrade: _Upgrade
) -> None:
    case = run.case(key.case_id)
    scorers = run.pack.scorers(case)
    before = {record.scorer: record for record in stored.scores}
    due = [each for each in scorers if _kinds(each) & upgrade.risen.keys()]
    if not due:
        return
    trial = _stored_trial(bundle, run, key, stored)
    again = {
        each.name
        for each in due
        if trial and each.name in before and _can_run(each, before, run, trial)
    }
    for each in due:
        if each.name not in again:
            upgrade.outdated.update(_kinds(each) & upgrade.risen.keys())
    if not trial or not again:
        return
    grade = await score_trial(
        trial,
        [each for each in scorers if each.name in before],
        run.scoring(case),
        run.expected,
        standing={name: record for name, record in before.items() if name not in again},
    )
    changed = [now for now in grade.scores if _differs(before[now.scorer], now)]
    if any(now.verdict == "error" for now in changed):  # such as a damaged table
        upgrade.outdated.update(kind for each in due for kind in _kinds(each) & {*upgrade.risen})
    elif changed:
        upgrade.results[key] = stored.model_copy(
            update=vars(grade) | {"delivered": stored.delivered}
        )
        upgrade.moved += sum(now.verdict != before[now.scorer].verdict for now in changed)


def _stored_trial(bundle: Bundle, run: Run, key: TrialKey, stored: TrialResult) -> Trial | None:
    """The attempt that was scored, unless a part of it is missing."""
    folder = key.folder(bundle.path)
    try:
        trial = Trial(read_attempts(folder)[stored.attempt - 1], folder)
    except (BenchError, IndexError):
        return None
    state_is_lost = run.pack.spec.state and not trial.state.is_dir()
    return trial if trial.end and not state_is_lost else None


def _kinds(each: CaseScorer) -> set[str]:
    """A preset is made of several."""
    return {kind for kind in each.scorer.versions(each.entry.use) if "@" not in kind}


def _can_run(each: CaseScorer, before: Mapping[str, ScoreRecord], run: Run, trial: Trial) -> bool:
    kinds, stored = _kinds(each), before[each.name]
    was_read = any(record.answered_by == "reader" for record in before.values())
    asks_judge = len(run.skipped_parts(each.scorer)) < len(each.scorer.judged_parts())
    asks_model = asks_judge or (was_read and kinds & {"answer", "recovered"})
    files_are_lost = stored.value and not all(
        (trial.files / path).exists() for path in each.scorer.reads()
    )
    is_built_in = all(map(SCORERS.is_built_in, kinds)) and not each.scorer.code()
    return is_built_in and not asks_model and not files_are_lost


def _differs(before: ScoreRecord, now: ScoreRecord) -> bool:
    return (before.verdict, before.value) != (now.verdict, now.value)


def _announce(bundle: Bundle, upgrade: _Upgrade) -> None:
    if upgrade.results or upgrade.versions():
        moved = count(upgrade.moved, "verdict")
        log.warning(
            "%s: scored again with today's %s; %s moved", bundle.path, _named(upgrade.risen), moved
        )
    if upgrade.outdated:
        log.warning(
            "%s: verdicts by another version of %s stand, as they cannot be scored again here."
            " To bring them up to date: bench rescore %s",
            bundle.path,
            _named(upgrade.outdated),
            bundle.path,
        )


def _named(kinds: Collection[str]) -> str:
    return ", ".join(f'"{kind}"' for kind in sorted(kinds))
