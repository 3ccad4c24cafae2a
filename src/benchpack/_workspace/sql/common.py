"""What callers and workers share: limits, errors, quoting and one JSON message per line."""

import json
from typing import IO, Any

from benchpack._base.limits import MB

Message = dict[str, Any]

DATABASE_BYTES = 1024 * MB  # DuckDB's own limit, past which it spills to disk
WORKER_BYTES = 3072 * MB  # that limit is soft, so the process has a hard one
SPILL_BYTES = 16_384 * MB
FILE_BYTES = 16_384 * MB
RESULT_BYTES = 64 * MB
SQL_CHARS = 4 * MB
SETUP_SECONDS = 600.0
DATA_SECONDS = 1800.0  # for SQL that generates data or an expected value
# DuckDB settings: no extensions, stored secrets, Python variables or cached files.
LOCKED_DOWN: dict[str, Any] = {
    "autoload_known_extensions": False,
    "autoinstall_known_extensions": False,
    "allow_community_extensions": False,
    "allow_persistent_secrets": False,
    "python_enable_replacements": False,
    "enable_external_file_cache": False,
}


class SqlError(Exception):
    """The statement's fault. The text is fit to show to an agent."""


class SetupError(SqlError):
    """The session's setup failed, which is no fault of the statement that met it."""


def out_of_time(seconds: float) -> str:
    return f"Stopped after {seconds:g} seconds, the limit for one call. Make the query cheaper."


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def encode(message: Message) -> bytes:
    return json.dumps(message, separators=(",", ":")).encode() + b"\n"


def receive(stream: IO[bytes]) -> Message | None:
    """The next message, or None once the other side is gone."""
    line = stream.readline()
    return json.loads(line) if line.endswith(b"\n") else None
