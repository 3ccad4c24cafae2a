"""Scoring a bundle's trials again, into a new bundle, with no call by the agent."""

import asyncio
import shutil
from collections.abc import Sequence
from pathlib import Path

from benchpack._base.errors import bad_input
from benchpack._base.files import lies_in, write_atomic
from benchpack._base.progress import Progress, log, no_progress
from benchpack._base.text import count
from benchpack._base.threads import wait_for
from benchpack._bundle import Bundle, TrialKey, layout, open_bundle, planned_trials
from benchpack._bundle.bundle import locked
from benchpack._bundle.log import TrialLog, read_attempts
from benchpack._engine.expected import Expected, read_expected
from benchpack._engine.new_bundle import check_out, describe_run, start_bundle
from benchpack._engine.planning import RunPlan, check_code, check_scorers_left
from benchpack._engine.providers import Providers
from benchpack._engine.scheduler import complete_bundle
from benchpack._engine.scoring import Marker, judge_failed
from benchpack._engine.settings import make_settings
from benchpack._engine.stage import open_stage
from benchpack._engine.stored_pack import pack_in
from benchpack._gateway.recording import Recording
from benchpack._models.prices import price_of
from benchpack._packs import Pack, load
from benchpack._spec.case import Case
from benchpack._spec.events import Event, ModelCall
from benchpack._spec.results import Settings
from benchpack._spec.trial import Trial
from benchpack._workspace.sql import SqlPool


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
) -> Bundle:
    """Score again by the bundle's own pack, or by `pack`. The original stays as it is."""
    source = bundle if isinstance(bundle, Bundle) else open_bundle(bundle)
    ran, identity = pack_in(source), source.manifest.pack
    if pack is not None and not isinstance(pack, Pack):
        pack = load(pack, variant=identity.variant, vars=identity.vars, registry=registry)
    scoring = pack or ran
    given = {"judge_model": judge_model, "judge_api_base": api_base, "data_dir": data_dir}
    settings = make_settings(given, source.manifest.settings)
    settings.allow_code, settings.max_cost = allow_code, None
    cases = _same_cases(source, ran, scoring)
    check_code(scoring, allow_code)
    check_scorers_left(scoring, cases, settings.judge_model)
    folder = Path(out) if out else None
    check_out(folder, scoring)
    if folder and folder.resolve().is_relative_to(source.path.resolve()):
        raise bad_input(folder, "lies in the original bundle", "Choose a folder outside it.")
    return wait_for(_rescore(source, ran, scoring, cases, settings, folder, progress))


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


async def _expected(source: Bundle, ran: Pack, plan: RunPlan, progress: Progress) -> Expected:
    """The stored values serve unless a new scorer, or other data, calls for the data itself."""
    stored = read_expected(source.path / layout.PACK / layout.EXPECTED)
    if _inputs_of(ran) == _inputs_of(plan.pack) and not stored.lacks(plan.pack, plan.cases):
        return stored
    async with open_stage(plan, progress) as stage:
        if stage.data.hashes != source.manifest.data:
            cause = "its data is not what the agent worked on"
            raise bad_input(plan.pack.name, cause, "Only scoring may change; run this pack anew.")
        return stage.expected


def _inputs_of(pack: Pack) -> object:
    places = {item.path for item in pack.data}
    own = {k: v for k, v in pack.located.files.items() if lies_in(k, places)}
    presets = {name: file.read_bytes() for name, file in pack.presets().items()}
    return pack.data, pack.spec.state, own, presets


async def _rescore(
    source: Bundle,
    ran: Pack,
    pack: Pack,
    cases: Sequence[Case],
    settings: Settings,
    out: Path | None,
    progress: Progress,
) -> Bundle:
    earlier, judge = source.manifest, settings.judge_model
    prices = ({judge: price_of(judge)} if judge else {}) | earlier.prices
    expected = await _expected(source, ran, RunPlan(pack, cases, [], settings, prices), progress)
    manifest = describe_run(pack, cases, earlier.arms, settings, prices, earlier.data)
    manifest.rescored_from = earlier.run_id
    if pack is ran:
        manifest.pack = earlier.pack
    folder = out or layout.RUNS / manifest.run_id
    folder.mkdir(parents=True, exist_ok=True)
    pool, providers = SqlPool(), Providers(settings, prices)
    marker = Marker(manifest.run_id, pack, expected, pool, providers, judge)
    arms, by_id = {arm.name: arm for arm in earlier.arms}, {case.id: case for case in cases}
    as_run = {case.id: case for case in ran.cases}

    async def finish(key: TrialKey) -> None:
        old, new = key.folder(source.path), key.folder(folder)
        attempts = read_attempts(old)
        if attempts and (trial := Trial(_unjudged(attempts[-1]), new)).end:
            same_judge = judge and judge == earlier.settings.judge_model
            verdicts = None
            if same_judge and not judge_failed(ran, as_run[key.case_id], old):
                verdicts = Recording.for_new_attempt([Trial(attempts[-1], old)], verdicts=True)
            case, trial_log = by_id[key.case_id], TrialLog(new)
            result = await marker.mark(arms[key.arm], key, case, trial, trial_log, verdicts)
            write_atomic(new / layout.RESULT, result.model_dump_json() + "\n")

    try:
        with locked(folder):
            # All logs come first: resuming a bundle that lacked one would call the agent.
            for key in planned_trials(manifest):
                _copy_trial(key.folder(source.path), key.folder(folder))
                await asyncio.sleep(0)  # lets Ctrl-C through
            bundle = start_bundle(folder, manifest, pack, expected)
            keys, total = planned_trials(manifest), manifest.planned
            await complete_bundle(bundle, keys, total, finish, providers.control, progress)
    finally:
        await providers.close()
        await pool.close()
    return bundle


def _unjudged(events: Sequence[Event]) -> list[Event]:
    return [e for e in events if not (isinstance(e, ModelCall) and e.purpose == "judge")]


def _copy_trial(old: Path, new: Path) -> None:
    trial_log = TrialLog(new)
    for attempt in read_attempts(old):
        for event in _unjudged(attempt):
            trial_log.append(event)
    trial_log.flush()
    for name in ("files", "state"):
        if (old / name).is_dir():
            shutil.copytree(old / name, new / name, symlinks=True)
