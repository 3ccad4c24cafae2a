"""Reaching a Dask cluster."""

import logging
import signal
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from typing import Any

from benchpack._base.errors import bad_input
from benchpack._base.secrets import describe_exception
from benchpack._bundle import Bundle, TrialKey
from benchpack._engine.cluster.dispatch import Dispatch
from benchpack._engine.cluster.worker import dask
from benchpack._engine.stage import Stage

_CONNECT_SECONDS = 10


class Cluster:
    def __init__(self, client: Any) -> None:
        self._client = client

    @asynccontextmanager
    async def playing(
        self, stage: Stage, bundle: Bundle
    ) -> AsyncIterator[Callable[[TrialKey], Awaitable[None]]]:
        dispatch = Dispatch(self._client, stage, bundle)
        try:
            yield dispatch.finish
        finally:
            await dispatch.close()


@asynccontextmanager
async def connect(address: str) -> AsyncIterator[Cluster]:
    async with AsyncExitStack() as stack:
        target = address
        if address == "local":
            with _children_deaf_to_ctrl_c():
                target = await stack.enter_async_context(_local())
        client = dask.Client(
            target, asynchronous=True, set_as_default=False, timeout=_CONNECT_SECONDS
        )
        stack.push_async_callback(client.close)
        try:
            await client
        except (OSError, ValueError) as error:
            cause = f"no scheduler answers at {address}: {describe_exception(error)}"
            fix = 'Give its address, such as tcp://127.0.0.1:8786, or "local".'
            raise bad_input("--dask", cause, fix) from None
        yield Cluster(client)


@contextmanager
def _children_deaf_to_ctrl_c() -> Iterator[None]:
    """A terminal signals the workers too, and each would print a traceback. The run stops them."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # starting it unblocks the signal
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _local() -> Any:
    return dask.LocalCluster(
        host="127.0.0.1",
        threads_per_worker=1,
        memory_limit=None,
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        silence_logs=logging.CRITICAL,
        asynchronous=True,
    )
