"""When a call may be sent: a few until the model has answered, then as its limits allow."""

import asyncio
import time
from collections import defaultdict, deque

from benchpack._models.budget import RunControl

FIRST_CALLS = 3
# Refusals come quickly. A call that has had none for this long is being worked on.
ACCEPTED_SECONDS = 3.0
_TICKS = 30


class Probation:
    """Until a model has answered it gets three calls, of different cases, and the others wait."""

    def __init__(self) -> None:
        self.holding = True
        self._answered = False
        self._in_flight: set[str] = set()
        self._refused: dict[str, set[str]] = defaultdict(set)  # the cases, by refusal
        self._changed = asyncio.Event()

    async def enter(self, case: str) -> None:
        while self.holding and not self._has_room(case):
            self._changed.clear()
            await self._changed.wait()
        self._in_flight.add(case)

    def leave(self, case: str) -> None:
        self._in_flight.discard(case)
        self._changed.set()

    def end(self) -> None:
        self._answered, self.holding = True, False

    def refuses_all(self, case: str, refusal: str) -> bool:
        """Note a refusal. True once it is the set-up's fault, and not a case's."""
        if self._answered:
            return False
        self._refused[refusal].add(case)
        return len(self._refused[refusal]) >= FIRST_CALLS

    async def release_when_slow(self) -> None:
        for _ in range(_TICKS):  # so that time in which the loop was busy counts for little
            await asyncio.sleep(ACCEPTED_SECONDS / _TICKS)
        self.holding = False
        self._changed.set()

    def _has_room(self, case: str) -> bool:
        refused_alike: set[str] = max(self._refused.values(), key=len, default=set())
        asked = self._in_flight | refused_alike
        return not self._in_flight or (case not in asked and len(asked) < FIRST_CALLS)


class Pace:
    """Requests per minute, evenly spaced: providers also hold their limit over shorter spans."""

    def __init__(self, per_minute: float, control: RunControl) -> None:
        self._gap = 60 / per_minute
        self._control = control
        self._next = 0.0
        self._queue = asyncio.Lock()

    async def wait(self) -> None:
        async with self._queue:
            if (seconds := self._next - time.monotonic()) > 0:
                await self._control.sleep(seconds)
            self._next = time.monotonic() + self._gap


class Throttle:
    """Calls in flight: one fewer for each 429, and one more for about three replies."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._allowed = float(most)
        self._in_flight = 0
        self._waiting: deque[asyncio.Future[None]] = deque()

    @property
    def full(self) -> bool:
        return self._allowed < self._most and self._in_flight >= int(self._allowed)

    async def wait(self) -> None:
        while self.full:
            self._waiting.append(turn := asyncio.get_running_loop().create_future())
            await turn

    def enter(self) -> None:
        self._in_flight += 1

    def leave(self, rate_limited: bool) -> None:
        self._allowed = min(self._most, max(1, self._allowed + (-1 if rate_limited else 0.3)))
        self._in_flight -= 1
        while self._waiting and not self.full:
            if not (turn := self._waiting.popleft()).done():
                turn.set_result(None)
