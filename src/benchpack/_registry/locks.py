"""One writer at a time. The system frees the lock of a process that dies."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchpack._base.errors import bad_input
from benchpack._base.progress import log

_QUIET_SECONDS = 5
_PATIENCE_SECONDS = 600


@contextmanager
def locked(path: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path)
    try:
        try:
            lock.acquire(_QUIET_SECONDS)
        except Timeout:
            log.info(f"Waiting for another bench process, which holds {path}")
            lock.acquire(_PATIENCE_SECONDS)
    except Timeout:
        raise bad_input(path, "is held by another process", "Try again when it ends.") from None
    try:
        yield
    finally:
        lock.release()
