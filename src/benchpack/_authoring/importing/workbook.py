"""One sheet of an xlsx file, as text."""

import io
import warnings
import zipfile
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchpack._authoring.importing.cell_formats import shown
from benchpack._authoring.importing.notes import Notes
from benchpack._base import limits
from benchpack._base.errors import BenchError, bad_input, did_you_mean
from benchpack._base.tables import Row, Table, shape_table
from benchpack._base.text import fold, fold_name, one_line, read_bytes

_TITLE_ROWS = 100


@dataclass
class _Sheet:
    title: str
    visible: bool
    rows: list[Row] = field(default_factory=list)
    without_value: list[str] = field(default_factory=list)

    def fit(self, known: Collection[str]) -> tuple[bool, int]:
        names = set(map(fold_name, known))
        found = (len(names & set(map(fold_name, row.cells))) for row in self.rows[:10])
        return self.visible, min(max(found, default=0), 2)


def read_sheet(path: Path, wanted: str | None, known: Collection[str], notes: Notes) -> Table:
    """The sheet asked for, or else the first whose header has names that are `known`."""
    sheets = [sheet for sheet in _read(path) if sheet.rows]
    titles = [sheet.title for sheet in sheets]
    if wanted is not None:
        sheets = [sheet for sheet in sheets if fold(sheet.title) == fold(wanted)]
        if not sheets:
            fix = did_you_mean(wanted, titles, "Sheets with content")
            raise bad_input("--sheet", f'{path} has nothing in a sheet "{wanted}"', fix)
    chosen = max(sheets, key=lambda sheet: sheet.fit(known), default=_Sheet("", True))
    notes.add("other-sheets", *(sheet.title for sheet in sheets if sheet is not chosen))
    notes.add("no-value", *chosen.without_value)
    width = max((len(row.cells) for row in chosen.rows), default=0)
    for row in chosen.rows:
        row.cells.extend([""] * (width - len(row.cells)))
    return shape_table(chosen.rows, str(path), known, most_rows=limits.CASES)


def _read(path: Path) -> list[_Sheet]:
    from openpyxl import load_workbook

    raw = read_bytes(path, limits.TABLE_BYTES)
    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            if sum(each.file_size for each in archive.infolist()) > limits.TABLE_BYTES:
                cause = f"unpacks to more than the limit of {limits.TABLE_BYTES // limits.MB} MB"
                raise bad_input(path, cause, "Split it.")
        with warnings.catch_warnings(action="ignore"):  # about styles and other parts not read
            values, formulas = (
                load_workbook(io.BytesIO(raw), read_only=True, data_only=only).worksheets
                for only in (True, False)
            )
            return [_sheet(*pair, path) for pair in zip(values, formulas, strict=True)]
    except BenchError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged part
        cause = f"cannot be read as a workbook: {one_line(str(error))}"
        raise bad_input(path, cause, "Save it again as .xlsx, with no password.") from None


def _sheet(values: Any, formulas: Any, path: Path) -> _Sheet:
    sheet = _Sheet(values.title, values.sheet_state == "visible")
    # The size that a file states is often wrong.
    values.reset_dimensions()
    formulas.reset_dimensions()
    width = 1
    for line, pair in enumerate(zip(values.rows, formulas.rows, strict=True), 1):
        width = max(width, len(pair[0]))
        cells = list(_cells(zip(*pair, strict=True), sheet))
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            sheet.rows.append(Row(line, cells))
        if width * len(sheet.rows) > limits.SHEET_CELLS or line > limits.SHEET_CELLS:
            cause = f'the sheet "{sheet.title}" spans more than {limits.SHEET_CELLS:,} cells'
            raise bad_input(path, cause, "Delete its unused rows and columns, or split it.")
        if len(sheet.rows) > limits.CASES + _TITLE_ROWS:
            break  # refused later, if it is the sheet to import
    return sheet


def _cells(pairs: Iterator[tuple[Any, Any]], sheet: _Sheet) -> Iterator[str]:
    for cell, source in pairs:
        uncalculated = source.data_type == "f" and cell.value is None and cell.data_type == "n"
        if uncalculated or cell.data_type == "e":
            sheet.without_value.append(source.coordinate)
        blank = cell.value is None or cell.data_type == "e"
        yield "" if blank else shown(cell.value, cell.number_format)
