"""Running a user's blocking function beside the event loop."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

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
