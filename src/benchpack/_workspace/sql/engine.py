"""A locked DuckDB instance, which later sessions in the same folder can use again."""

import os
import shutil
from pathlib import Path
from typing import Any

import duckdb

from benchpack._base.limits import MB
from benchpack._workspace.sql.messages import DATABASE_BYTES, SPILL_BYTES
from benchpack._workspace.sql.paths import literal

_MAX_THREADS = 8  # each needs about 125 MB of the memory limit
_PARKED_BYTES = 16 * MB
CLOSED: dict[str, Any] = {
    "autoload_known_extensions": False,
    "autoinstall_known_extensions": False,
    "allow_community_extensions": False,
    "allow_persistent_secrets": False,
    "python_enable_replacements": False,
    "enable_external_file_cache": False,
}


class Engine:
    def __init__(self, folder: str | None, spill: Path, cores: int) -> None:
        """With no `folder`, statements see the spill folder only."""
        self.key = folder
        self.spill = spill
        self.folder = Path(os.path.realpath(folder or spill))
        spill.mkdir(parents=True, exist_ok=True)
        self._root = duckdb.connect(
            config={
                **CLOSED,
                "threads": min(cores, _MAX_THREADS),
                "async_threads": 0,
                "memory_limit": f"{DATABASE_BYTES}B",
                "temp_directory": str(spill),
                "max_temp_directory_size": f"{SPILL_BYTES}B",
            }
        )
        self._root.execute(
            "SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian';"
            f"SET allowed_directories = [{literal(str(self.folder))}];"
            "SET allowed_configs = ['memory_limit'];"  # for park(); the guard refuses SET
            "SET enable_external_access = false; SET lock_configuration = true"
        )

    def connect(self) -> duckdb.DuckDBPyConnection:
        return self._root.cursor()

    def park(self) -> None:
        """Move the tables to the spill folder, to free memory for another session."""
        try:
            self._root.execute(f"SET memory_limit = '{_PARKED_BYTES}B'")
        except duckdb.OutOfMemoryException:
            return  # indexes cannot be moved
        self._root.execute(f"SET memory_limit = '{DATABASE_BYTES}B'")

    def wipe(self) -> None:
        """Swap in an empty database, at a tenth of the cost of a new instance."""
        self._root.execute(
            "ATTACH ':memory:' AS spare; USE spare; DETACH memory;"
            "ATTACH ':memory:' AS memory; USE memory; DETACH spare"
        )

    def close(self) -> None:
        self._root.close()
        shutil.rmtree(self.spill, ignore_errors=True)
