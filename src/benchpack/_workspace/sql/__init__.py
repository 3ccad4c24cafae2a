"""DuckDB in worker processes, confined to a folder and bounded in time, memory and disk.

In the caller's process, a session (session.py) sends its SQL to one of the pool's workers
(pool.py). In a worker (worker.py), the session's database (database.py) runs what guard.py
admits, under watchdog.py, and results.py turns the rows into JSON. dumping.py writes tables.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from benchpack._workspace.sql.common import LOCKED_DOWN, SqlError, identifier, literal

__all__ = ["LOCKED_DOWN", "Rows", "SqlError", "SqlPool", "SqlSession", "identifier", "literal"]

if TYPE_CHECKING:
    from benchpack._workspace.sql.pool import SqlPool
    from benchpack._workspace.sql.session import Rows, SqlSession
else:
    _HOMES = {"Rows": "session", "SqlPool": "pool", "SqlSession": "session"}

    def __getattr__(name):
        # Workers import this package too, and should not wait for asyncio.
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
