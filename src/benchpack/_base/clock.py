"""The time that a trial has used, and its time limit."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager


class Clock:
    """A trial's own time. What a provider's trouble costs is not the agent's doing."""

    def __init__(self, limit: float) -> None:
        self.limit = limit
        self.timeout: asyncio.Timeout | None = None  # set while the agent runs
        self._started = time.monotonic()
        self._paused_at = 0.0
        self._pauses = 0

    @property
    def elapsed(self) -> float:
        return max(0.0, (self._paused_at if self._pauses else time.monotonic()) - self._started)

    def add(self, seconds: float) -> None:
        self._started -= seconds
        self._set_alarm(None if self._pauses else self.limit - self.elapsed)

    def refund(self, seconds: float) -> None:
        self.add(-seconds)

    def end_within(self, seconds: float) -> None:
        self._set_alarm(seconds)
        self.timeout = None

    @contextmanager
    def paused(self) -> Iterator[None]:
        if not self._pauses:
            self._paused_at = time.monotonic()
            self._set_alarm(None)
        self._pauses += 1
        try:
            yield
        finally:
            self._pauses -= 1
            if not self._pauses:
                self.refund(time.monotonic() - self._paused_at)

    def _set_alarm(self, seconds: float | None) -> None:
        if self.timeout and not self.timeout.expired():
            now = asyncio.get_running_loop().time()
            self.timeout.reschedule(None if seconds is None else now + seconds)
