"""Files by key. An entry counts only with a stamp that fits it, and the stamp is written last."""

import asyncio
import hashlib
import json
import shutil
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from benchpack._base.errors import bad_input
from benchpack._base.files import cache_dir, sha256_file, write_atomic
from benchpack._base.progress import log

_POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Entry:
    file: Path
    identity: str  # the SHA-256 of its bytes, or the hash of its rows


@dataclass(frozen=True)
class Made:
    sha256: str
    identity: str


# Writes the given path. Its folder is private and is removed afterwards.
Maker = Callable[[Path], Awaitable[Made]]


def key_of(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


class Slot:
    """The place of one entry, which may be empty."""

    def __init__(self, shelf: str, key: str, label: str) -> None:
        self._folder = cache_dir() / shelf / key
        self._file = self._folder / "content"
        self._stamp = self._folder / "stamp.json"
        self._label = label

    def stamped(self) -> Entry | None:
        """The entry, if its size and time say that nothing has touched it."""
        stamp = self._read_stamp()
        if stamp and stamp[2:] == self._status():
            return Entry(self._file, str(stamp[1]))
        return None

    async def fill(self, make: Maker) -> Entry:
        """The entry, made now unless it is there and sound. Other processes wait for it."""
        if entry := self.stamped():
            return entry
        try:
            async with self._locked():
                return self.stamped() or self._seal(await self._sound() or await self._make(make))
        except OSError as error:
            fix = "Free some space, or set BENCH_HOME to a folder that you can write."
            cause = f"cannot be stored in {self._folder.parent}: {error.strerror or error}"
            raise bad_input(self._label, cause, fix) from None

    async def _sound(self) -> Made | None:
        stamp = self._read_stamp()
        if not stamp or not self._file.is_file():
            return None
        if await asyncio.to_thread(sha256_file, self._file) == stamp[0]:
            return Made(str(stamp[0]), str(stamp[1]))
        log.warning("The cached copy of %s is damaged, so it is made again.", self._label)
        return None

    async def _make(self, make: Maker) -> Made:
        work = self._folder / "work"
        shutil.rmtree(work, ignore_errors=True)  # left by a run that was killed
        work.mkdir()
        try:
            made = await make(work / "draft")
            self._stamp.unlink(missing_ok=True)
            (work / "draft").replace(self._file)
            return made
        finally:
            shutil.rmtree(work, ignore_errors=True)

    def _seal(self, made: Made) -> Entry:
        write_atomic(self._stamp, json.dumps([made.sha256, made.identity, *self._status()]))
        return Entry(self._file, made.identity)

    def _read_stamp(self) -> list[object] | None:
        try:
            stamp = json.loads(self._stamp.read_bytes())
        except (OSError, ValueError):
            return None
        return stamp if isinstance(stamp, list) and len(stamp) == 4 else None

    def _status(self) -> list[int]:
        try:
            status = self._file.stat()
        except OSError:
            return []
        return [status.st_size, status.st_mtime_ns]

    @asynccontextmanager
    async def _locked(self) -> AsyncIterator[None]:
        from filelock import FileLock, Timeout

        self._folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self._folder / "lock", blocking=False)
        polls = 0
        while not lock.is_locked:
            try:
                lock.acquire()
            except Timeout:
                polls += 1
                if polls == round(2 / _POLL_SECONDS):
                    log.info("Waiting for another run, which is preparing %s.", self._label)
                await asyncio.sleep(_POLL_SECONDS)
        try:
            yield
        finally:
            lock.release()
