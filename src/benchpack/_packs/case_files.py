"""Cases kept in a file of their own: YAML, JSON, JSONL or CSV."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from benchpack._base import limits
from benchpack._base.errors import BenchError, Problem, bad_input, did_you_mean
from benchpack._base.numbers import parse_number
from benchpack._base.tables import parse_table
from benchpack._base.text import fold_name, read_text, wrong_wrapping
from benchpack._spec.base import KeyPath
from benchpack._spec.case import Case
from benchpack._spec.document import Document, display_path, parse_json, read_document

# Where a case stands, and its data. A line-based file has a document for each line, so that
# nothing but the finished cases stays in memory.
RawCase = tuple[Document, KeyPath, Any]
_FILLED_LINE = re.compile(r"^[^\S\n]*\S.*", re.MULTILINE)
_PLAIN_CELLS = {"id", "task", "group", "otherwise"}
_LIST_CELLS = {"expected_capabilities", "tools", "must_include", "must_not_do"}


def read_cases(path: Path, problems: list[Problem]) -> Iterator[RawCase]:
    name = display_path(path)
    match path.suffix.lower():
        case ".jsonl" | ".ndjson":
            return _from_lines(read_text(path, limits.TABLE_BYTES), name, problems)
        case ".csv" | ".tsv":
            return _from_table(read_text(path, limits.TABLE_BYTES), name, problems)
        case ".yaml" | ".yml" | ".json":
            return _from_document(read_document(path), problems)
    fix = "Use .yaml, .json, .jsonl or .csv; `bench import` converts a spreadsheet."
    raise bad_input(name, "cases cannot be read from this kind of file", fix)


def too_many_cases(place: str) -> BenchError:
    return bad_input(place, f"has more than {limits.CASES:,} cases", "Split it into several packs.")


def _from_document(document: Document, problems: list[Problem]) -> Iterator[RawCase]:
    problems += document.problems
    cases: Any = document.data
    path: KeyPath = ()
    if isinstance(cases, dict) and "task" in cases:
        yield document, (), cases
        return
    if isinstance(cases, dict) and list(cases) == ["cases"]:
        cases, path = cases["cases"], ("cases",)
    if not isinstance(cases, list):
        fix = "Write a list in which each item has an id and a task."
        raise bad_input(document.place(), "is not a list of cases", fix)
    if len(cases) > limits.CASES:
        raise too_many_cases(document.name)
    yield from ((document, (*path, index), case) for index, case in enumerate(cases))


def _from_lines(text: str, name: str, problems: list[Problem]) -> Iterator[RawCase]:
    if wrapped := wrong_wrapping(text):
        raise bad_input(name, *wrapped)
    if text[:100].lstrip().startswith("["):
        fix = "Name it .json, or write one object to a line with no brackets around them."
        raise bad_input(f"{name}:1", "starts a JSON list, which is not JSON Lines", fix)
    if next(islice(_FILLED_LINE.finditer(text), limits.CASES, None), None):
        raise too_many_cases(name)
    number, position = 1, 0
    for line in _FILLED_LINE.finditer(text):
        number += text.count("\n", position, line.start())
        position = line.start()
        try:
            case = parse_json(line[0], name, number)
        except BenchError as error:
            problems += error.problems
        else:
            yield Document(f"{name}:{number}:1", case), (), case


def _from_table(text: str, name: str, problems: list[Problem]) -> Iterator[RawCase]:
    table = parse_table(text, name, Case.model_fields, limits.CASES)
    keys = [fold_name(column) for column in table.header]
    for column, key in zip(table.header, keys, strict=True):
        if key not in Case.model_fields:
            fix = did_you_mean(key, Case.model_fields, "Valid columns")
            problems.append(
                Problem(f"{name}:{table.header_line}", f'unknown column "{column}"', fix)
            )
    for row in table.rows:
        cells = zip(keys, map(str.strip, row.cells), strict=True)
        try:
            case = {
                key: _cell(key, cell, name, row.line)
                for key, cell in cells
                if cell and key in Case.model_fields
            }
        except BenchError as error:
            problems += error.problems
        else:
            yield Document(f"{name}:{row.line}:1", case), (), case


def _cell(key: str, cell: str, name: str, line: int) -> Any:
    """A list or mapping is written as JSON; one phrase may stand by itself."""
    if key == "pass_at":
        share = parse_number(cell)
        return cell if share is None else share / 100 if "%" in cell else share
    if key in _PLAIN_CELLS or (key in _LIST_CELLS and not re.match(r"""\[\s*["'\]\d]""", cell)):
        return cell
    try:
        return parse_json(cell, name, line)
    except BenchError as error:
        cause = f'column "{key}": {error.problems[0].cause}'
        fix = 'Write this cell as JSON with double quotes, such as ["one", "two"].'
        raise bad_input(f"{name}:{line}", cause, fix) from None
