"""Time that stands still while the event loop is held up, and time-outs that keep to it.

All trials share one loop. While one of them blocks it, or hundreds queue for it, no reply can be
heard, so that time says nothing of the model, server or tool that is being waited for.
"""

import asyncio
import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import Context

_BEAT_SECONDS = 0.01
_SLACK_SECONDS = 0.002  # an idle loop's timers are this late too
_CROWDED_SECONDS = 0.02  # after a beat this late, the next follows at once


class _Pulse(threading.local):
    """A timer on this thread's loop. However late it fires, the loop was held up that long."""

    loop: asyncio.AbstractEventLoop | None = None
    users = 0
    due = math.inf
    lost = 0.0

    def join(self, loop: asyncio.AbstractEventLoop) -> None:
        self.users += 1
        if self.loop is not loop:
            self.loop = loop
            self.beat(loop)

    def beat(self, loop: asyncio.AbstractEventLoop) -> None:
        if loop is not self.loop:
            return
        now = time.monotonic()
        late = max(0.0, now - self.due)
        self.lost += late
        if not self.users:
            self.loop, self.due = None, math.inf
            return
        wait = 0 if late > _CROWDED_SECONDS else _BEAT_SECONDS
        self.due = now + wait + _SLACK_SECONDS
        loop.call_later(wait, self.beat, loop, context=Context())


_pulse = _Pulse()


def free_time(now: float | None = None) -> float:
    """Like time.monotonic, less what the loop of this thread lost while it was `watched`."""
    return min(now or time.monotonic(), _pulse.due) - _pulse.lost


@contextmanager
def watched() -> Iterator[None]:
    _pulse.join(asyncio.get_running_loop())
    try:
        yield
    finally:
        _pulse.users -= 1


class FreeTimeout:
    """Like asyncio.timeout, in free time. Every request has one, so it sets a single timer."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._expired = False

    async def __aenter__(self) -> None:
        task = asyncio.current_task()
        assert task
        self._task, self._cancelling = task, task.cancelling()
        _pulse.join(task.get_loop())
        self._deadline = free_time() + self._seconds
        self._alarm = task.get_loop().call_later(self._seconds, self._check)

    async def __aexit__(self, kind: type[BaseException] | None, *_: object) -> None:
        _pulse.users -= 1
        self._alarm.cancel()
        is_ours = self._expired and self._task.uncancel() <= self._cancelling
        if is_ours and kind is asyncio.CancelledError:
            raise TimeoutError

    def _check(self) -> None:
        if (left := self._deadline - free_time()) > 0:
            self._alarm = self._task.get_loop().call_later(max(left, _BEAT_SECONDS), self._check)
        else:
            self._expired = True
            self._task.cancel()
