"""Tables: reading them as people and spreadsheets save them, and writing safe CSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from benchpack._base import limits
from benchpack._base.errors import BenchError, bad_input
from benchpack._base.text import fold_name, printable, wrong_wrapping

_DELIMITERS = ",;\t|"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[ \t]*\n', re.IGNORECASE)
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|.+")
_SAMPLE_ROWS = 50
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: list[str]


@dataclass(frozen=True)
class ParsedTable:
    """Every row has one cell per header. Headers are stripped; cells are as written."""

    header: list[str]
    rows: list[Row]
    header_line: int = 1
    delimiter: str = ","


def parse_table(
    text: str, place: str, known: Collection[str] = (), most_rows: int = limits.TABLE_ROWS
) -> ParsedTable:
    """Read CSV or TSV text. `known` are column names that help to find the header."""
    if mistake := wrong_wrapping(text):
        raise bad_input(place, *mistake)
    if hint := _EXCEL_HINT.match(text):
        text, delimiter = text[hint.end() - 1 :], hint[1]
    else:
        delimiter = max(_DELIMITERS, key=lambda candidate: _fit(text, candidate, known))
    _refuse_long_file(text, delimiter, place, most_rows)
    return shape_table(_split(text, delimiter, place), place, known, delimiter, most_rows)


def shape_table(
    lines: Iterable[Row],
    place: str,
    known: Collection[str] = (),
    delimiter: str = ",",
    most_rows: int = limits.TABLE_ROWS,
) -> ParsedTable:
    """Find the header among rows of cells, leaving out titles, blank rows and blank columns."""
    rows = _rows_within(lines, place, most_rows)
    if not rows:
        raise bad_input(place, "is empty", "It needs a header row, then the data.")
    start = _header_index(rows[:_SAMPLE_ROWS], known)
    head, body = rows[start], rows[start + 1 :]
    width = len(head.cells)
    if len(body) > most_rows:
        raise too_many_rows(place, most_rows)
    if width * len(body) > limits.SHEET_CELLS:
        raise _too_many_cells(place)
    for row in body:
        if any(cell.strip() for cell in row.cells[width:]):
            cause = f"has {len(row.cells)} cells, but the header on line {head.line} has {width}"
            fix = f"Put double quotes around any cell that contains {delimiter!r}."
            raise bad_input(f"{place}:{row.line}", cause, fix)
        row.cells.extend([""] * (width - len(row.cells)))
    used = [i for i in range(width) if any(row.cells[i].strip() for row in rows[start:])]
    header = [head.cells[i].strip() for i in used]
    for name, times in Counter(map(fold_name, header)).items():
        if name and times > 1:
            raise bad_input(f"{place}:{head.line}", f'has two columns "{name}"', "Rename one.")
    body = [Row(row.line, [row.cells[i] for i in used]) for row in body]
    return ParsedTable(header, body, head.line, delimiter)


def _refuse_long_file(text: str, delimiter: str, place: str, most_rows: int) -> None:
    """Counting takes a tenth of the time of keeping the rows."""
    if text.count("\n") <= most_rows:
        return
    csv.field_size_limit(limits.TABLE_BYTES)
    lines = map(re.Match.group, _LINE.finditer(text))
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    filled = filter(str.strip, map("".join, rows))
    if next(islice(filled, most_rows + _SAMPLE_ROWS, None), None):
        raise too_many_rows(place, most_rows)


def too_many_rows(place: str, most_rows: int) -> BenchError:
    return bad_input(place, f"has more than {most_rows:,} rows", "Split it.")


def _rows_within(lines: Iterable[Row], place: str, most_rows: int) -> list[Row]:
    """The rows that hold something. Reading stops once they are surely too many."""
    rows, cells = [], 0
    filled = (row for row in lines if "".join(row.cells).strip())
    for row in islice(filled, most_rows + _SAMPLE_ROWS + 1):
        rows.append(row)
        cells += len(row.cells)
        if cells > limits.SHEET_CELLS:
            raise _too_many_cells(place)
    return rows


def _too_many_cells(place: str) -> BenchError:
    cause = f"spans more than {limits.SHEET_CELLS:,} cells"
    return bad_input(place, cause, "Delete its unused rows and columns, or split it.")


def _split(text: str, delimiter: str, place: str) -> Iterator[Row]:
    csv.field_size_limit(limits.TABLE_BYTES)
    # The sentinel row is swallowed if, and only if, a quote is left open.
    source = chain((line[0] for line in _LINE.finditer(text)), ["\n", "\0"])
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True)
    line = 1
    for cells in reader:
        if cells == ["\0"]:
            return
        if cells and cells[-1].endswith("\n\0"):
            fix = 'Close it, and write a quote inside a cell as "".'
            raise bad_input(f"{place}:{line}", "a double quote is never closed", fix)
        yield Row(line, cells)
        line = reader.line_num + 1


def _filled(row: Row) -> int:
    return sum(1 for cell in row.cells if cell.strip())


def _matches(row: Row, known: Collection[str]) -> int:
    return len(set(map(fold_name, known)) & {fold_name(cell[:200]) for cell in row.cells})


def _header_index(sample: list[Row], known: Collection[str]) -> int:
    best = max(range(min(len(sample), 10)), key=lambda i: _matches(sample[i], known))
    if _matches(sample[best], known) > 1:
        return best
    # A title fills fewer cells than the rows below it usually do.
    usual = Counter(map(_filled, reversed(sample))).most_common(1)[0][0]
    widest = max(map(_filled, sample))
    enough = max(usual, min(2, widest))
    if widest == 1 and _matches(sample[best], known):
        return best
    return next(i for i, row in enumerate(sample) if _filled(row) >= enough)


def _fit(text: str, delimiter: str, known: Collection[str]) -> tuple[int, float, int]:
    """How well a delimiter explains the file's start: known headers, even rows, width."""
    start = io.StringIO(text[:200_000], newline="")
    csv.field_size_limit(limits.TABLE_BYTES)
    cells = islice(csv.reader(start, delimiter=delimiter, skipinitialspace=True), _SAMPLE_ROWS)
    sample = [row for row in (Row(0, each) for each in cells) if _filled(row)]
    if not sample:
        return 0, 0, 0
    matches = max(_matches(row, known) for row in sample[:10])
    header = _header_index(sample, known)
    width = len(sample[header].cells)
    even = sum(1 for row in sample if len(row.cells) == width) / len(sample)
    return matches, even if width > 1 else 0, width


def csv_text(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    """Text that would start a formula gets a leading apostrophe. None is an empty cell."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_inert, header))
    writer.writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    text = printable(cell.replace("\r\n", "\n"))
    return f"'{text}" if _FORMULA.match(cell) else text
