"""Scoring a bundle's trials again, into a new bundle, with no call by the agent."""

import asyncio
import shutil
from collections.abc import Sequence
from pathlib import Path

from benchpack._base.errors import bad_input
from benchpack._base.files import lies_in
from benchpack._base.progress import Progress, log, no_progress
from benchpack._base.text import count
from benchpack._base.threads import wait_for
from benchpack._bundle import Bundle, TrialKey, layout, open_bundle, planned_trials
from benchpack._bundle.bundle import locked, write_result
from benchpack._bundle.log import TrialLog, read_attempts
from benchpack._engine.new_bundle import check_out, describe_run, start_bundle
from benchpack._engine.options import make_settings
from benchpack._engine.plan import check_code, check_scorers_left, choose_own_judges
from benchpack._engine.rehearsal import prepare
from benchpack._engine.run import Run
from benchpack._engine.scheduler import complete_bundle
from benchpack._engine.stored_pack import expected_in, pack_in
from benchpack._engine.trial import Attempt, score, unreadable_replies
from benchpack._gateway.replay import Recording
from benchpack._models.prices import price_of
from benchpack._packs import Pack, load
from benchpack._spec.case import Case
from benchpack._spec.events import Event, ModelCall
from benchpack._spec.messages import SCORING_PURPOSES
from benchpack._spec.trial import Trial


def rescore(
    bundle: Bundle | str | Path,
    *,
    pack: Pack | str | Path | None = None,
    out: str | Path | None = None,
    judge_model: str | None = None,
    api_base: str | None = None,
    data_dir: str | Path | None = None,
    registry: str | Path | None = None,
    allow_code: bool = False,
    progress: Progress = no_progress,
    reader_model: str | None = None,
) -> Bundle:
    """Score again by the bundle's own pack, or by `pack`. The original stays as it is."""
    source = bundle if isinstance(bundle, Bundle) else open_bundle(bundle)
    ran, identity = pack_in(source), source.manifest.pack
    if pack is not None and not isinstance(pack, Pack):
        pack = load(pack, variant=identity.variant, vars=identity.vars, registry=registry)
    scoring = pack or ran
    given = {"judge_model": judge_model, "reader_model": reader_model, "data_dir": data_dir}
    given |= {"judge_api_base": api_base, "reader_api_base": api_base}
    settings = make_settings(given, source.manifest.settings)
    settings.allow_code, settings.max_cost = allow_code, None
    cases = _same_cases(source, ran, scoring)
    check_code(scoring, allow_code)
    run = Run(scoring, cases, [], settings)
    choose_own_judges(run)
    check_scorers_left(run)
    folder = Path(out) if out else None
    check_out(folder, scoring)
    if folder and folder.resolve().is_relative_to(source.path.resolve()):
        raise bad_input(folder, "lies in the original bundle", "Choose a folder outside it.")
    run.prices = {name: price_of(name) for name, _ in run.models_in_use()} | source.manifest.prices
    return wait_for(_rescore(source, ran, run, folder or layout.RUNS / run.id, progress))


def _same_cases(source: Bundle, ran: Pack, scoring: Pack) -> list[Case]:
    as_run = {case.id: case for case in ran.cases}
    ids = {case.id for case in source.manifest.cases}
    cases = [case for case in scoring.cases if case.id in ids]
    if changed := [case.id for case in cases if case.task != as_run[case.id].task]:
        cause = f"the agent was given another task in: {', '.join(changed[:10])}"
        raise bad_input(scoring.name, cause, "Only scoring may change; run this pack anew.")
    if not cases:
        raise bad_input(scoring.name, "has none of the bundle's cases", "Name the pack it ran.")
    if len(cases) < len(ids):
        log.warning("left out, as the pack lacks them: %s", count(len(ids) - len(cases), "case"))
    differences = _differing(ran.spec, scoring.spec, "system", "limits", "state", "tools")
    for case in cases:
        differences |= _differing(as_run[case.id], case, "tools", "faults", "user", "otherwise")
    if differences:
        names = ", ".join(sorted(differences))
        log.warning("this pack has other %s than the agent met; only the scoring is new", names)
    return cases


def _differing(then: object, now: object, *keys: str) -> set[str]:
    return {f'"{key}"' for key in keys if getattr(then, key) != getattr(now, key)}


async def _find_expected(source: Bundle, ran: Pack, run: Run, progress: Progress) -> None:
    """The stored values serve unless a new scorer, or other data, calls for the data itself."""
    stored = expected_in(source)
    scorers = (each for case in run.cases for each in run.pack.scorers(case))
    if _inputs_of(ran) == _inputs_of(run.pack) and not stored.lacks(scorers):
        run.expected = stored
        return
    await prepare(run, progress)
    if run.data.hashes != source.manifest.data:
        cause = "its data is not what the agent worked on"
        raise bad_input(run.pack.name, cause, "Only scoring may change; run this pack anew.")


def _inputs_of(pack: Pack) -> object:
    places = {item.path for item in pack.data}
    own = {k: v for k, v in pack.located.files.items() if lies_in(k, places)}
    presets = {name: file.read_bytes() for name, file in pack.presets().items()}
    return pack.data, pack.spec.state, own, presets


async def _rescore(source: Bundle, ran: Pack, run: Run, folder: Path, progress: Progress) -> Bundle:
    earlier = source.manifest
    arms, as_run = {arm.name: arm for arm in earlier.arms}, {case.id: case for case in ran.cases}

    async def finish(key: TrialKey) -> None:
        old, new = key.folder(source.path), key.folder(folder)
        attempts = read_attempts(old)
        if not attempts or not (trial := Trial(_unscored(attempts[-1]), new)).end:
            return
        ask_again = unreadable_replies(ran, as_run[key.case_id], old)
        verdicts = Recording.for_new_attempt([Trial(attempts[-1], old)], ask_again)
        attempt = Attempt(key, len(attempts), new, TrialLog(new), verdicts)
        write_result(new, await score(run, arms[key.arm], run.case(key.case_id), trial, attempt))

    async with run.opened():
        await _find_expected(source, ran, run, progress)
        manifest = describe_run(run, earlier.arms, earlier.data)
        manifest.rescored_from = earlier.run_id
        if run.pack is ran:
            manifest.pack = earlier.pack
        folder.mkdir(parents=True, exist_ok=True)
        with locked(folder):
            # All logs come first: resuming a bundle that lacked one would call the agent.
            for key in planned_trials(manifest):
                _copy_trial(key.folder(source.path), key.folder(folder))
                await asyncio.sleep(0)  # lets Ctrl-C through
            bundle = start_bundle(folder, manifest, run)
            keys, total = planned_trials(manifest), manifest.planned
            await complete_bundle(bundle, keys, total, finish, run.models.control, progress)
    return bundle


def _unscored(events: Sequence[Event]) -> list[Event]:
    return [e for e in events if not (isinstance(e, ModelCall) and e.purpose in SCORING_PURPOSES)]


def _copy_trial(old: Path, new: Path) -> None:
    trial_log = TrialLog(new)
    for attempt in read_attempts(old):
        for event in _unscored(attempt):
            trial_log.append(event)
    trial_log.flush()
    for name in ("files", "state"):
        if (old / name).is_dir():
            shutil.copytree(old / name, new / name, symlinks=True)
