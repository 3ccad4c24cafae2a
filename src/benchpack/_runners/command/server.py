"""One trial's server on loopback: the tools over MCP, and the model behind a metering endpoint.

Every request needs the trial's token. Each model request is one step through the gateway, whatever
its API: a codec of `_models/wire` reads the request and writes the reply.
"""

import asyncio
import hmac
import json
import logging
import secrets
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import Any, Self

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send
from uvicorn import Config
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.server import ServerState

from benchpack._base import limits
from benchpack._base.secrets import describe_exception
from benchpack._base.version import __version__
from benchpack._context.wording import prompt_tokens
from benchpack._gateway import Gateway, TrialStopped
from benchpack._models.wire import ServerCodec, chat
from benchpack._runners.loop import check_window
from benchpack._runners.requested import RequestedCalls

_HOST = "127.0.0.1"
_REQUEST_BYTES = 64 * limits.MB
_KEEP_ALIVE_SECONDS = 120  # longer than clients keep an idle connection, so that they close first
_CODECS: Mapping[str, ServerCodec] = {"/chat/completions": chat}  # by the end of the path
_SILENT = logging.Logger(__name__, logging.CRITICAL)


class TrialServer:
    def __init__(self, gateway: Gateway, window: int | None) -> None:
        self.token = f"sk-bench-{secrets.token_hex(20)}"  # in a shape that redaction knows
        self.address = ""
        self.stopped = asyncio.Event()  # set when a request finds that the gateway has stopped
        self.calls = RequestedCalls(gateway)
        self._gateway, self._window = gateway, window
        tools = Server(
            "bench",
            version=__version__,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
        )
        self._mcp = StreamableHTTPSessionManager(
            tools, json_response=True, stateless=True, max_request_body_size=_REQUEST_BYTES
        )
        self._mcp_ready = asyncio.Event()
        self._open = True

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[Self]:
        """After this block no request is running or accepted, so none reaches the trial's log."""
        # Not uvicorn.Server, which takes over the signals and sleeps 0.1 s or more to stop.
        config = Config(
            RequestBodyLimitMiddleware(self._handle, _REQUEST_BYTES),
            http=_QuietHttp,
            ws="none",
            log_config=None,
            proxy_headers=False,
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        )
        state = ServerState()
        listener = await asyncio.get_running_loop().create_server(
            lambda: _QuietHttp(config, state, app_state={}), _HOST, 0
        )
        self.address = f"http://{_HOST}:{listener.sockets[0].getsockname()[1]}"
        mcp_task = asyncio.create_task(self._run_mcp())
        try:
            yield self
        finally:
            self._open = False
            listener.close()
            for connection in list(state.connections):
                connection.transport.abort()
            tasks = [*state.tasks, mcp_task]
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        respond = await self._route(Request(scope, receive))
        await respond(scope, receive, send)

    async def _route(self, http: Request) -> ASGIApp:
        path = "/" + http.scope["path"].strip("/")
        codec = next((_CODECS[end] for end in _CODECS if path.endswith(end)), None)
        # The MCP address carries the token, so that a client needs nothing but the address.
        bearer = http.headers.get("Authorization", "").removeprefix("Bearer ")
        given = path.removeprefix("/mcp/") if path.startswith("/mcp/") else bearer
        known = hmac.compare_digest(given.encode(errors="replace"), self.token.encode())
        if not (known and self._open):
            return _error(codec or chat, 401, "Use this trial's OPENAI_API_KEY and BENCH_MCP_URL.")
        if path == "/mcp" or path.startswith("/mcp/"):
            await self._mcp_ready.wait()
            return self._mcp.handle_request
        if http.method == "POST" and codec:
            return await self._serve_model(http, codec)
        if http.method == "GET" and path.endswith("/models"):
            return _json(chat.models_to_wire([self._gateway.model] if self._gateway.model else []))
        return _error(chat, 404, "bench meters POST /v1/chat/completions only.")

    # The model

    async def _serve_model(self, http: Request, codec: ServerCodec) -> Response:
        try:
            return await self._take_step(await http.body(), codec)
        except TrialStopped as stopped:
            self.stopped.set()
            return _error(codec, 400, f"The trial is over: {stopped}")
        except HTTPException:
            raise  # the size limit, which writes its own response
        except Exception as error:
            return _error(codec, 500, describe_exception(error))

    async def _take_step(self, raw: bytes, codec: ServerCodec) -> Response:
        gateway = self._gateway
        try:
            body = json.loads(raw)
            request = codec.request_from_wire(body)
            model = gateway.model or body.get("model")
            if not model or not isinstance(model, str):
                raise ValueError('name a "model", or give bench run a --model')
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            cause = f"Not a chat request that bench takes: {describe_exception(error)}"
            return _error(codec, 400, cause)
        await self.calls.settle()
        if self._window:
            check_window(gateway, self._window, prompt_tokens(request.messages, request.tools))
        reply = await gateway.complete(
            request.messages, request.tools, model=model, params=request.params
        )
        await self.calls.expect(reply.message.tool_calls, [tool.name for tool in request.tools])
        if not body.get("stream"):
            return _json(codec.reply_to_wire(reply, model, gateway.steps))
        # The reply is logged before the program sees it, so the stream starts when it is whole.
        events = codec.reply_to_stream(reply, model, gateway.steps, body)
        return Response(events, media_type="text/event-stream")

    # The tools

    async def _run_mcp(self) -> None:
        """In a task of its own, or its task group would wrap the trial's exceptions."""
        async with self._mcp.run():
            self._mcp_ready.set()
            await asyncio.Future()  # until it is cancelled

    async def _list_tools(self, *_: object) -> types.ListToolsResult:
        tools = [
            types.Tool(
                name=tool.name,
                description=tool.description,
                input_schema={"type": "object"} | tool.parameters,
            )
            for tool in self._gateway.tools
        ]
        return types.ListToolsResult(tools=tools)

    async def _call_tool(
        self, _: object, call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        args = call.arguments or {}
        try:
            result = await self.calls.make(call.name, args, self.calls.find(call.name, args))
            text, failed = result.text, result.looks_failed
        except TrialStopped as stopped:
            self.stopped.set()
            text, failed = f"The trial is over: {stopped}", True
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=failed)


class _QuietHttp(H11Protocol):
    """uvicorn's HTTP connection with no logging. Its own settings would silence every server."""

    def __init__(self, config: Config, state: ServerState, app_state: dict[str, Any]) -> None:
        super().__init__(config, state, app_state)
        self.logger, self.access_log = _SILENT, False


def _json(body: Mapping[str, Any], status: int = 200) -> Response:
    # Starlette's JSONResponse fails on a lone surrogate, which a program's request may hold.
    return Response(json.dumps(body), status, media_type="application/json")


def _error(codec: ServerCodec, status: int, message: str) -> Response:
    return _json(codec.error_to_wire(message), status)
