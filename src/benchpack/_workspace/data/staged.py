"""The data of one run, and queries over it."""

import asyncio
import hashlib
import json
import os
import shutil
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from benchpack._base.files import cache_dir, link_files
from benchpack._workspace.data.cache import Made, Slot, key_of
from benchpack._workspace.data.generate import SQL_SECONDS
from benchpack._workspace.sql import Rows, SqlError, SqlPool, SqlSession

_MAX_ROWS = 1_000_000


class StagedData:
    """`files` and `hashes` are by the path that the agent sees."""

    def __init__(
        self, files: Mapping[str, Path], hashes: dict[str, str], state: str | None, pool: SqlPool
    ) -> None:
        self.files = files
        self.hashes = hashes
        self._state = state
        self._pool = pool
        self._key = key_of(state, hashes)
        self._folder: Path | None = None
        self._session: SqlSession | None = None
        self._turn = asyncio.Lock()

    async def query(self, sql: str) -> Rows:
        """All rows of `sql` over the inputs and the starting state. Raises SqlError."""
        slot = Slot("queries", key_of(self._key, sql), "an expected value")
        async with self._turn:
            entry = await slot.fill(partial(self._compute, sql))
        columns, rows = json.loads(entry.file.read_bytes())
        return Rows(columns, rows, more=False)

    async def close(self) -> None:
        session, self._session = self._session, None
        try:
            if session:
                await session.close()
        finally:
            if self._folder:
                shutil.rmtree(self._folder, ignore_errors=True)
                self._folder = None

    async def _compute(self, sql: str, draft: Path) -> Made:
        if self._folder is None:
            self._folder = cache_dir() / "queries" / f".inputs-{os.urandom(8).hex()}"
            link_files(self.files, self._folder)
        if self._session is None:
            self._session = self._pool.session(self._folder, self.files, setup=self._state)
        untouched = False
        try:
            result = await self._session.run(sql, seconds=SQL_SECONDS, max_rows=_MAX_ROWS)
            untouched = not result.changed
        finally:
            if not untouched:  # the next query must see the starting state
                await self.close()
        if result.more:
            raise SqlError(
                f"The result is too large to keep: it was cut after {len(result.rows):,} rows. "
                "Aggregate it, or select less."
            )
        content = json.dumps([result.columns, result.rows]).encode()
        draft.write_bytes(content)
        sha256 = hashlib.sha256(content).hexdigest()
        return Made(sha256, sha256)
