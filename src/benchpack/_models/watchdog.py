"""Telling a frozen server from a slow model: only the first ignores a second, trivial request."""

import asyncio

import aiohttp

from benchpack._base.loop_time import FreeTimeout, free_time
from benchpack._models.network import open_session
from benchpack._models.retries import Client
from benchpack._spec.messages import ModelError, Reply, Request

SILENT_SECONDS = 25
PROBE_SECONDS = 20


class Watchdog:
    """A client whose calls end when its server freezes."""

    def __init__(self, client: Client, api_base: str) -> None:
        self._client = client
        self._api_base = api_base
        self._calls: set[asyncio.Timeout] = set()
        self._heard = free_time()
        self._watch: asyncio.Task[None] | None = None

    async def complete(self, model: str, request: Request) -> Reply:
        self._watch = self._watch or asyncio.create_task(self._end_calls_when_frozen())
        if not self._calls:
            self._heard = free_time()
        try:
            async with asyncio.timeout(None) as call:
                self._calls.add(call)
                reply = await self._client.complete(model, request)
        except TimeoutError:
            raise ModelError("frozen", "its server does not answer any request") from None
        finally:
            self._calls.discard(call)
        self._heard = free_time()
        return reply

    async def close(self) -> None:
        if self._watch:
            self._watch.cancel()
        await self._client.close()

    async def _end_calls_when_frozen(self) -> None:
        while True:
            await asyncio.sleep(SILENT_SECONDS / 10)
            heard = self._heard
            if not self._calls or free_time() - heard < SILENT_SECONDS:
                continue
            if not await self._shows_life() and heard == self._heard:
                for call in self._calls:
                    call.reschedule(0)
            self._heard = free_time()

    async def _shows_life(self) -> bool:
        """False only if a plain GET meets silence. A refusal is a sign of life too."""
        try:
            async with (
                FreeTimeout(PROBE_SECONDS),
                open_session(self._api_base) as session,
            ):
                (await session.get(self._api_base, allow_redirects=False)).close()
        except (TimeoutError, aiohttp.ClientError) as error:
            return not isinstance(error, TimeoutError)
        return True
