"""Playing the trials that a bundle still lacks, several at a time."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress

from benchpack._base.errors import BenchError, Incomplete, Problem, bad_input
from benchpack._base.files import write_atomic
from benchpack._base.progress import Progress
from benchpack._bundle import Bundle, TrialKey, layout
from benchpack._bundle.bundle import rebuild_tables
from benchpack._engine.planning import RunPlan
from benchpack._engine.providers import judge_address
from benchpack._gateway.stopping import RunControl

_SPARE_FILES = 128  # for SQL workers, logs and the libraries
_PROGRAM_FILES = 5  # its pipes, and its connections to our endpoints
_QUICK_TO_TABULATE = 500  # trials; past this, an interrupted run leaves its tables to the reader


async def complete_bundle(
    bundle: Bundle,
    keys: Iterable[TrialKey],
    total: int,
    finish: Callable[[TrialKey], Awaitable[object]],
    control: RunControl,
    progress: Progress,
) -> None:
    """`total` counts the keys. The caller holds the bundle's lock."""
    # Tables that no longer match trials/ must not outlive a kill.
    for name in (layout.STOPPED, *(f"{table}.parquet" for table in layout.TABLES)):
        (bundle.path / name).unlink(missing_ok=True)
    remaining, done = iter(keys), 0

    async def work() -> None:
        nonlocal done
        while not control.problem and (key := next(remaining, None)):
            await finish(key)
            done += 1
            progress("trials", done, total)
            await asyncio.sleep(0)  # a simulated trial may never yield, and Ctrl-C must get through

    progress("trials", 0, total)
    workers = min(bundle.manifest.settings.concurrency, total)
    try:
        await all_or_first_error([work() for _ in range(workers)])
        if control.problem:
            write_atomic(bundle.path / layout.STOPPED, str(control.problem))
        rebuild_tables(bundle)
    except asyncio.CancelledError:
        if bundle.manifest.planned - total + done <= _QUICK_TO_TABULATE:
            with suppress(OSError):
                rebuild_tables(bundle)
        raise
    except BenchError as error:  # by now something may have been spent
        raise Incomplete(*error.problems) from error
    except OSError as error:
        fix = f"Mend that, then run: bench resume {bundle.path}"
        cause = f"the run stopped, as it cannot write: {error.strerror or error}"
        raise Incomplete(Problem(str(error.filename or bundle.path), cause, fix)) from error


async def all_or_first_error(jobs: list[Awaitable[None]]) -> None:
    tasks = [asyncio.ensure_future(job) for job in jobs]
    try:
        await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            if not task.cancelling():
                task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


def _files_per_trial(plan: RunPlan) -> int:
    """A connection stays open at each address that a trial has used."""
    settings = plan.settings
    models = [(player.arm.model, settings.api_base) for player in plan.players]
    models.append((settings.judge_model, judge_address(settings)))
    places = {address or name.partition("/")[0] for name, address in models if name}
    starts_programs = any(player.runner.kind == "command" for player in plan.players)
    return max(1, len(places)) + _PROGRAM_FILES * starts_programs


def allow_open_files(plan: RunPlan) -> None:
    """Raise the soft limit, or say what to raise."""
    try:
        import resource
    except ImportError:  # Windows
        return
    trials = len(plan.players) * len(plan.cases) * plan.settings.repeats
    concurrency = min(plan.settings.concurrency, trials)
    needed = concurrency * _files_per_trial(plan) + _SPARE_FILES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if hard != resource.RLIM_INFINITY and hard < needed:
        cause = f"{concurrency} trials at once need {needed} open files, and the limit is {hard}"
        raise bad_input("--concurrency", cause, f"Lower it, or raise the limit: ulimit -n {needed}")
    wanted = 8 * needed if hard == resource.RLIM_INFINITY else min(hard, 8 * needed)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
