"""A bounded set of worker processes, shared by any number of sessions."""

import asyncio
import os
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from benchpack._base.files import cache_dir
from benchpack._workspace.sql.common import WORKER_BYTES, Message, encode, out_of_time, receive

STALL_SECONDS = 1.0
_MAX_WORKERS = 16
_REMEMBERED_FOLDERS = 1024
_BACKSTOP_SECONDS = 10.0  # a worker keeps its own time; this is for one that cannot
_CANCEL_SECONDS = 0.5
_CRASHED = "The database engine stopped on this statement. Try a smaller or simpler one."


class WorkerProcess:
    """The pool's end of one worker process."""

    def __init__(self, cores: int) -> None:
        self.sessions: set[int] = set()
        self.closed: list[int] = []  # sessions whose end the worker has yet to learn
        self.turn = asyncio.Lock()
        self._ended = False
        self._busy_since: float | None = None
        self._spill = cache_dir() / "spill" / os.urandom(8).hex()
        self._process = subprocess.Popen(
            # -P: the working directory will hold files that an agent wrote.
            [sys.executable, "-P", "-m", f"{__package__}.worker", self._spill, str(cores)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        self._writing = threading.Lock()
        self._thread = ThreadPoolExecutor(1, "benchpack-sql")

    @property
    def alive(self) -> bool:
        return not self._ended and self._process.poll() is None

    @property
    def stalled(self) -> bool:
        since = self._busy_since
        return since is not None and time.monotonic() - since > STALL_SECONDS

    async def ask(self, request: Message) -> Message:
        """Send a request, holding `turn`. A reply with "dying" means that the worker is gone."""
        line = encode(request | {"closed": self.closed})
        self.closed = []
        abandoned = threading.Event()
        exchange: Future[Message] = self._thread.submit(self._exchange, line, abandoned)
        reply = asyncio.wrap_future(exchange)
        try:
            await asyncio.wait([reply], timeout=request["seconds"] + _BACKSTOP_SECONDS)
        except asyncio.CancelledError:
            abandoned.set()
            if self._writing.acquire(blocking=False):  # else _exchange sees `abandoned`
                self._write(encode({"do": "cancel"}))
                self._writing.release()
            # The turn passes on only when this worker is known to be free, or is dead.
            try:
                await asyncio.wait([reply], timeout=_CANCEL_SECONDS)
            finally:
                if not reply.done():
                    self.kill()
            raise
        if reply.done():
            return reply.result()
        self.kill()
        return {"error": out_of_time(request["seconds"]), "dying": True}

    def kill(self) -> None:
        self._ended = True
        self._process.kill()

    async def close(self) -> None:
        self.kill()
        await asyncio.wrap_future(self._thread.submit(self._clear_up))
        self._thread.shutdown(wait=False)

    def _exchange(self, line: bytes, abandoned: threading.Event) -> Message:
        assert self._process.stdout
        self._busy_since = time.monotonic()
        with self._writing:
            self._write(line)
        if abandoned.is_set():
            with self._writing:
                self._write(encode({"do": "cancel"}))
        reply = receive(self._process.stdout) or {"error": _CRASHED, "dying": True}
        self._busy_since = None
        if reply.get("dying"):
            self.kill()
        return reply

    def _write(self, line: bytes) -> None:
        assert self._process.stdin
        with suppress(OSError, ValueError):  # a dead worker shows when its reply is read
            self._process.stdin.write(line)
            self._process.stdin.flush()

    def _clear_up(self) -> None:
        self._process.wait()
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            with suppress(OSError):
                pipe.close()
        shutil.rmtree(self._spill, ignore_errors=True)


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

    async def close(self) -> None:
        closing = [*self._closing, *(worker.close() for worker in self._workers)]
        self._workers, self._closing, self._last_worker = [], [], {}
        await asyncio.gather(*closing)

    def place(self, folder: str | None) -> WorkerProcess:
        """For a new database: an unused worker, a new one, the folder's own or the least busy."""
        for dead in [worker for worker in self._workers if not worker.alive]:
            self._workers.remove(dead)
            self._closing.append(asyncio.create_task(dead.close()))
        last = self._last_worker.pop(folder, None)  # it may hold a spare instance for the folder
        full = len(self._workers) >= self._max_workers

        def rank(worker: WorkerProcess) -> tuple[bool, bool, int, bool]:
            # A new instance costs more than a light trial's SQL, so a folder keeps its worker.
            is_home = full and folder is not None and worker is last
            return worker.stalled, not is_home, len(worker.sessions), worker is not last

        if full or any(not worker.sessions for worker in self._workers):
            chosen = min(self._workers, key=rank)
        else:
            chosen = self._start()
        self._last_worker[folder] = chosen
        if len(self._last_worker) > _REMEMBERED_FOLDERS:
            del self._last_worker[next(iter(self._last_worker))]
        return chosen

    def has_room(self) -> bool:
        """Whether `place` would find a worker that no long query holds up."""
        held_up = [worker for worker in self._workers if worker.alive and worker.stalled]
        return len(held_up) < self._max_workers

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
