"""The case's tools as an MCP server of the official library, answering aiohttp's requests."""

import asyncio
from collections.abc import Callable, MutableMapping
from contextlib import suppress
from typing import Any

from aiohttp import web
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from benchpack._base.version import __version__
from benchpack._gateway import Gateway, TrialStopped
from benchpack._runners.requested import RequestedCalls


class McpTools:
    def __init__(
        self, gateway: Gateway, calls: RequestedCalls, on_stop: Callable[[], None], most_bytes: int
    ) -> None:
        self._gateway, self._calls, self._on_stop = gateway, calls, on_stop
        server = Server(
            "bench", version=__version__, on_list_tools=self._list, on_call_tool=self._call
        )
        self._manager = StreamableHTTPSessionManager(
            server, json_response=True, stateless=True, max_request_body_size=most_bytes
        )
        self._ready = asyncio.Event()

    async def serve(self) -> None:
        """Until it is cancelled."""
        async with self._manager.run():
            self._ready.set()
            await asyncio.Future()

    async def handle(self, request: web.Request) -> web.StreamResponse:
        """The library speaks ASGI."""
        await self._ready.wait()
        incoming = [{"type": "http.request", "body": await request.read()}]
        response, answered = web.StreamResponse(), asyncio.Event()

        async def receive() -> dict[str, Any]:
            if incoming:
                return incoming.pop()
            await answered.wait()
            return {"type": "http.disconnect"}

        async def send(message: MutableMapping[str, Any]) -> None:
            with suppress(ConnectionError):
                if message["type"] == "http.response.start":
                    response.set_status(message["status"])
                    for name, value in message.get("headers", ()):
                        response.headers.add(name.decode(), value.decode())
                    await response.prepare(request)
                else:
                    await response.write(message.get("body", b""))
            if message["type"] == "http.response.body" and not message.get("more_body"):
                answered.set()

        headers = [(name.lower(), value) for name, value in request.raw_headers]
        scope = {"type": "http", "method": request.method, "path": "/mcp", "query_string": b""}
        await self._manager.handle_request({**scope, "headers": headers}, receive, send)
        return response

    async def _list(self, *_: object) -> types.ListToolsResult:
        tools = [
            types.Tool(
                name=tool.name,
                description=tool.description,
                input_schema={"type": "object"} | tool.parameters,
            )
            for tool in self._gateway.tools
        ]
        return types.ListToolsResult(tools=tools)

    async def _call(self, _: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        args = call.arguments or {}
        try:
            result = await self._calls.make(call.name, args, self._calls.find(call.name, args))
            text, failed = result.text, result.looks_failed
        except TrialStopped as stopped:
            self._on_stop()
            text, failed = f"The trial is over: {stopped}", True
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=failed)
