"""What a run may spend on models, and the decision to stop calling them."""

import asyncio
from collections.abc import Hashable
from contextlib import suppress

from benchpack._base.clock import Clock
from benchpack._base.errors import Problem
from benchpack._models.ledger import Call, Ledger, Reservations
from benchpack._spec.events import StopReason, TrialStopped


class RunControl:
    """What all trials of a run share: the spend, and the decision to stop."""

    def __init__(self, max_cost: float | None = None) -> None:
        self.max_cost = max_cost
        self.ledger = None if max_cost is None else Ledger(max_cost, self._halt_used_up)
        self.reservations: Reservations | None = self.ledger  # a cluster's workers ask the run's
        self.problem: Problem | None = None
        self.reason: StopReason = "provider_error"
        self._halted = asyncio.Event()
        self._waiting_for_room: set[asyncio.Event] = set()

    def halt(self, reason: StopReason, problem: Problem) -> None:
        """Start no further model call. Those in flight finish and are kept."""
        if not self.problem:
            self.problem, self.reason = problem, reason
            for event in (self._halted, *self._waiting_for_room):
                event.set()

    def lift_halt(self) -> None:
        self.problem = None
        self._halted.clear()

    def _halt_used_up(self) -> None:
        cause = f"the budget of ${self.max_cost:g} is used up"
        self.halt("budget", Problem("", cause, "Resume with a higher --max-cost."))

    async def wait_for_room(self, call: Call, clock: Clock) -> None:
        """Until the budget allows the call or the run is halted, which is not the agent's time."""
        assert self.reservations
        room = asyncio.Event()
        self.reservations.ask(call, room.set)
        if room.is_set() or self.problem:
            return
        self._waiting_for_room.add(room)
        try:
            with clock.paused():
                await room.wait()
        finally:
            self._waiting_for_room.remove(room)

    def end_trial(self, trial: Hashable) -> None:
        if self.ledger:
            self.ledger.end_trial(trial)

    def permit_call(self) -> None:
        if self.problem:
            raise TrialStopped(self.reason, self.problem.cause)

    async def sleep(self, seconds: float) -> None:
        """Wakes early if the run is halted."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._halted.wait(), seconds)
