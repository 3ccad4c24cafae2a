"""Finishing a run that was interrupted, or whose trials ended in errors."""

from pathlib import Path

from benchpack._base.errors import BenchError
from benchpack._base.progress import Progress, log, no_progress
from benchpack._base.text import count
from benchpack._base.threads import wait_for
from benchpack._bundle import Bundle, TrialKey, layout, open_bundle, planned_trials
from benchpack._bundle.bundle import locked, read_result, rebuild_tables, write_manifest
from benchpack._bundle.log import paid_for
from benchpack._engine.arms import restore_player
from benchpack._engine.expected import read_expected
from benchpack._engine.new_bundle import scorer_versions
from benchpack._engine.open_files import allow_open_files
from benchpack._engine.planning import RunPlan, check_plan
from benchpack._engine.runs import connect_cluster, play_trials
from benchpack._engine.settings import make_settings
from benchpack._engine.stage import open_stage
from benchpack._engine.stored_pack import pack_to_resume, refuse_changes


def resume(
    bundle: Bundle | str | Path,
    *,
    max_cost: float | None = None,
    concurrency: int | None = None,
    api_base: str | None = None,
    data_dir: str | Path | None = None,
    dask: str | None = None,
    progress: Progress = no_progress,
) -> Bundle:
    """Finish what is missing or errored, with the stored settings but for those given here."""
    path = bundle.path if isinstance(bundle, Bundle) else open_bundle(bundle).path
    given = {
        "max_cost": max_cost,
        "concurrency": concurrency,
        "api_base": api_base,
        "data_dir": data_dir,
        "dask": dask,
    }
    with locked(path):
        opened = open_bundle(path)  # again, as another resume may have changed the settings
        manifest = opened.manifest
        manifest.settings = make_settings(given, manifest.settings)
        if dask == "none":
            manifest.settings.dask = None
        wait_for(_resume(opened, progress))
    return opened


async def _resume(bundle: Bundle, progress: Progress) -> None:
    manifest, keys = bundle.manifest, _unfinished(bundle)
    pack = pack_to_resume(bundle)
    if not keys:
        log.info("Nothing to resume: every trial has its result.")
        (bundle.path / layout.STOPPED).unlink(missing_ok=True)
        rebuild_tables(bundle)
        return
    ids = {case.id for case in manifest.cases}
    cases = [case for case in pack.cases if case.id in ids]
    refuse_changes("the scorers", manifest.scorer_versions, scorer_versions(pack, cases))
    players = [restore_player(pack, arm) for arm in manifest.arms]
    plan = RunPlan(pack, cases, players, manifest.settings, manifest.prices)
    check_plan(plan)
    allow_open_files(plan)
    expected = read_expected(bundle.path / layout.PACK / layout.EXPECTED)
    async with (
        connect_cluster(plan.settings) as cluster,
        open_stage(plan, progress, expected) as stage,
    ):
        refuse_changes("the data", manifest.data, stage.data.hashes)
        write_manifest(bundle.path, manifest)
        control = stage.providers.control
        control.spent = _spent(bundle) if control.max_cost is not None else 0
        log.info("Resuming %s of %s", count(len(keys), "trial"), bundle.path)
        await play_trials(stage, cluster, bundle, keys, len(keys), progress)


def _unfinished(bundle: Bundle) -> list[TrialKey]:
    """Errored trials come last: one that always fails must not keep the others from running."""
    missing: list[TrialKey] = []
    errored: list[TrialKey] = []
    for key in planned_trials(bundle.manifest):
        try:
            result = read_result(key.folder(bundle.path))
        except BenchError:
            result = None
        if result is None:
            missing.append(key)
        elif result.outcome == "error":
            (missing if result.stop_reason == "budget" else errored).append(key)
    return missing + errored


def _spent(bundle: Bundle) -> float:
    return sum(paid_for(key.folder(bundle.path)) for key in planned_trials(bundle.manifest))
