"""Starting a run."""

from collections.abc import Iterable
from contextlib import AbstractAsyncContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from benchpack._base.errors import bad_input
from benchpack._base.plugins import require_extra
from benchpack._base.progress import Progress, log, no_progress
from benchpack._base.text import count
from benchpack._base.threads import wait_for
from benchpack._bundle import Bundle, TrialKey, layout, planned_trials
from benchpack._bundle.bundle import locked
from benchpack._engine.new_bundle import check_out, describe_run, start_bundle
from benchpack._engine.open_files import allow_open_files
from benchpack._engine.options import RunOptions
from benchpack._engine.planning import plan_run
from benchpack._engine.scheduler import complete_bundle
from benchpack._engine.stage import Stage, open_stage
from benchpack._engine.trials import TrialRunner
from benchpack._packs import Pack
from benchpack._spec.results import Settings

if TYPE_CHECKING:
    from benchpack._engine.cluster.connection import Cluster


def run(pack: Pack | str | Path, **options: Unpack[RunOptions]) -> Bundle:
    """Play every arm on every case, and write a bundle. The options are those of `bench run`."""
    return wait_for(run_async(pack, **options))


async def run_async(pack: Pack | str | Path, **options: Unpack[RunOptions]) -> Bundle:
    """As `run`, in the caller's event loop."""
    plan, progress = plan_run(pack, options), options.get("progress") or no_progress
    out = Path(given) if (given := options.get("out")) else None
    check_out(out, plan.pack)
    allow_open_files(plan)
    async with connect_cluster(plan.settings) as cluster, open_stage(plan, progress) as stage:
        arms = [player.arm for player in plan.players]
        manifest = describe_run(
            plan.pack, plan.cases, arms, plan.settings, plan.prices, stage.data.hashes
        )
        folder = out or layout.RUNS / manifest.run_id
        folder.mkdir(parents=True, exist_ok=True)
        with locked(folder):
            bundle = start_bundle(folder, manifest, plan.pack, stage.expected)
            log.info("Running %s into %s", count(manifest.planned, "trial"), folder)
            keys = planned_trials(manifest)
            await play_trials(stage, cluster, bundle, keys, manifest.planned, progress)
    return bundle


async def play_trials(
    stage: Stage,
    cluster: "Cluster | None",
    bundle: Bundle,
    keys: Iterable[TrialKey],
    total: int,
    progress: Progress,
) -> None:
    control = stage.providers.control
    progress("trials", 0, total)
    async with (
        cluster.playing(stage, bundle)
        if cluster
        else nullcontext(TrialRunner(stage, bundle.manifest.run_id, bundle.path).finish)
    ) as finish:
        await complete_bundle(bundle, keys, total, finish, control, progress)


def connect_cluster(settings: Settings) -> "AbstractAsyncContextManager[Cluster | None]":
    if not settings.dask:
        return nullcontext()
    if settings.replay:
        raise bad_input("--dask", "a replay calls no model and runs here", "Leave --dask out.")
    require_extra("dask", "distributed", needed_by="--dask")
    from benchpack._engine.cluster.connection import connect

    return connect(settings.dask)
