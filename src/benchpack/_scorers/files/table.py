"""The `table` scorer: a CSV, JSON or Parquet table against expected rows, cell by cell."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any, cast

from pydantic import Field, JsonValue

from benchpack._base.numbers import Number, close
from benchpack._base.text import count, fold_name
from benchpack._base.values import EXACT, is_number, show_value
from benchpack._scorers.base import PackData, Scoring
from benchpack._scorers.deliverables import (
    Sheet,
    Unreadable,
    declared,
    parse_sheet,
    read_sheet,
    sheet_of_records,
)
from benchpack._scorers.files.grading import (
    Expecting,
    conclude,
    pitfalls_resembled,
    require_columns,
    unreadable_score,
)
from benchpack._scorers.files.rows import MAX_ALIKE, ExpectedRows, compare
from benchpack._spec.base import Flaw, RelativePath, Strict, Text, Texts
from benchpack._spec.case import Deliverable
from benchpack._spec.results import Score
from benchpack._spec.scope import Scope
from benchpack._spec.trial import Trial
from benchpack._workspace.sql import SqlError


class Top(Strict):
    n: int = Field(ge=1, description="How many rows the file has.")
    by: Text = Field(description="The column that ranks them. Rows tied at the cut are all valid.")
    lowest: bool = Field(False, description="The smallest values rank first.")


class Table(Expecting):
    """Rows are paired by `key`, in any order, and each other cell counts equally."""

    file: RelativePath
    key: Texts = Field((), description="The columns that say which row is which.")
    top: Top | None = Field(None, description="Only the first rows of a ranking are expected.")

    def reads(self) -> Sequence[str]:
        return [self.file]

    def check(self, scope: Scope) -> Iterator[Flaw]:
        if self.expect is None:
            return
        try:
            file = declared(scope.case, self.file) if scope.case else None
            self._expected(self._written_out(file))
        except (SqlError, Unreadable) as error:
            yield Flaw(("expect",), "cannot be used", str(error))

    async def prepare(self, data: PackData) -> JsonValue:
        if self.expect_sql is None:
            return None
        result = await data.query(self.expect_sql)
        return self._expected(Sheet(result.columns, result.rows))

    async def score(self, trial: Trial, scoring: Scoring) -> Score:
        file = declared(scoring.case, self.file)
        stored = scoring.prepared if self.expect_sql else self._expected(self._written_out(file))
        expected = cast(dict[str, Any], stored)
        columns, wanted = expected["columns"], self._wanted(expected)
        try:
            sheet = await read_sheet(trial.files, file, columns, scoring.sql)
            found = compare(sheet, columns, wanted, self.file)
        except Unreadable as error:
            first = wanted.rows[0] if wanted.rows else [""] * len(columns)
            fields = {"rows": count(wanted.places, "row")}
            fields |= {columns[column]: show_value(first[column]) for column in wanted.scored}
            return unreadable_score(error, trial, scoring, self.file, fields)

        def shared(text: str) -> list[Any]:
            theirs = compare(parse_sheet(text, file, columns), columns, wanted, self.file)
            return list(found.shared_mistakes(theirs))

        faults = found.faults()
        named = pitfalls_resembled(scoring, self.file, shared) if faults else []
        praise = f"{self.file} has the expected {count(wanted.places, 'row')}"
        return conclude(found.value, faults, praise, found.fields(), named)

    def _written_out(self, file: Deliverable | None) -> Sheet:
        """Rows as mappings, or as lists in the order of the deliverable's columns."""
        rows, columns = self.expect, list(file.columns) if file else []
        if isinstance(rows, list) and rows and all(isinstance(row, dict) for row in rows):
            return sheet_of_records(rows, "expect")
        if columns and isinstance(rows, list):
            lists = [row for row in rows if isinstance(row, list) and len(row) == len(columns)]
            if len(lists) == len(rows):
                return Sheet(columns, lists)
        raise Unreadable(
            "Write a list of rows such as {customer: lake-cafe, total: 300}, or of lists "
            "with one value for each of the deliverable's columns."
        )

    def _expected(self, sheet: Sheet) -> dict[str, Any]:
        """What the bundle keeps: the rows that must be there, then those tied at the cut."""
        ranked_by = [self.top.by] if self.top else []
        require_columns([*self.key, *self.exact, *ranked_by], sheet.columns)
        sure, tied = _cut(sheet, self.top) if self.top else (sheet.rows, [])
        expected = {"columns": sheet.columns, "rows": sure + tied, "required": len(sure)}
        wanted = self._wanted(expected)
        alike = max(map(len, wanted.by_key(wanted.rows).values()), default=0)
        inexact = [column for column, tolerance in wanted.scored.items() if tolerance]
        if alike > MAX_ALIKE and any(is_number(wanted.samples[column]) for column in inexact):
            raise SqlError(
                f"{alike:,} expected rows have the same key, and with abs or rel at most "
                f"{MAX_ALIKE} may. Under key, list the columns that tell the rows apart."
            )
        return expected

    def _wanted(self, expected: dict[str, Any]) -> ExpectedRows:
        columns, rows = expected["columns"], expected["rows"]
        key = [_position(columns, name) for name in self.key]
        scored = {i: self.tolerance(name) for i, name in enumerate(columns) if i not in key}
        places = min(self.top.n, len(rows)) if self.top else len(rows)
        return ExpectedRows(
            rows, expected["required"], places, key, scored or dict.fromkeys(key, EXACT)
        )


def _position(columns: Sequence[str], name: str) -> int:
    return list(map(fold_name, columns)).index(fold_name(name))


def _cut(sheet: Sheet, top: Top) -> tuple[list[list[JsonValue]], list[list[JsonValue]]]:
    """The rows that are surely among the first n, and those that tie for the last places."""
    column = _position(sheet.columns, top.by)
    if not all(row[column] is None or is_number(row[column]) for row in sheet.rows):
        raise SqlError(f'The column "{top.by}" must hold numbers, to rank the rows.')

    def rank(row: list[JsonValue]) -> Number:
        value = cast(Number | None, row[column])
        if value is None:
            return float("inf")
        return value if top.lowest else -value

    rows = sorted(sheet.rows, key=rank)
    if len(rows) <= top.n:
        return rows, []
    last = rank(rows[top.n - 1])
    sure = [row for row in rows[: top.n] if not close(rank(row), last)]
    return sure, list(takewhile(lambda row: close(rank(row), last), rows[len(sure) :]))
