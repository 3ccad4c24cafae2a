"""One trial's files and database."""

import asyncio
import errno
import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from benchpack._base.errors import bad_input, did_you_mean
from benchpack._base.files import cache_dir
from benchpack._base.limits import DELIVERABLE_BYTES, MB
from benchpack._base.text import decode, one_line, printable, well_formed
from benchpack._base.threads import in_event_loop
from benchpack._spec.tool_output import ToolError
from benchpack._workspace.inputs import Inputs, Scratch
from benchpack._workspace.sql import SqlError, SqlPool, SqlSession
from benchpack._workspace.sql.messages import SetupError
from benchpack._workspace.sql.paths import tidy

WORKSPACE_BYTES = 1024 * MB


class Workspace:
    """The inputs, read-only, and what the agent wrote. It touches no disk until it must.

    Public: read_text, write_text, files, query and sql.
    """

    def __init__(self, inputs: Inputs, pool: SqlPool, state: str | None) -> None:
        self.inputs = inputs
        self.pool = pool
        self.free_sql_ran = False  # if so, the agent may have changed the pack's tables
        self.while_waiting: Callable[[], AbstractContextManager[object]] = nullcontext
        self._state = state
        self._scratch: Scratch | None = None
        self._session: SqlSession | None = None
        self._loop: asyncio.AbstractEventLoop | None = None
        self._reusable = True
        self._closed = False

    @property
    def sql(self) -> SqlSession:
        """The trial's own database, set up by the pack's `state`."""
        if self._session is None:
            scratch = self._borrow()
            self.inputs.link_into(scratch)
            self._session = self.pool.session(scratch.folder, self.inputs.files, setup=self._state)
            self._session.while_waiting = self.while_waiting
        return self._session

    def query(self, sql: str, parameters: Mapping[str, Any] | None = None) -> list[dict[str, Any]]:
        """For a plain function: the rows of `sql`. An async one awaits `sql.run` instead."""
        if self._loop is None or in_event_loop():
            raise RuntimeError("In an async function, use: await workspace.sql.run(...)")

        async def run() -> list[dict[str, Any]]:
            result = await self.sql.run(sql, parameters)
            return [dict(zip(result.columns, row, strict=True)) for row in result.rows]

        return asyncio.run_coroutine_threadsafe(run(), self._loop).result()

    def files(self) -> dict[str, Path]:
        """Each path that the agent sees, in order, and where it lies."""
        return dict(sorted({**self.inputs.files, **self._written()}.items()))

    def locate(self, path: str) -> Path:
        path = tidy(path)
        if path in self.inputs.files:
            return self.inputs.files[path]
        files = self.files()
        if path in files:
            return files[path]
        inside = [name for name in files if not path or name.startswith(f"{path}/")]
        cause = "is a folder" if inside else "is not a file of the workspace"
        fix = did_you_mean(path, inside or files, "Files")
        raise ToolError(f"'{one_line(printable(path))}' {cause}. {fix}")

    def read_text(self, path: str) -> str:
        return decode(self.locate(path).read_bytes())

    def write_text(self, path: str, content: str) -> None:
        path = tidy(path)
        if refusal := self.inputs.read_only.refusal(path):
            raise ToolError(refusal)
        raw = well_formed(content).encode()
        if len(raw) > DELIVERABLE_BYTES:
            raise ToolError(f"The text is larger than {DELIVERABLE_BYTES // MB} MB. Write less.")
        if len(raw) > self.room(replacing=path):
            raise ToolError(f"The workspace holds at most {WORKSPACE_BYTES // MB:,} MB.")
        file = self._borrow().folder / path
        if file.is_dir():
            raise ToolError(f"'{path}' is a folder. Write under another name.")
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
        except (FileExistsError, NotADirectoryError):
            raise ToolError(f"The path '{path}' leads through a file. Choose another.") from None
        file.write_bytes(raw)

    def room(self, replacing: str = "") -> int:
        """The bytes that may still be written."""
        used = sum(
            file.stat().st_size for path, file in self._written().items() if path != replacing
        )
        return max(0, WORKSPACE_BYTES - used)

    @contextmanager
    def lent_to_thread(self) -> Iterator[None]:
        self._loop = asyncio.get_running_loop()
        try:
            yield
        except asyncio.CancelledError:
            self._reusable = False  # the thread cannot be stopped, and may still write
            raise

    async def store(self, folder: Path) -> None:
        """Move what the agent wrote to `files/`, and dump a pack's end state to `state/`."""
        if self._state:
            with sql_errors(shown=False):
                await self._store_state(folder / "state")
        for path, file in self._written().items():
            target = folder / "files" / path
            target.parent.mkdir(parents=True, exist_ok=True)
            try:
                file.replace(target)
            except OSError:  # another file system, so it takes a copy
                await asyncio.to_thread(shutil.move, file, target)

    async def close(self) -> None:
        self._closed = True
        if self._session:
            await self._session.close()
        own = list(self._own_entries())
        scratch, self._scratch = self._scratch, None
        for entry in own:
            if entry.is_dir():
                shutil.rmtree(entry)
            else:
                entry.unlink()
        if scratch and self._reusable:
            self.inputs.give_back(scratch)

    async def _store_state(self, folder: Path) -> None:
        dumped = None
        if self._session and self._session.as_set_up:
            await self._session.close()  # frees its worker for the dump
            self._session = None
        if self._session is None:
            dumped = await self.inputs.once(("state", self._state), self._dump_setup)
        if dumped:
            shutil.copytree(dumped, folder, copy_function=shutil.copyfile, dirs_exist_ok=True)
        else:
            folder.mkdir(parents=True, exist_ok=True)
            await self.sql.dump(folder)

    async def _dump_setup(self) -> Path | None:
        """The untouched state, unless it differs from one setup to the next."""
        fresh = Workspace(self.inputs, self.pool, self._state)
        try:
            folder = self.inputs.new_folder()
            await fresh.sql.dump(folder)
            return folder if fresh.sql.as_set_up else None
        finally:
            await fresh.close()

    def _borrow(self) -> Scratch:
        if self._closed:
            raise RuntimeError("The trial has ended, and its workspace is closed.")
        self._scratch = self._scratch or self.inputs.borrow()
        return self._scratch

    def _own_entries(self) -> Iterator[Path]:
        for entry in self._scratch.folder.iterdir() if self._scratch else ():
            if not self.inputs.read_only.covers(entry.name):
                yield entry

    def _written(self) -> dict[str, Path]:
        written = {}
        for entry in self._own_entries():
            walked = (Path(top, name) for top, _, names in os.walk(entry) for name in names)
            for file in walked if entry.is_dir() else [entry]:
                written[file.relative_to(entry.parent).as_posix()] = file
        return written


@contextmanager
def sql_errors(*, shown: bool = True) -> Iterator[None]:
    """Tell the pack's faults from a statement's, which the agent is `shown`."""
    try:
        yield
    except SetupError as error:
        raise bad_input("state", str(error), "Mend the SQL under state in pack.yaml.") from error
    except SqlError as error:
        full = os.strerror(errno.ENOSPC)
        if str(error).startswith("IO Error") and f": {full}" in str(error):
            raise OSError(errno.ENOSPC, full, str(cache_dir())) from error
        if not shown:
            raise
        raise ToolError(str(error)) from error
