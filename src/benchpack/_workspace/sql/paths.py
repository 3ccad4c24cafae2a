"""Where a trial may write, and how a table's name becomes a file's."""

import posixpath
import re
from collections.abc import Collection, Iterable
from pathlib import PurePosixPath

from benchpack._base.files import folder_name, reserved_on_windows, stays_inside
from benchpack._base.text import fold, one_line, printable, well_formed

_MAX_NAME_BYTES = 200
_MAX_DEPTH = 16


def tidy(path: str) -> str:
    """Without the "./" and doubled or trailing slashes that change nothing."""
    root = "/" if path.startswith("/") else ""
    return root + "/".join(part for part in path.split("/") if part not in ("", "."))


class ReadOnly:
    """The inputs and the folders that hold them, in any letter case."""

    def __init__(self, inputs: Collection[str]) -> None:
        self._roots = {fold(path.partition("/")[0]) for path in inputs}

    def covers(self, name: str) -> bool:
        """Whether a name at the top of the workspace is taken. Windows drops trailing dots."""
        return not self._roots.isdisjoint((fold(name), fold(name).rstrip(". ")))

    def refusal(self, path: str) -> str | None:
        """Why the tidy `path` may not be written, and where to write instead."""
        parts = path.split("/")
        name = one_line(printable(posixpath.basename(path)), 60)
        shown = one_line(printable(path))
        if re.search(r"[\\:\x00-\x1f]", path):
            return f"'{shown}' is no workspace path: leave out colons, backslashes and controls."
        if not stays_inside(path) or path.startswith("~"):
            return f"'{shown}' is outside the workspace. Use a relative path such as 'result.csv'."
        too_long = any(len(part.encode(errors="replace")) > _MAX_NAME_BYTES for part in parts)
        if too_long or len(parts) > _MAX_DEPTH or len(path) > 500 or path != well_formed(path):
            return f"'{shown}' is too long or is not text. Use a short path such as 'result.csv'."
        if not self.covers(parts[0]):
            return None
        if len(parts) == 1:
            return f"'{shown}' is a read-only input. Write under another name."
        instead = f"new_{name}" if fold(name) in self._roots else name
        return (
            f"'{parts[0]}/' holds the inputs and is read-only. "
            f"Write to the top of the workspace instead: '{instead}'."
        )


def table_file(schema: str, table: str) -> str:
    """`table.parquet`, or `schema.table.parquet`, with odd characters percent-encoded."""
    stem = ".".join(map(_escape, [table] if schema == "main" else [schema, table]))
    if reserved_on_windows(stem):
        stem = f"%{ord(stem[0]):02X}{stem[1:]}"
    return f"{stem if len(stem) <= _MAX_NAME_BYTES else folder_name(stem)}.parquet"


def _escape(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]+", lambda odd: "%" + odd[0].encode().hex("%").upper(), name)


def loading_sql(files: Iterable[str], folder: str) -> str:
    """The SQL that turns files named by `table_file` back into tables."""
    from urllib.parse import unquote

    statements = []
    for file in files:
        names = [identifier(unquote(part)) for part in PurePosixPath(file).stem.split(".", 1)]
        if len(names) == 2:
            statements.append(f"CREATE SCHEMA IF NOT EXISTS {names[0]}")
        source = f"read_parquet({literal(f'{folder}/{file}')}, hive_partitioning = false)"
        statements.append(f"CREATE TABLE {'.'.join(names)} AS FROM {source}")
    return ";".join(statements)


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
