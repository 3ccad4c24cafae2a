"""A reply through litellm, kept even when litellm cannot read it: it is already paid for."""

import json
import warnings
from collections.abc import Awaitable, Mapping
from typing import Any

from benchpack._models.wire import Json

# litellm dumps replies that do not fit its types, and pydantic would say so on the terminal.
warnings.filterwarnings("ignore", "Pydantic serializer warnings", UserWarning)


async def delivered(call: Awaitable[Any], details: Mapping[str, Any], **dump: bool) -> Json:
    """`details` is what the call's `logger_fn` fills, and `dump` the options of `model_dump`."""
    try:
        reply: Json = (await call).model_dump(warnings=False, **dump)
    except Exception:
        if sent := _openai_reply(details):
            return sent
        raise
    # litellm writes 0 for a count that is missing, and knows only some names.
    sent = _openai_reply(details)
    return reply | {"usage": sent["usage"]} if "usage" in sent else reply


def _openai_reply(details: Mapping[str, Any]) -> Json:
    """What the server sent, if that is a chat completion or a response with no error in it."""
    body: Any = details.get("original_response")
    try:
        body = json.loads(body) if isinstance(body, str) else body
    except (ValueError, RecursionError):
        return {}
    match body:
        case {"choices": [{"message": dict()} as choice, *_]} if not choice.get("error"):
            return {} if body.get("error") else dict(body)
        case {"output": list()} if not body.get("error"):
            return dict(body)
    return {}
