"""What a provider's refusal means: try again, mend the setup, or give up on this prompt."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress

from benchpack._base.secrets import redact
from benchpack._base.text import one_line, well_formed
from benchpack._spec.messages import ModelError

_OVERFLOW = re.compile(
    r"context[ _-]?(length|window|size|limit)|prompt is too long|too many (input )?tokens"
    r"|input (is )?too long|maximum (number of|prompt|model) (tokens|length)",
    re.IGNORECASE,
)
_SETUP = re.compile(
    r"insufficient_quota|credit balance|model_not_found|(invalid|unknown|not a valid) model"
    r"|model .{0,100}(not found|does not exist)|provider not provided|api[ _-]key"
    r"|unsupported[ _]?(param|value)",
    re.IGNORECASE,
)


def model_error(status: int, body: str, headers: Mapping[str, str]) -> ModelError:
    text = f"HTTP {status}: {one_line(well_formed(redact(body)), 600)}"
    start = body[:4000]
    if status == 429 and "insufficient_quota" not in start:
        return ModelError("rate_limit", text, _retry_after(headers))
    if status == 413 or (status in (400, 422, 500) and _OVERFLOW.search(start)):
        return ModelError("overflow", text)
    if status >= 500 or status in (408, 409, 425):
        return ModelError("server", text, _retry_after(headers))
    if status in (400, 422) and not _SETUP.search(start):
        return ModelError("rejected", text)
    return ModelError("setup", text)


def _retry_after(headers: Mapping[str, str]) -> float | None:
    value = headers.get("retry-after") or headers.get("Retry-After")
    if not value:
        return None
    with suppress(ValueError):
        return max(0.0, float(value))
    from email.utils import parsedate_to_datetime

    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
    return None
