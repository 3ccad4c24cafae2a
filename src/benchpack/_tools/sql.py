"""The tools that take free SQL."""

import json
import re
from collections.abc import Mapping
from typing import Any

from pydantic import Field, JsonValue

from benchpack._base.text import clip, count
from benchpack._spec.messages import ToolInfo
from benchpack._spec.tool_output import ToolOutput
from benchpack._tools.base import BuiltIn, OutputChars, SqlSeconds, arguments, text
from benchpack._workspace.sql import Rows
from benchpack._workspace.state import sql_errors
from benchpack._workspace.workspace import Workspace

_SQL = arguments("sql", sql=text("One or more DuckDB statements, separated by semicolons."))
_NEEDS_QUOTES = re.compile(r'[",\r\n]|^(NULL)?$')
_SMALLEST_SHARE = 500  # characters for one statement's result


class ValidateSql(BuiltIn):
    """Check SQL without running it."""

    standard = ToolInfo(
        "validate_sql",
        "Check the syntax, tables and columns of DuckDB SQL. Nothing is changed or written.",
        _SQL,
    )

    seconds: SqlSeconds = 20

    async def call(self, args: Mapping[str, Any], workspace: Workspace) -> ToolOutput:
        with sql_errors():
            await workspace.sql.check(args["sql"], seconds=self.seconds)
        return ToolOutput("The SQL is valid.", self.handle(args))


class ExecuteSql(BuiltIn):
    """Run SQL in the trial's own DuckDB database."""

    standard = ToolInfo(
        "execute_sql",
        "Run DuckDB SQL and get the rows as CSV; long results are cut. Query a file by its path, "
        "as in FROM 'folder/name-*.parquet'. Tables and views last between calls. "
        "COPY (SELECT ...) TO 'result.csv' (HEADER) writes a file.",
        _SQL,
    )

    seconds: SqlSeconds = 20
    max_rows: int = Field(100, ge=1, le=100_000, description="The most rows shown per statement.")
    max_chars: OutputChars = 20_000

    async def call(self, args: Mapping[str, Any], workspace: Workspace) -> ToolOutput:
        workspace.free_sql_ran = True
        with sql_errors():
            results = await workspace.sql.run_all(
                args["sql"],
                seconds=self.seconds,
                max_rows=self.max_rows,
                max_file_bytes=workspace.room(),
            )
        handle = None if results[-1].changed else self.handle(args)
        return ToolOutput(self._show(results), handle, exact=True)

    def _show(self, results: list[Rows]) -> str:
        if len(results) == 1:
            return _table(results[0], self.max_chars)
        # The last results matter most, and short ones leave their share to the long ones.
        numbered = list(enumerate(results, 1))[-(self.max_chars // _SMALLEST_SHARE) :]
        numbered.sort(key=lambda pair: len(_table(pair[1], self.max_chars)))
        parts = {}
        room = self.max_chars
        for done, (number, result) in enumerate(numbered):
            share = room // (len(numbered) - done)
            parts[number] = f"-- Statement {number}\n{_table(result, share - 200)}"
            room -= len(parts[number]) + 2
        if hidden := len(results) - len(parts):
            parts[0] = f"-- The first {count(hidden, 'statement')} ran; results are not shown."
        return "\n\n".join(parts[number] for number in sorted(parts))


def _table(result: Rows, room: int) -> str:
    if not result.rows and result.columns in (["Success"], ["Count"], []):
        return "OK"
    if result.changed and result.columns == ["Count"] and len(result.rows) == 1:
        return f"OK. Count: {result.rows[0][0]}"
    header = ",".join(map(_cell, result.columns))
    lines = [clip(header, room // 2)]
    room -= len(lines[0])
    cut = lines[0] != header
    for row in result.rows:
        line = ",".join(map(_cell, row))
        if len(line) >= room:
            if len(lines) == 1:
                lines.append(clip(line, room))
                cut = True
            break
        lines.append(line)
        room -= len(line) + 1
    shown = len(lines) - 1
    if cut:
        lines.append("[Too wide, so cut. Select fewer columns, or use substr() on long text.]")
    if result.more or shown < len(result.rows):
        lines.append(
            f"[The first {count(shown, 'row')} of more. Aggregate, page with ORDER BY and "
            f"OFFSET {shown}, or write them all with COPY (...) TO 'result.csv'.]"
        )
    else:
        lines.append(f"({count(shown, 'row')})")
    return "\n".join(lines)


def _cell(value: JsonValue) -> str:
    if value is None:
        return "NULL"
    shown = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return '"' + shown.replace('"', '""') + '"' if _NEEDS_QUOTES.search(shown) else shown
