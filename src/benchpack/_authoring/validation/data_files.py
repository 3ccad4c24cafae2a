"""A pack's own CSV files reach SQL as they are, and DuckDB misreads some habits of spreadsheets."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress

from benchpack._authoring.validation.findings import Finding
from benchpack._base.errors import BenchError
from benchpack._base.numbers import parse_number
from benchpack._base.tables import parse_table
from benchpack._base.text import decode
from benchpack._packs import Pack
from benchpack._tools import DeclaredTool
from benchpack._tools.sql import ExecuteSql
from benchpack._workspace.data.copies import on_disk, own_files

_SAMPLE_BYTES = 200_000


def untidy_tables(pack: Pack) -> Iterator[Finding]:
    if not _uses_sql(pack):
        return
    own = (item for item in pack.data if not (item.url or item.sql))
    for path in dict.fromkeys(path for item in own for path in own_files(item, pack.located.files)):
        if path.lower().endswith((".csv", ".tsv")):
            with on_disk(pack.folder, path).open("rb") as file:
                start = file.read(_SAMPLE_BYTES) + file.readline(_SAMPLE_BYTES)
            if habit := next(_habits(start, path), None):
                cause = f'SQL may misread "{path}": it {habit[0]}'
                yield Finding("untidy-csv", None, cause, f"Unless that is the test, {habit[1]}.")


def _uses_sql(pack: Pack) -> bool:
    tools = pack.tools.values()
    scorers = [*pack.spec.scorers, *(entry for case in pack.cases for entry in case.scorers)]
    return bool(
        pack.spec.state
        or any(item.sql for item in pack.data)
        or any(isinstance(t, ExecuteSql) or (isinstance(t, DeclaredTool) and t.sql) for t in tools)
        or any("expect_sql" in entry.options for entry in scorers)
    )


def _habits(start: bytes, path: str) -> Iterator[tuple[str, str]]:
    """Each with its fix."""
    try:
        codecs.getincrementaldecoder("utf-8")().decode(start)
    except UnicodeDecodeError:
        yield "is not UTF-8", 'save it as "CSV UTF-8"'
    text = decode(start)
    outside_quotes = re.sub(rb'"[^"]*(?:"|\Z)', b'""', start)
    if len(set(re.findall(rb"\r\n?|\n", outside_quotes))) > 1:
        yield "has two kinds of line end", "save it with one kind"
    if re.search(rb"\n[,;\t ]+\r?\n", outside_quotes):
        yield "has rows of nothing but separators or spaces", "delete them"
    with suppress(BenchError):  # the sample may end inside a cell
        table = parse_table(text, path)
        if table.header_line > 1 and not text.lower().startswith("sep="):
            yield f"has its header on line {table.header_line}", "delete the lines above it"
        for row in table.rows:
            for cell in row.cells:
                if re.search(r"\d[,\xa0\u202f]\d", cell) and parse_number(cell) is not None:
                    fix = "write numbers with a decimal point and no grouping"
                    yield f'has "{cell}" on line {row.line}, which will be text', fix
