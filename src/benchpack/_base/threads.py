"""Crossing between blocking code and the event loop."""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")


async def in_daemon_thread(call: Callable[[], T]) -> T:
    """Unlike asyncio.to_thread, a call that hangs holds up neither other calls nor Ctrl-C."""
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(call())
        except BaseException as error:
            # SystemExit would end the run, and a future cannot carry StopIteration.
            safe = isinstance(error, Exception) and not isinstance(error, StopIteration)
            outcome.set_exception(error if safe else RuntimeError(f"it raised {error!r}"))

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(outcome)


def in_event_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


def wait_for(work: Coroutine[Any, Any, T]) -> T:
    """Run to the end, also where a loop is running already, as in a notebook."""
    if not in_event_loop():
        return asyncio.run(work)
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, work).result()
