"""What the pool and its workers share: errors, limits and one JSON message per line."""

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


class SqlError(Exception):
    """The statement's fault. The text is fit to show to an agent."""


class SetupError(SqlError):
    """The session's setup failed, which is no fault of the statement that met it."""


def encode(message: Message) -> bytes:
    return json.dumps(message, separators=(",", ":")).encode() + b"\n"


def receive(stream: IO[bytes]) -> Message | None:
    """The next message, or None once the other side is gone."""
    line = stream.readline()
    return json.loads(line) if line.endswith(b"\n") else None
