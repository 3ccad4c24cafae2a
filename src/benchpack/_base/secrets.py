"""Keeping keys out of what is stored and shown."""

import os
import re

REDACTED = "[redacted]"
_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL", re.IGNORECASE)
_SECRET_SHAPE = re.compile(r"\bsk-[\w*.-]{6,}|(?<=Bearer )[\w.~+/=-]{8,}")
_SHORTEST = 6  # shorter values, such as "1" or "none", are switches and not keys
_LONGEST_STAND_IN = 10


def redact(text: str) -> str:
    """`text` without the values of secret environment variables, or what looks like a key."""
    secrets = [value.strip() for name, value in os.environ.items() if _SECRET_NAME.search(name)]
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= _SHORTEST:
            text = text.replace(secret, REDACTED)
    return _SECRET_SHAPE.sub(REDACTED, text)


def api_keys() -> list[str]:
    """The environment's keys, but for stand-ins such as "ollama", which are also plain words."""
    values = [value.strip() for name, value in os.environ.items() if name.endswith("API_KEY")]
    return [value for value in values if len(value) > _LONGEST_STAND_IN]


def describe_exception(error: BaseException) -> str:
    """Fit to be stored."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return redact(f"{type(error).__name__}: {error}".removesuffix(": "))[:4000]


def without_credentials(text: str) -> str:
    """`text` with the user and password left out of each HTTP(S) address in it."""
    return re.sub(r"(?i)(https?://)[^/]*@", r"\1", text)
