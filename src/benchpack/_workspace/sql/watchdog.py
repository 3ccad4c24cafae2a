"""A worker's watchdog: it stops a call that takes too much time, memory or disk."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from benchpack._base.limits import MB
from benchpack._workspace.sql.common import (
    FILE_BYTES,
    SPILL_BYTES,
    WORKER_BYTES,
    SqlError,
    out_of_time,
)

_TICK_SECONDS = 0.02
_GRACE_SECONDS = 1.0  # for DuckDB to heed an interrupt


def resident_bytes() -> int:
    """The memory of this process: now on Linux, at its peak on macOS, else unknown and 0."""
    if sys.platform == "win32":
        return 0
    import resource

    if sys.platform == "darwin":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    with suppress(OSError):
        return int(Path("/proc/self/statm").read_bytes().split()[1]) * resource.getpagesize()
    return 0


class Watchdog:
    def __init__(self, give_up: Callable[[str], None]) -> None:
        """`give_up` reports its reason and ends the process."""
        self.reason: str | None = None
        self._give_up = give_up
        self._lock = threading.Lock()
        self._busy = threading.Event()
        self._interrupt: Callable[[], None] | None = None
        self._seconds = self._deadline = self._stopped_at = 0.0
        self._max_file_bytes = FILE_BYTES
        self._database_file: Path | None = None
        self._files: list[Path] = []
        self._unfinished: list[Path] = []
        threading.Thread(target=self._patrol, daemon=True).start()

    @contextmanager
    def call(
        self, interrupt: Callable[[], None], seconds: float, max_file_bytes: int, database: Path
    ) -> Iterator[None]:
        with self._lock:
            self.reason = None
            self._interrupt = interrupt
            self._seconds, self._deadline = seconds, time.monotonic() + seconds
            self._max_file_bytes, self._database_file = max_file_bytes, database
            self._busy.set()
        try:
            yield
        finally:
            with self._lock:
                self._busy.clear()

    @contextmanager
    def shielded(self) -> Iterator[None]:
        """For clearing up, which an interrupt meant for the call must not hit."""
        with self._lock:
            interrupt, self._interrupt = self._interrupt, None
        try:
            yield
        finally:
            self._interrupt = interrupt

    @contextmanager
    def writing(self, files: list[Path]) -> Iterator[None]:
        """Bound the size of `files`, and leave none of them half written."""
        for file in files:
            try:
                file.parent.mkdir(parents=True, exist_ok=True)
            except (FileExistsError, NotADirectoryError):
                raise SqlError(f"The path of '{file.name}' leads through a file.") from None
        drafts = [file.with_name(f"tmp_{file.name}") for file in files]
        self._files = files + drafts
        self._unfinished = [file for file in self._files if not file.exists()]
        try:
            yield
            if self._too_big():
                self._unfinished += files
                raise SqlError(self._too_big())
            self._max_file_bytes -= sum(file.stat().st_size for file in files if file.exists())
        except BaseException:
            self._discard()
            raise
        finally:
            self._files = self._unfinished = []

    def stop(self, reason: str) -> None:
        if self.reason is None:
            self._stopped_at = time.monotonic()
            self.reason = reason

    def raise_if_stopped(self) -> None:
        if self.reason:
            raise SqlError(self.reason)

    def _patrol(self) -> None:
        while self._busy.wait():
            time.sleep(_TICK_SECONDS)
            with self._lock:
                if self._busy.is_set():
                    self._inspect()

    def _inspect(self) -> None:
        if resident_bytes() > WORKER_BYTES:
            self._discard()
            self._give_up(f"Stopped at {WORKER_BYTES // MB:,} MB of memory. Select less.")
        if time.monotonic() > self._deadline:
            self.stop(out_of_time(self._seconds))
        if too_big := self._too_big():
            self.stop(too_big)
        with suppress(OSError):
            if self._database_file and self._database_file.stat().st_size > SPILL_BYTES:
                self._give_up(f"Stopped at {SPILL_BYTES // MB:,} MB of tables. Store less.")
        if self.reason and time.monotonic() > self._stopped_at + _GRACE_SECONDS:
            self._discard()
            self._give_up(self.reason)
        if self.reason and self._interrupt:
            self._interrupt()

    def _too_big(self) -> str | None:
        for file in self._files:
            with suppress(OSError):
                if file.stat().st_size > self._max_file_bytes:
                    room = f"{self._max_file_bytes // MB:,} MB"
                    return f"The file would pass the {room} that there is room for. Write less."
        return None

    def _discard(self) -> None:
        for file in self._unfinished:
            with suppress(OSError):
                file.unlink()
