"""DuckDB in worker processes, confined to a folder and bounded in time, memory and disk."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from benchpack._workspace.sql.messages import SqlError
    from benchpack._workspace.sql.pool import SqlPool
    from benchpack._workspace.sql.session import Rows, SqlSession

__all__ = ["Rows", "SqlError", "SqlPool", "SqlSession"]

_HOMES = {"Rows": "session", "SqlError": "messages", "SqlPool": "pool", "SqlSession": "session"}

if not TYPE_CHECKING:

    def __getattr__(name):
        # Workers import this package too, and should not wait for asyncio.
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
