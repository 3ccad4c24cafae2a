"""Any provider that litellm knows, by its `provider/model` name."""

import os
from typing import Any

from benchpack._models.litellm_failures import error_in_reply, explain
from benchpack._models.litellm_replies import delivered
from benchpack._models.litellm_turns import as_it_came, in_own_order
from benchpack._models.network import route_litellm
from benchpack._models.wire.chat import reply_from_wire, request_to_wire
from benchpack._models.wire.endings import restore_native_reason
from benchpack._spec.messages import Reply, Request

# Without these, importing litellm fetches prices and loads a .env file.
os.environ.setdefault("LITELLM_OFFLINE_MODE", "true")
os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "true")
os.environ.setdefault("LITELLM_MODE", "PRODUCTION")

import litellm

litellm.suppress_debug_info = True  # it prints to stdout
_CACHE_MARK = {"type": "ephemeral"}


class LitellmClient:
    def __init__(self, api_base: str | None, timeout: float) -> None:
        self._api_base = api_base
        self._timeout = timeout
        route_litellm()

    async def complete(self, model: str, request: Request) -> Reply:
        body = request_to_wire(request) | self._options(model)
        body["messages"] = in_own_order(body["messages"])
        if "claude" in model.lower() and not body["model"].startswith("openai/"):
            _mark_cache(body["messages"])
        details: dict[str, Any] = {}
        try:
            reply = await delivered(litellm.acompletion(**body, logger_fn=details.update), details)
            if inside := error_in_reply(details.get("original_response"), body["model"], request):
                raise inside
            for choice in reply["choices"]:
                choice["message"] = as_it_came(choice["message"], details.get("original_response"))
                restore_native_reason(choice, details.get("original_response"))
            return reply_from_wire(reply)
        except Exception as error:
            raise explain(error, body["model"], request, details.get("original_response")) from None

    async def close(self) -> None:
        await litellm.close_litellm_async_clients()

    def _options(self, model: str) -> dict[str, Any]:
        # Retries happen in one place, and that is not here.
        options: dict[str, Any] = {"model": model, "timeout": self._timeout, "max_retries": 0}
        if self._api_base:
            options["api_base"] = self._api_base
            if "/" not in model or model.split("/")[0] not in litellm.provider_list:
                options["model"] = f"openai/{model}"
            if options["model"].startswith("openai/") and not os.environ.get("OPENAI_API_KEY"):
                options["api_key"] = "none"  # a local server needs none; the SDK insists
        return options


def _mark_cache(messages: list[dict[str, Any]]) -> None:
    """Claude caches only up to marks: set them after the system prompt and the newest message."""
    for message in {id(each): each for each in (messages[0], messages[-1])}.values():
        if message["role"] == "tool":
            message["cache_control"] = _CACHE_MARK
        elif message["content"]:
            part = {"type": "text", "text": message["content"], "cache_control": _CACHE_MARK}
            message["content"] = [part]
