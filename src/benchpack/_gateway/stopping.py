"""How a trial, or the whole run, ends before its time."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from benchpack._base.errors import Problem
from benchpack._spec.events import StopReason


class TrialStopped(Exception):
    """The trial is over. An agent lets this pass; every later call raises it again."""

    def __init__(self, reason: StopReason, detail: str) -> None:
        super().__init__(detail)
        self.reason: StopReason = reason


class RunControl:
    """What all trials of a run share: the spend, and the decision to stop."""

    def __init__(self, max_cost: float | None = None) -> None:
        self.max_cost = max_cost
        self.spent = 0.0
        self.problem: Problem | None = None
        self.reason: StopReason = "provider_error"
        self._halted = asyncio.Event()

    def halt(self, reason: StopReason, problem: Problem) -> None:
        """Start no further model call. Those in flight finish and are kept."""
        if not self.problem:
            self.problem, self.reason = problem, reason
            self._halted.set()

    def check_budget(self) -> None:
        if self.max_cost is not None and self.spent >= self.max_cost:
            cause = f"the budget of ${self.max_cost:g} is used up"
            self.halt("budget", Problem("", cause, "Resume with a higher --max-cost."))

    def permit_call(self) -> None:
        self.check_budget()
        if self.problem:
            raise TrialStopped(self.reason, self.problem.cause)

    async def sleep(self, seconds: float) -> None:
        """Wakes early if the run is halted."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._halted.wait(), seconds)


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
        self._ring_in(None if self._pauses else self.limit - self.elapsed)

    def end_within(self, seconds: float) -> None:
        self._ring_in(seconds)
        self.timeout = None

    @contextmanager
    def paused(self) -> Iterator[None]:
        if not self._pauses:
            self._paused_at = time.monotonic()
            self._ring_in(None)
        self._pauses += 1
        try:
            yield
        finally:
            self._pauses -= 1
            if not self._pauses:
                self.add(self._paused_at - time.monotonic())

    def _ring_in(self, seconds: float | None) -> None:
        if self.timeout and not self.timeout.expired():
            now = asyncio.get_running_loop().time()
            self.timeout.reschedule(None if seconds is None else now + seconds)
