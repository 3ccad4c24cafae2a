"""--max-cost on a cluster: a worker asks the run's one ledger before each call."""

import asyncio
import os
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from benchpack._base.errors import Problem
from benchpack._bundle import TrialKey
from benchpack._models.budget import RunControl
from benchpack._models.ledger import Call, Ledger

Message = dict[str, Any]
_SIGN_OF_LIFE_SECONDS = 5
_SILENT_SECONDS = 120  # then the run is taken to have been killed


class Asker:
    """On a worker, in place of the ledger."""

    def __init__(self, control: RunControl, address: str, send: Callable[[Message], None]) -> None:
        self._control = control
        self._address = address
        self._send = send
        self._ids: dict[Call, str] = {}
        self._waiting: dict[str, Callable[[], object]] = {}
        self._alarm: asyncio.TimerHandle | None = None

    def ask(self, call: Call, go: Callable[[], object]) -> None:
        self._ids[call] = id = os.urandom(8).hex()
        self._waiting[id] = go
        asked = call.kind, call.size, call.ceiling
        self._send({"call": id, "key": call.trial, "ask": asked, "worker": self._address})
        if len(self._waiting) == 1:
            self._watch_for_silence()

    def settle(self, call: Call, cost: float | None, answered: bool) -> None:
        id = self._ids.pop(call)
        self._waiting.pop(id, None)
        self._send({"call": id, "key": call.trial, "settle": (cost, answered)})

    def hear(self, ids: list[str]) -> None:
        for id in ids:
            if go := self._waiting.pop(id, None):
                go()
        self._watch_for_silence()

    def _watch_for_silence(self) -> None:
        if self._alarm:
            self._alarm.cancel()
        self._alarm = asyncio.get_running_loop().call_later(_SILENT_SECONDS, self._give_up)

    def _give_up(self) -> None:
        if self._waiting:
            cause = f"a worker has not heard from the run for {_SILENT_SECONDS} s"
            self._control.halt("budget", Problem("--dask", cause, "Resume the run."))


class Granter:
    """Beside the ledger. `tell` gives a worker the ids of its calls that may go."""

    def __init__(self, ledger: Ledger, tell: Callable[[str, list[str]], Awaitable[object]]) -> None:
        self._ledger = ledger
        self._tell = tell
        # For each trial in flight: its open calls, and what its settled ones cost.
        self._calls: dict[TrialKey, dict[str, Call]] = {}
        self._heard: dict[TrialKey, float] = {}
        # For each worker: the calls that it has yet to hear of, and those that may go.
        self._untold: dict[str, dict[str, TrialKey]] = defaultdict(dict)
        self._granted: dict[str, asyncio.Queue[str]] = defaultdict(asyncio.Queue)
        self._tellers: dict[str, asyncio.Task[None]] = {}

    def begin(self, key: TrialKey) -> None:
        self._calls[key], self._heard[key] = {}, 0.0

    def hear(self, message: Message) -> None:
        key, id = TrialKey(*message["key"]), message["call"]
        if key not in self._calls:
            return
        if "ask" in message:
            worker = message["worker"]
            self._calls[key][id] = call = Call(key, *message["ask"])
            self._untold[worker][id] = key
            if worker not in self._tellers or self._tellers[worker].done():
                self._tellers[worker] = asyncio.create_task(self._keep_telling(worker))
            self._ledger.ask(call, partial(self._granted[worker].put_nowait, id))
        elif id in self._calls[key]:
            cost, answered = message["settle"]
            self._heard[key] += cost or 0
            self._ledger.settle(self._calls[key].pop(id), cost, answered)

    def end(self, key: TrialKey, paid: float | None) -> None:
        """A result may overtake its last messages. `paid` is None if its worker was lost."""
        calls, heard = self._calls.pop(key), self._heard.pop(key)
        if paid is not None:
            self._ledger.charge(key, max(0, paid - heard))
        for call in calls.values():
            self._ledger.settle(call, None if paid is None else 0, answered=False)

    def close(self) -> None:
        for task in self._tellers.values():
            task.cancel()

    async def _keep_telling(self, worker: str) -> None:
        untold, granted = self._untold[worker], self._granted[worker]
        ids: list[str] = []
        while untold:
            with suppress(TimeoutError):
                async with asyncio.timeout(_SIGN_OF_LIFE_SECONDS):
                    ids.append(await granted.get())
            ids += [granted.get_nowait() for _ in range(granted.qsize())]
            with suppress(Exception):  # it is told again, until its trials are known to be lost
                await self._tell(worker, ids)
                for id in ids:
                    untold.pop(id, None)
                ids = []
            for id in [id for id, key in untold.items() if id not in self._calls.get(key, ())]:
                del untold[id]
