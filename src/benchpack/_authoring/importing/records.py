"""Any file of cases (CSV, xlsx, JSON, JSONL or YAML) as rows of named values."""

import io
import json
import math
import re
import warnings
import zipfile
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchpack._authoring.importing.cell_formats import shown
from benchpack._authoring.importing.notes import Notes
from benchpack._base import limits
from benchpack._base.errors import BenchError, bad_input, did_you_mean
from benchpack._base.tables import ParsedTable, Row, parse_table, shape_table, too_many_rows
from benchpack._base.text import fold, fold_name, one_line, read_bytes, read_text
from benchpack._packs.cases import read_cases
from benchpack._spec.document import Document, raise_problems, read_document

# Objects whose keys are columns: promptfoo's variables, and LangSmith's inputs and outputs.
_NESTED = {"vars": "", "inputs": "inputs.", "outputs": "outputs."}
_LISTS_OF_CASES = ("cases", "tests", "test_cases", "examples", "questions", "data", "rows", "items")
_HOLDS_VALUE = re.compile(rb"<(?:\w+:)?[vt]>[^<\s]")
_TITLE_ROWS = 100


@dataclass(frozen=True, slots=True)
class Record:
    place: str
    values: dict[str, Any]


@dataclass(frozen=True)
class Records:
    columns: list[str]
    records: list[Record]
    delimiter: str = ","


def read_records(path: Path, sheet: str | None, known: Collection[str], notes: Notes) -> Records:
    """`known` are column names that help to find a table's header."""
    ending = path.suffix.lower()
    if ending in (".xlsx", ".xlsm"):
        source = _from_table(_read_sheet(path, sheet, known, notes), "row")
    elif sheet is not None:
        raise bad_input("--sheet", f"{path} is not a workbook", "Leave the option out.")
    elif ending in (".csv", ".tsv", ".tab", ".txt"):
        text = read_text(path, limits.TABLE_BYTES)
        source = _from_table(parse_table(text, str(path), known, limits.CASES), "line")
    elif ending in (".jsonl", ".ndjson"):
        source = _from_objects(_lines(path))
    elif ending in (".json", ".yaml", ".yml"):
        source = _from_objects(_items(read_document(path), notes))
    else:
        fix = "Give a file that ends in .csv, .tsv, .json, .jsonl, .yaml or .xlsx."
        raise bad_input(path, "cases cannot be imported from this kind of file", fix)
    if not source.records:
        raise bad_input(path, "has no cases", "It needs named columns, and a row for each case.")
    if len(source.records) > limits.CASES:
        raise bad_input(path, f"has more than {limits.CASES:,} rows", "Split it.")
    return source


def text_of(value: Any) -> str:
    """A value as it reads in a task. A number keeps its spelling."""
    if isinstance(value, list) and value and all(map(_is_message, value)):
        return "\n\n".join(message["content"] for message in value).strip()
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else str(value).strip()


def _is_message(value: Any) -> bool:
    return isinstance(value, dict) and "role" in value and isinstance(value.get("content"), str)


def _from_table(table: ParsedTable, unit: str) -> Records:
    columns = [name or f"unnamed {number}" for number, name in enumerate(table.header, 1)]
    records = [
        Record(f"{unit} {row.line}", dict(zip(columns, map(str.strip, row.cells), strict=True)))
        for row in table.rows
    ]
    return Records(columns, records, table.delimiter)


def _lines(path: Path) -> Iterator[tuple[str, str, Any]]:
    unreadable = Document("", None)
    for document, _, item in read_cases(path, unreadable.problems):
        yield document.name, f"line {document.name.split(':')[-2]}", item
    raise_problems(unreadable)


def _items(document: Document, notes: Notes) -> Iterator[tuple[str, str, Any]]:
    raise_problems(document)
    data = document.data
    for number, item in enumerate(_unwrap(data, document.name, notes) if data else [], 1):
        yield f"{document.name}, item {number}", f"item {number}", item


def _unwrap(data: Any, name: str, notes: Notes) -> list[Any]:
    if not isinstance(data, dict):
        return data if isinstance(data, list) else [data]
    lists = [k for k, v in data.items() if v and isinstance(v, list) and isinstance(v[0], dict)]
    lists = [key for key in lists if not _is_message(data[key][0]) and key != "assert"]
    if len(lists) > 1 and len(usual := [k for k in lists if fold_name(k) in _LISTS_OF_CASES]) == 1:
        lists = usual
    if len(lists) > 1:
        cause = f"holds several lists of cases: {', '.join(lists)}"
        raise bad_input(name, cause, "Save the one to import in a file of its own.")
    if lists:
        notes.add("other-keys", *(key for key in data if key != lists[0]))
        return list(data[lists[0]])
    values = list(data.values())
    if all(isinstance(value, list) and len(value) == len(values[0]) for value in values):
        return [dict(zip(data, row, strict=True)) for row in zip(*values, strict=True)]
    if all(isinstance(value, dict) for value in values) and not data.keys() & _NESTED.keys():
        rows = dict.fromkeys(row for column in values for row in column)
        if all(row.isdecimal() for row in rows):  # as pandas writes a table
            return [{key: column.get(row) for key, column in data.items()} for row in rows]
        return [{"id": key, **value} for key, value in data.items()]
    return [data]


def _from_objects(items: Iterable[tuple[str, str, Any]]) -> Records:
    spellings: dict[str, str] = {}  # so that "Question" and "question" are one column
    records = []
    for where, place, item in items:
        if not isinstance(item, dict):
            fix = 'Write each case like {"question": "...", "answer": "..."}.'
            raise bad_input(where, "is not an object", fix)
        if not _is_finite(item):
            raise bad_input(where, "holds a number too large to store", "Write it as text.")
        values: dict[str, Any] = {}
        for key, value in _flattened(item):
            column = spellings.setdefault(fold_name(key), key)
            if column in values:
                raise bad_input(where, f'has both "{column}" and "{key}"', "Rename one.")
            values[column] = value
        records.append(Record(place, values))
    return Records(list(spellings.values()), records)


def _is_finite(value: Any) -> bool:
    if isinstance(value, list | dict):
        return all(map(_is_finite, value.values() if isinstance(value, dict) else value))
    return not isinstance(value, float) or math.isfinite(value)


def _flattened(item: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in item.items():
        if key in _NESTED and isinstance(value, dict):
            yield from ((_NESTED[key] + name, inner) for name, inner in value.items())
        else:
            yield key, value


@dataclass
class _Sheet:
    title: str
    visible: bool
    rows: list[Row] = field(default_factory=list)
    without_value: list[str] = field(default_factory=list)
    too_long: bool = False  # then only its first rows were read

    def rank(self, known: Collection[str]) -> tuple[bool, int]:
        """Visible sheets first, then those with up to two known names in an early row."""
        names = set(map(fold_name, known))
        found = (len(names & set(map(fold_name, row.cells))) for row in self.rows[:10])
        return self.visible, min(max(found, default=0), 2)


def _read_sheet(
    path: Path, wanted: str | None, known: Collection[str], notes: Notes
) -> ParsedTable:
    """The sheet asked for, or else the first whose header has names that are `known`."""
    sheets = [sheet for sheet in _read_workbook(path) if sheet.rows]
    titles = [sheet.title for sheet in sheets]
    if wanted is not None:
        sheets = [sheet for sheet in sheets if fold(sheet.title) == fold(wanted)]
        if not sheets:
            fix = did_you_mean(wanted, titles, "Sheets with content")
            raise bad_input("--sheet", f'{path} has nothing in a sheet "{wanted}"', fix)
    chosen = max(sheets, key=lambda sheet: sheet.rank(known), default=_Sheet("", True))
    if chosen.too_long:
        raise too_many_rows(str(path), limits.CASES)
    notes.add("other-sheets", *(sheet.title for sheet in sheets if sheet is not chosen))
    notes.add("no-value", *chosen.without_value)
    width = max((len(row.cells) for row in chosen.rows), default=0)
    for row in chosen.rows:
        row.cells.extend([""] * (width - len(row.cells)))
    return shape_table(chosen.rows, str(path), known, most_rows=limits.CASES)


def _read_workbook(path: Path) -> list[_Sheet]:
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
    width, filled = 1, _filled_rows(values)
    sheet.too_long = filled > limits.CASES + _TITLE_ROWS
    for line, pair in enumerate(zip(values.rows, formulas.rows, strict=True), 1):
        width = max(width, len(pair[0]))
        cells = list(_cells(zip(*pair, strict=True), sheet))
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            sheet.rows.append(Row(line, cells))
        if sheet.too_long and len(sheet.rows) >= _TITLE_ROWS:
            break  # refused later, if it is the sheet to import
        height = len(sheet.rows) if sheet.too_long else max(filled, len(sheet.rows))
        if width * height > limits.SHEET_CELLS or line > limits.SHEET_CELLS:
            cause = f'the sheet "{sheet.title}" spans more than {limits.SHEET_CELLS:,} cells'
            raise bad_input(path, cause, "Delete its unused rows and columns, or split it.")
    return sheet


def _filled_rows(worksheet: Any) -> int:
    """Counted in the sheet's XML, since openpyxl needs ten seconds for a sheet at the limit."""
    filled, rest = 0, b""
    with worksheet._get_source() as source:
        while filled <= limits.CASES + _TITLE_ROWS and (chunk := source.read(limits.MB)):
            *rows, rest = (rest[-limits.MB :] + chunk).split(b"row>")
            filled += sum(1 for row in rows if _HOLDS_VALUE.search(row))
    return filled


def _cells(pairs: Iterator[tuple[Any, Any]], sheet: _Sheet) -> Iterator[str]:
    for cell, source in pairs:
        uncalculated = source.data_type == "f" and cell.value is None and cell.data_type == "n"
        if uncalculated or cell.data_type == "e":
            sheet.without_value.append(source.coordinate)
        blank = cell.value is None or cell.data_type == "e"
        yield "" if blank else shown(cell.value, cell.number_format)
