"""A bounded set of worker processes, shared by any number of sessions."""

import asyncio
import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from benchpack._workspace.sql.messages import WORKER_BYTES
from benchpack._workspace.sql.process import WorkerProcess
from benchpack._workspace.sql.session import SqlSession

_MAX_WORKERS = 16


class SqlPool:
    """Each worker runs one statement at a time, so their number also bounds running queries."""

    def __init__(self, max_workers: int | None = None) -> None:
        self._cores = _cores()
        self._max_workers = max_workers or _affordable_workers(self._cores)
        self._workers: list[WorkerProcess] = []
        self._closing: list[asyncio.Task[None]] = []
        self._last_worker: dict[str | None, WorkerProcess] = {}

    def warm(self) -> None:
        """Start a worker now, so that it loads while the caller does something else."""
        if not self._workers:
            self._start()

    def session(
        self, folder: Path, inputs: Collection[str] = (), *, setup: str | None = None
    ) -> SqlSession:
        """A database of its own that works in `folder` and cannot write the `inputs` there."""
        return SqlSession(self, folder=folder, inputs=inputs, setup=setup)

    def stored_state(self, folder: Path) -> SqlSession:
        """A read-only database of the tables that `SqlSession.dump` wrote to `folder`."""
        return SqlSession(self, stored=folder)

    async def close(self) -> None:
        closing = [*self._closing, *(worker.close() for worker in self._workers)]
        self._workers, self._closing, self._last_worker = [], [], {}
        await asyncio.gather(*closing)

    def place(self, folder: str | None) -> WorkerProcess:
        """The worker for a new database: an unused one, else a new one, else the least busy."""
        for dead in [worker for worker in self._workers if not worker.alive]:
            self._workers.remove(dead)
            self._closing.append(asyncio.create_task(dead.close()))
        last = self._last_worker.pop(folder, None)  # it may hold a spare instance for the folder
        full = len(self._workers) >= self._max_workers
        if full or any(not worker.sessions for worker in self._workers):
            chosen = min(
                self._workers,
                key=lambda worker: (
                    worker.stalled,
                    len(worker.sessions) - (1.5 if worker is last and full else 0),
                    worker is not last,
                ),
            )
        else:
            chosen = self._start()
        self._last_worker[folder] = chosen
        if len(self._last_worker) > 1024:
            del self._last_worker[next(iter(self._last_worker))]
        return chosen

    def has_room(self) -> bool:
        """Whether `place` would find a worker that no long query holds up."""
        return sum(worker.alive and worker.stalled for worker in self._workers) < self._max_workers

    def _start(self) -> WorkerProcess:
        self._workers.append(WorkerProcess(self._cores))
        return self._workers[-1]


def _cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def _affordable_workers(cores: int) -> int:
    workers = min(max(4, cores), _MAX_WORKERS)
    with suppress(AttributeError, ValueError, OSError):
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        workers = min(workers, max(2, memory // WORKER_BYTES))
    return workers
