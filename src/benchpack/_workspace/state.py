"""A trial's state: its own database, set up by the pack's `state` SQL and stored when it ends."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchpack._base.errors import bad_input
from benchpack._base.files import cache_dir
from benchpack._spec.tool_output import ToolError
from benchpack._workspace.resources import RunResources, TrialFolder
from benchpack._workspace.sql import SqlError, SqlPool, SqlSession
from benchpack._workspace.sql.common import SetupError


class TrialState:
    def __init__(
        self, resources: RunResources, pool: SqlPool, folder: TrialFolder, setup: str | None
    ) -> None:
        self._resources = resources
        self._pool = pool
        self._folder = folder
        self._setup = setup
        self._session: SqlSession | None = None

    @property
    def session(self) -> SqlSession:
        """Opened on first use."""
        if self._session is None:
            folder = self._folder.path(with_inputs=True)
            inputs = self._resources.inputs
            self._session = SqlSession(self._pool, folder, inputs, setup=self._setup)
        return self._session

    async def store(self, target: Path) -> None:
        """Write each table to `target` as Parquet. A pack with no `state` stores nothing."""
        if not self._setup:
            return
        with sql_errors(shown=False):
            if self._session and self._session.as_set_up:
                await self._session.close()  # frees its worker for the dump
                self._session = None
            start = None
            if self._session is None:  # unchanged, so one dump serves all such trials
                start = await self._resources.once(("state", self._setup), self._dump_start)
            if start:
                shutil.copytree(start, target, copy_function=shutil.copyfile, dirs_exist_ok=True)
            else:
                target.mkdir(parents=True, exist_ok=True)
                await self.session.dump(target)

    async def close(self) -> None:
        if self._session:
            await self._session.close()

    async def _dump_start(self) -> Path | None:
        """A folder with the starting state, unless that differs from one setup to the next."""
        folder = TrialFolder(self._resources)
        fresh = TrialState(self._resources, self._pool, folder, self._setup)
        try:
            target = self._resources.new_folder()
            await fresh.session.dump(target)
            return target if fresh.session.as_set_up else None
        finally:
            await fresh.close()
            folder.close()


def open_stored_state(pool: SqlPool, folder: Path) -> SqlSession:
    """A read-only database of the tables that `TrialState.store` wrote to `folder`."""
    return SqlSession(pool, stored=folder)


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
