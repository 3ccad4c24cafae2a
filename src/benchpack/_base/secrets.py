"""Keeping keys out of what is stored and shown."""

import os
import re

_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL", re.IGNORECASE)
_SECRET_SHAPE = re.compile(r"\bsk-[\w*.-]{6,}|(?<=Bearer )[\w.~+/=-]{8,}")
_SHORTEST = 6  # shorter values, such as "1" or "none", are switches and not keys


def redact(text: str) -> str:
    """`text` without the values of secret environment variables, or what looks like a key."""
    secrets = [value.strip() for name, value in os.environ.items() if _SECRET_NAME.search(name)]
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= _SHORTEST:
            text = text.replace(secret, "[redacted]")
    return _SECRET_SHAPE.sub("[redacted]", text)


def describe_exception(error: BaseException) -> str:
    """Fit to be stored."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return redact(f"{type(error).__name__}: {error}".removesuffix(": "))[:4000]


def without_credentials(text: str) -> str:
    """`text` with the user and password left out of each HTTP(S) address in it."""
    return re.sub(r"(?i)(https?://)[^/]*@", r"\1", text)
