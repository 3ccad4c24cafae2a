"""What all trials of a run share: the input files, and whatever is worth making only once."""

import asyncio
import os
import shutil
import time
import weakref
from collections.abc import Awaitable, Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from benchpack._base.files import cache_dir, link_files
from benchpack._workspace.sql.paths import ReadOnly

T = TypeVar("T")
_ABANDONED_SECONDS = 60  # a younger folder may not have its lock yet


@dataclass
class Scratch:
    folder: Path
    linked: bool = False  # whether the inputs are in it


class Inputs:
    def __init__(self, files: Mapping[str, Path], pack_folder: Path) -> None:
        """`files` maps each path that the agent sees to a private copy in the cache."""
        self.files = files
        self.pack_folder = pack_folder
        self.read_only = ReadOnly(files)
        self._made: dict[Hashable, asyncio.Future[Any]] = {}
        self._idle: list[Scratch] = []
        self._numbers = count()

    async def once(self, key: Hashable, make: Callable[[], Awaitable[T]]) -> T:
        """What `make` gave the first time. It goes on even if the trial that asked is stopped."""
        future = self._made.get(key)
        if future is None or (future.done() and (future.cancelled() or future.exception())):
            future = self._made[key] = asyncio.ensure_future(make())
        made: T = future.result() if future.done() else await asyncio.shield(future)
        return made

    def new_folder(self) -> Path:
        folder = self._root / str(next(self._numbers))
        folder.mkdir()
        return folder

    def borrow(self) -> Scratch:
        """An empty workspace. One that is used again has its links and a warm SQL engine."""
        return self._idle.pop() if self._idle else Scratch(self.new_folder())

    def give_back(self, scratch: Scratch) -> None:
        self._idle.append(scratch)

    def link_into(self, scratch: Scratch) -> None:
        if not scratch.linked:
            link_files(self.files, scratch.folder)
            scratch.linked = True

    @cached_property
    def _root(self) -> Path:
        """This run's folder. Its lock tells later runs whether a killed run left it behind."""
        from filelock import FileLock

        parent = cache_dir() / "workspaces"
        for other in parent.glob("*"):
            with suppress(OSError):  # a timeout is one too
                if time.time() - other.stat().st_mtime > _ABANDONED_SECONDS:
                    with FileLock(other / "lock", timeout=0):
                        shutil.rmtree(other, ignore_errors=True)
        root = parent / os.urandom(8).hex()
        root.mkdir(parents=True)
        lock = FileLock(root / "lock", thread_local=False)
        lock.acquire()
        weakref.finalize(self, _remove, root, lock.release)
        return root


def _remove(root: Path, unlock: Callable[[], None]) -> None:
    unlock()
    shutil.rmtree(root, ignore_errors=True)
