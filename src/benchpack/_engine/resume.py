"""Finishing a run that was interrupted, or whose trials ended in errors."""

from collections.abc import Sequence
from pathlib import Path

from benchpack._base.errors import BenchError
from benchpack._base.progress import Progress, log, no_progress
from benchpack._base.text import count
from benchpack._base.threads import wait_for
from benchpack._bundle import Bundle, TrialKey, layout, open_bundle, planned_trials
from benchpack._bundle.bundle import locked, read_result, write_manifest
from benchpack._bundle.log import paid_for
from benchpack._engine.options import make_settings, refuse_withheld
from benchpack._engine.plan import allow_open_files, check_run, restore_player
from benchpack._engine.run import Run
from benchpack._engine.scheduler import connect_cluster, play_trials
from benchpack._engine.stored_pack import expected_in, pack_to_resume, refuse_changes
from benchpack._engine.upgrade import upgrade_in_place, with_current_scorers
from benchpack._engine.withheld import with_secrets
from benchpack._models.models import address_for


def resume(
    bundle: Bundle | str | Path,
    *,
    max_cost: float | None = None,
    concurrency: int | None = None,
    api_base: str | None = None,
    data_dir: str | Path | None = None,
    dask: str | None = None,
    rpm: float | str | Sequence[str] | None = None,
    progress: Progress = no_progress,
    judge_api_base: str | None = None,
    reader_api_base: str | None = None,
) -> Bundle:
    """Finish what is missing or errored, with the stored settings but for those given here."""
    path = bundle.path if isinstance(bundle, Bundle) else open_bundle(bundle).path
    given = {
        "max_cost": max_cost,
        "concurrency": concurrency,
        "api_base": api_base,
        "judge_api_base": judge_api_base,
        "reader_api_base": reader_api_base,
        "data_dir": data_dir,
        "dask": dask,
        "rpm": rpm,
    }
    with locked(path):
        opened = open_bundle(path)  # again, as another resume may have changed the settings
        manifest = opened.manifest
        manifest.settings = make_settings(given, manifest.settings)
        if dask == "none":
            manifest.settings.dask = None
        if keys := _unfinished(opened):
            wait_for(_resume(opened, keys, progress))
            return opened
        log.info("Nothing to resume: every trial has its result.")
        (path / layout.STOPPED).unlink(missing_ok=True)
    opened.table_path("trials")  # rebuilds those that a kill kept from being written
    return with_current_scorers(opened)


async def _resume(bundle: Bundle, keys: list[TrialKey], progress: Progress) -> None:
    manifest, pack = bundle.manifest, pack_to_resume(bundle)
    ids = {case.id for case in manifest.cases}
    cases = [case for case in pack.cases if case.id in ids]
    calls_model = not manifest.settings.replay
    arms = [with_secrets(arm, calls_model=calls_model) for arm in manifest.arms]
    players = [restore_player(pack, arm) for arm in arms]
    expected = expected_in(bundle)
    run = Run(pack, cases, players, manifest.settings, manifest.prices, expected, manifest.run_id)
    addresses = [address_for(purpose, run.settings) for _, purpose in run.models_in_use()]
    refuse_withheld(run.settings, [run.settings.dask, *addresses])
    check_run(run)
    allow_open_files(run)
    async with connect_cluster(run.settings) as cluster, run.opened():
        await run.load_data(progress)
        refuse_changes("the data", manifest.data, run.data.hashes)
        await upgrade_in_place(bundle, run)
        write_manifest(bundle.path, manifest)
        if run.settings.max_cost is not None:
            run.models.control.spent = _spent(bundle)
        log.info("Resuming %s of %s", count(len(keys), "trial"), bundle.path)
        await play_trials(run, cluster, bundle, keys, len(keys), progress)


def _unfinished(bundle: Bundle) -> list[TrialKey]:
    """Errored trials come last: one that always fails must not keep the others from running."""
    missing: list[TrialKey] = []
    errored: list[TrialKey] = []
    for key in planned_trials(bundle.manifest):
        try:
            result = read_result(key.folder(bundle.path))
        except BenchError:
            result = None
        if result is None or result.stop_reason == "budget":
            missing.append(key)
        elif result.outcome == "error":
            errored.append(key)
    return missing + errored


def _spent(bundle: Bundle) -> float:
    return sum(paid_for(key.folder(bundle.path)) for key in planned_trials(bundle.manifest))
