"""Which API a model is asked through: chat completions or Responses."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from typing import Literal
from urllib.parse import urlsplit

from benchpack._spec.messages import ModelError, Reply

Route = Literal["chat/completions", "responses"]
ROUTES: tuple[Route, ...] = ("chat/completions", "responses")
_PREFIX = re.compile(r"^((?:openai/|azure/)?)responses/")  # as litellm spells the choice
_NO_SUCH_ROUTE = (404, 405, 501)
# No status or code sets this refusal apart, but it names the API to use or the one to leave.
_NAMES_AN_API = re.compile(
    r"v1/responses|\s/responses|\bresponses.? (api|endpoint)"
    r"|chat.?completions?.? (endpoint|operation)"
    r"|requested operation is unsupported",  # Azure
    re.IGNORECASE,
)


def split_address(api_base: str) -> tuple[str, Route | None]:
    """An address without the route that it ends in, and that route."""
    address = urlsplit(api_base)
    path = address.path.rstrip("/")
    for route in ROUTES:
        if path.endswith(f"/{route}"):
            return address._replace(path=path.removesuffix(f"/{route}")).geturl(), route
    return api_base, None


def route_url(api_base: str, route: Route) -> str:
    address = urlsplit(split_address(api_base)[0])
    return address._replace(path=f"{address.path.rstrip('/')}/{route}").geturl()


def without_route(model: str) -> str:
    return _PREFIX.sub(r"\1", model)


class Routes:
    """The route of each model at one address. A guess stands until the server corrects it."""

    def __init__(self, api_base: str | None) -> None:
        self._stated = split_address(api_base)[1] if api_base else None
        self._learned: dict[str, Route] = {}
        self._trying = asyncio.Lock()

    async def complete(
        self, model: str, send: Callable[[Route], Awaitable[Reply]], *, expect_responses: bool
    ) -> Reply:
        if self._stated == "responses" or _PREFIX.match(model):
            return await send("responses")
        guess: Route = "responses" if expect_responses else "chat/completions"
        route = self._learned.get(model) or self._stated or guess
        settled = model in self._learned
        try:
            reply = await send(route)
        except ModelError as refusal:
            if settled or not _points_away(route, refusal):
                raise
            async with self._trying:  # one call finds out for all that were refused together
                if model not in self._learned:
                    return await self._try_other(model, send, route, refusal)
            if self._learned[model] == route:
                raise
            return await send(self._learned[model])
        if route == "responses":  # chat may yet refuse, as some models do only when given tools
            self._learned[model] = route
        return reply

    async def _try_other(
        self,
        model: str,
        send: Callable[[Route], Awaitable[Reply]],
        refused: Route,
        refusal: ModelError,
    ) -> Reply:
        other: Route = "chat/completions" if refused == "responses" else "responses"
        try:
            reply = await send(other)
        except ModelError as error:
            if _is_wrong_route(error):
                self._learned.setdefault(model, refused)
                raise refusal from None
            if _is_wrong_route(refusal) and error.status:
                self._learned[model] = other
            raise
        self._learned[model] = other
        return reply


def _points_away(route: Route, refusal: ModelError) -> bool:
    if route == "responses":  # only a guess, and servers without it answer in many ways
        return refusal.status in (400, 422, *_NO_SUCH_ROUTE) and refusal.kind != "overflow"
    return _is_wrong_route(refusal)


def _is_wrong_route(error: ModelError) -> bool:
    if error.status in _NO_SUCH_ROUTE and "model" not in str(error).lower():
        return True
    return error.status in (400, 422, *_NO_SUCH_ROUTE) and bool(_NAMES_AN_API.search(str(error)))
