"""Playing the trials that a bundle still lacks, several at a time."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress

from benchpack._base.errors import BenchError, Incomplete, Problem
from benchpack._base.files import write_atomic
from benchpack._base.progress import Progress
from benchpack._bundle import Bundle, TrialKey, layout
from benchpack._bundle.bundle import rebuild_tables
from benchpack._gateway.stopping import RunControl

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
