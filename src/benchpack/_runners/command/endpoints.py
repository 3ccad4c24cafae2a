"""One trial's server on loopback: the tools and the model, behind that trial's token."""

import asyncio
import hmac
import secrets
from typing import Any, Self

from aiohttp import web

from benchpack._base import limits
from benchpack._gateway import Gateway, TrialStopped
from benchpack._runners.command.mcp_tools import McpTools
from benchpack._runners.command.metering import Metering, refusal
from benchpack._runners.requested import RequestedCalls

HOST = "127.0.0.1"
_REQUEST_BYTES = 64 * limits.MB


class Endpoints:
    def __init__(self, gateway: Gateway, window: int | None) -> None:
        self.token = f"sk-bench-{secrets.token_hex(20)}"  # in a shape that redaction knows
        self.address = ""
        self.stopped = asyncio.Event()
        self.calls = RequestedCalls(gateway)
        self._metering = Metering(gateway, self.calls, window)
        self._tools = McpTools(gateway, self.calls, self.stopped.set, _REQUEST_BYTES)
        self._tasks: set[asyncio.Task[Any]] = set()
        self._open = True
        app = web.Application(client_max_size=_REQUEST_BYTES)
        app.router.add_route("*", "/{path:.*}", self._handle)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)

    async def __aenter__(self) -> Self:
        await self._runner.setup()
        await web.TCPSite(self._runner, HOST, 0).start()
        self.address = f"http://{HOST}:{self._runner.addresses[0][1]}"
        self._tasks.add(asyncio.create_task(self._tools.serve()))
        return self

    async def __aexit__(self, *_: object) -> None:
        # Nothing may reach the trial's log once the trial has ended.
        self._open = False
        for task in self._tasks:
            task.cancel()
        try:
            await asyncio.gather(*self._tasks, return_exceptions=True)
        finally:
            await self._runner.cleanup()

    async def _handle(self, request: web.Request) -> web.StreamResponse:
        # The MCP address carries the token, so that a client needs nothing but the address.
        parts = request.path.strip("/").split("/")
        key = request.headers.get("Authorization", "").removeprefix("Bearer ")
        given = parts[1] if parts[0] == "mcp" and len(parts) == 2 else key
        known = hmac.compare_digest(given.encode(errors="replace"), self.token.encode())
        if not (known and self._open):
            return refusal(401, "Use this trial's OPENAI_API_KEY and BENCH_MCP_URL.")
        task = asyncio.current_task()
        assert task
        self._tasks.add(task)
        try:
            return await self._route(request, parts)
        except TrialStopped as stopped:
            self.stopped.set()
            return refusal(400, f"The trial is over: {stopped}")
        except ConnectionError:
            return refusal(400, "The request broke off.")
        finally:
            self._tasks.discard(task)

    async def _route(self, request: web.Request, parts: list[str]) -> web.StreamResponse:
        if parts[0] == "mcp":
            return await self._tools.handle(request)
        if (request.method, parts[-2:]) == ("POST", ["chat", "completions"]):
            return await self._metering.complete(request)
        if (request.method, parts[-1]) == ("GET", "models"):
            return self._metering.models()
        return refusal(404, "bench meters POST /v1/chat/completions only.")
