"""What a run may spend on models, and the decision to stop calling them."""

import asyncio
from contextlib import suppress

from benchpack._base.errors import Problem
from benchpack._spec.events import StopReason, TrialStopped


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

    def lift_halt(self) -> None:
        self.problem = None
        self._halted.clear()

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
