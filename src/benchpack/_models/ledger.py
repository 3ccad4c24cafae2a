"""Keeping to --max-cost: what the calls in flight may yet cost, and who goes next.

A call is sent while the spend and what is set aside for the others stay under the cap, so only the
last call can pass it. Near the cap the oldest trials go first, and a younger one waits unless the
money should last for it too. The oldest never waits for that, so a run that fits always ends.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from math import fsum
from typing import Protocol

_MARGIN = 2  # times the dearest call so far
_DOUBT_LEFT = 0.25  # of a call's ceiling, after each reply of its kind
_DOUBTED_REPLIES = 12
_CALLS_IN_A_TRIAL = 8  # assumed until a trial has ended
_NOISE = 1e-12  # in sums of dollars


@dataclass(frozen=True, eq=False)
class Call:
    """One try, before its cost is known."""

    trial: Hashable
    kind: str  # calls of one model and purpose are expected to cost alike
    size: int  # of the prompt, in characters
    ceiling: float  # what it is unlikely to exceed, going by the price alone


class Reservations(Protocol):
    def ask(self, call: Call, go: Callable[[], object]) -> None:
        """Calls `go`, now or later, when there is room for the call or there never will be."""

    def settle(self, call: Call, cost: float | None, answered: bool) -> None:
        """Ends every `ask`. The cost is None for a call that was sent and given up."""


@dataclass
class _Kind:
    """What the replies of one kind have cost."""

    replies: int = 0
    dearest: float = 0.0
    largest: int = 1

    def learn(self, size: int, cost: float) -> bool:
        """Whether this changes the estimates."""
        self.replies += 1
        is_news = self.replies <= _DOUBTED_REPLIES or cost > self.dearest or size > self.largest
        self.dearest, self.largest = max(self.dearest, cost), max(self.largest, size)
        return is_news

    def estimate(self, call: Call) -> float:
        growth = min(call.ceiling, self.dearest * max(0, call.size / self.largest - 1))
        # The first replies to come are the short ones, so they are trusted only by degrees.
        doubt = call.ceiling * _DOUBT_LEFT**self.replies if self.replies < _DOUBTED_REPLIES else 0
        return _MARGIN * (self.dearest + growth) + doubt


@dataclass
class _Trial:
    paid: float = 0.0
    waiting: deque[tuple[Call, Callable[[], object]]] = field(default_factory=deque)


class Ledger:
    """A run has one, even on a cluster. `on_used_up` is called when a call has to be refused."""

    def __init__(self, cap: float, on_used_up: Callable[[], None]) -> None:
        self.spent = 0.0
        self._cap = cap - _NOISE
        self._on_used_up = on_used_up
        self._kinds: dict[str, _Kind] = defaultdict(_Kind)
        self._in_flight: dict[Call, float] = {}  # and what is set aside for each
        self._set_aside = 0.0
        self._trials: dict[Hashable, _Trial] = defaultdict(_Trial)  # oldest first
        self._waiting = 0
        self._ended_trials = 0
        self._paid_by_ended = 0.0
        self._assumed_trial_cost = 0.0

    def ask(self, call: Call, go: Callable[[], object]) -> None:
        trial = self._trials[call.trial]
        lasts_for_all = self.spent + len(self._trials) * self._trial_cost < self._cap
        if lasts_for_all and self._has_room and not self._waiting:
            self._reserve(call)
            go()
        else:
            trial.waiting.append((call, go))
            self._waiting += 1
            self._admit()

    def settle(self, call: Call, cost: float | None, answered: bool) -> None:
        kind = self._kinds[call.kind]
        if call in self._in_flight:
            self._set_aside -= self._in_flight.pop(call)
        elif trial := self._trials.get(call.trial):
            others = deque(each for each in trial.waiting if each[0] is not call)
            self._waiting -= len(trial.waiting) - len(others)
            trial.waiting = others
            cost = cost or 0
        cost = kind.dearest if cost is None else cost  # the provider may well bill it
        if (answered and kind.learn(call.size, cost)) or not self._in_flight:
            self._in_flight = {c: self._kinds[c.kind].estimate(c) for c in self._in_flight}
            self._set_aside = fsum(self._in_flight.values())
        self._assumed_trial_cost = max(self._assumed_trial_cost, _CALLS_IN_A_TRIAL * cost)
        self.charge(call.trial, cost)

    def charge(self, trial_id: Hashable, cost: float) -> None:
        self.spent += cost
        if trial := self._trials.get(trial_id):
            trial.paid += cost
            self._assumed_trial_cost = max(self._assumed_trial_cost, 2 * trial.paid)
        self._admit()

    def end_trial(self, trial_id: Hashable) -> None:
        if trial := self._trials.pop(trial_id, None):
            self._waiting -= len(trial.waiting)
            if trial.paid:
                self._ended_trials += 1
                self._paid_by_ended += trial.paid
            self._admit()

    @property
    def _has_room(self) -> bool:
        return self.spent + self._set_aside < self._cap

    @property
    def _trial_cost(self) -> float:
        ended = self._ended_trials
        return self._paid_by_ended / ended if ended else self._assumed_trial_cost

    def _reserve(self, call: Call) -> None:
        self._in_flight[call] = estimate = self._kinds[call.kind].estimate(call)
        self._set_aside += estimate

    def _admit(self) -> None:
        if not self._waiting:
            return
        if used_up := self.spent >= self._cap:
            self._on_used_up()
        promised, trial_cost = self.spent, self._trial_cost
        for older, trial in enumerate(self._trials.values()):
            promised += max(0, trial_cost - trial.paid)
            if not used_up and older and promised > self._cap + 2 * _NOISE:
                return
            while trial.waiting:
                if not used_up and not self._has_room:
                    return
                call, go = trial.waiting.popleft()
                self._waiting -= 1
                self._reserve(call)
                go()
