"""Telling a frozen server from a slow model: only the first ignores a second, trivial request."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from benchpack._spec.messages import Model, ModelError, Reply, Request

SILENT_SECONDS = 25
PROBE_SECONDS = 20


class Watched:
    def __init__(self, model: Model, probe: Callable[[float], Awaitable[bool]]) -> None:
        self._model = model
        self._probe = probe
        self._calls: set[asyncio.Timeout] = set()
        self._heard = time.monotonic()
        self._watch: asyncio.Task[None] | None = None

    async def complete(self, request: Request) -> Reply:
        self._watch = self._watch or asyncio.create_task(self._end_calls_when_frozen())
        if not self._calls:
            self._heard = time.monotonic()
        try:
            async with asyncio.timeout(None) as call:
                self._calls.add(call)
                reply = await self._model.complete(request)
        except TimeoutError:
            raise ModelError("frozen", "its server does not answer any request") from None
        finally:
            self._calls.discard(call)
        self._heard = time.monotonic()
        return reply

    async def close(self) -> None:
        if self._watch:
            self._watch.cancel()
        await self._model.close()

    async def _end_calls_when_frozen(self) -> None:
        while True:
            await asyncio.sleep(SILENT_SECONDS / 10)
            heard = self._heard
            if not self._calls or time.monotonic() - heard < SILENT_SECONDS:
                continue
            if not await self._probe(PROBE_SECONDS) and heard == self._heard:
                for call in self._calls:
                    call.reschedule(0)
            self._heard = time.monotonic()
