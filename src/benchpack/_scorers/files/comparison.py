"""One table against the expected rows: its credit, its faults and its wrong values."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from pydantic import JsonValue

from benchpack._base.text import count, fold_name, one_line
from benchpack._base.values import as_number, is_number, same_value, show_value
from benchpack._scorers.files.reading import Sheet, Unreadable, parse_json
from benchpack._scorers.files.rows import Pair, Row, Wanted, pair_rows
from benchpack._spec.results import FieldScore

_ROWS_SHOWN = 3
_ROWS_SAMPLED = 1000  # for the decimal mark


@dataclass(frozen=True)
class Comparison:
    columns: Sequence[str]
    wanted: Wanted
    rows: Sequence[Row]  # the agent's, in the expected columns
    absent: Sequence[int]

    @cached_property
    def pairs(self) -> list[Pair]:
        return pair_rows(self.wanted, self.rows, self.absent)

    @property
    def value(self) -> float:
        """The share of right cells. An extra row counts as a row of wrong ones."""
        return sum(map(self._share, self.wanted.scored)) / len(self.wanted.scored)

    def fields(self) -> list[FieldScore]:
        size = max(self.wanted.places, len(self.rows))
        rows = FieldScore(
            name="rows",
            value=len(self.pairs) / size if size else 1,
            expected=count(self.wanted.places, "row"),
            actual="; ".join([count(len(self.rows), "row"), *self._row_faults()]),
        )
        return [rows, *map(self._field, self.wanted.scored)]

    def faults(self) -> list[str]:
        faults = [f"no column {self.columns[column]}" for column in self.absent]
        faults += self._row_faults()
        for column in self.wanted.scored:
            if column not in self.absent and (wrong := self._wrong(column)):
                field = self._field(column)
                more = f" (and {count(len(wrong) - 1, 'more row')})" if wrong[1:] else ""
                faults.append(f"{field.name}: expected {field.expected}, got {field.actual}{more}")
        return faults

    def shared_mistakes(self, other: "Comparison") -> Iterator[Hashable]:
        """The wrong cells that `other` has too, in each column where that is most of them."""
        for column, tolerance in self.wanted.scored.items():
            if column in self.absent or column in other.absent:
                continue
            theirs = {p.expected: other.rows[p.actual][column] for p in other._wrong(column)}
            wrong = self._wrong(column)
            equal = [
                (column, pair.expected)
                for pair in wrong
                if pair.expected in theirs
                and same_value(self.rows[pair.actual][column], theirs[pair.expected], tolerance)
            ]
            if 2 * len(equal) > len(wrong):
                yield from equal
        # Rows that should not be there must agree in every cell, or chance would name a pitfall.
        strays, theirs_too = self._strays(), other._strays()
        size = len(theirs_too)
        alike = replace(self.wanted, rows=theirs_too, required=size, places=size)
        copied = [pair.actual for pair in pair_rows(alike, strays) if not pair.wrong]
        if 2 * len(copied) > len(strays):
            yield from copied

    def _wrong(self, column: int) -> list[Pair]:
        return [pair for pair in self.pairs if column in pair.wrong]

    def _share(self, column: int) -> float:
        size = max(self.wanted.places, len(self.rows))
        right = len(self.pairs) - len(self._wrong(column))
        return right / size if size else float(column not in self.absent)

    def _field(self, column: int) -> FieldScore:
        """Its first wrong cell stands for a column, else its first cell."""
        field = FieldScore(name=self.columns[column], value=self._share(column))
        if pair := next(iter(self._wrong(column) or self.pairs), None):
            row = self.wanted.rows[pair.expected]
            where = f" for {self._label(row)}" if self.wanted.key else ""
            field.expected = show_value(row[column]) + where
            field.actual = show_value(self.rows[pair.actual][column])
        if column in self.absent:
            field.actual = "no such column"
        return field

    def _strays(self) -> list[Row]:
        paired = {pair.actual for pair in self.pairs}
        return [row for number, row in enumerate(self.rows) if number not in paired]

    def _row_faults(self) -> list[str]:
        paired = {pair.expected for pair in self.pairs}
        unpaired = [row for number, row in enumerate(self.wanted.rows) if number not in paired]
        missing = unpaired[: self.wanted.places - len(self.pairs)]
        faults = []
        for word, rows in (("missing", missing), ("unexpected", self._strays())):
            if rows:
                labels = ", ".join(map(self._label, rows[:_ROWS_SHOWN]))
                more = ", …" if len(rows) > _ROWS_SHOWN else ""
                faults.append(f"{count(len(rows), f'{word} row')} ({labels}{more})")
        return faults

    def _label(self, row: Row) -> str:
        return " / ".join(
            show_value(row[column]) for column in self.wanted.key or range(len(row))[:4]
        )


def compare(sheet: Sheet, columns: Sequence[str], wanted: Wanted, place: str) -> Comparison:
    own = {fold_name(name): index for index, name in reversed(list(enumerate(sheet.columns)))}
    sources = [own.get(fold_name(name)) for name in columns]
    # A JSON list of no records has no columns to lack.
    absent = [column for column, source in enumerate(sources) if source is None and sheet.columns]
    if lacking := [columns[column] for column in wanted.key if column in absent]:
        has = one_line(", ".join(sheet.columns), 200)
        raise Unreadable(f"{place} lacks {', '.join(lacking)} (it has {has})")
    rows = [[None if source is None else row[source] for source in sources] for row in sheet.rows]
    samples = wanted.samples or [None] * len(columns)
    readings = (
        Comparison(columns, wanted, [_typed(row, samples, comma) for row in rows], absent)
        for comma in _decimal_marks(rows, samples, sheet.delimiter)
    )
    return max(readings, key=lambda reading: reading.value)


def _decimal_marks(rows: Sequence[Row], samples: Row, delimiter: str | None) -> list[bool]:
    """Whether the file has decimal commas. Both answers, if "1.250" is all there is to go by."""
    votes: Counter[bool] = Counter()
    ambiguous = False
    for row in rows[:_ROWS_SAMPLED]:
        for cell, sample in zip(row, samples, strict=True):
            if is_number(sample) and isinstance(cell, str):
                number = as_number(cell)
                if number != as_number(cell, decimal_comma=True):
                    ambiguous = True
                elif isinstance(number, float):
                    votes[cell.rfind(",") > cell.rfind(".")] += 1
    if votes:
        return [votes.most_common(1)[0][0]]
    return [False, True] if ambiguous and delimiter not in (",", None) else [False]


def _typed(row: Row, samples: Row, decimal_comma: bool) -> list[JsonValue]:
    cells = list(row)
    for column, (cell, sample) in enumerate(zip(row, samples, strict=True)):
        if is_number(sample) and (number := as_number(cell, decimal_comma)) is not None:
            cells[column] = number
        elif isinstance(sample, list | dict) and isinstance(cell, str):
            with suppress(Unreadable):
                cells[column] = parse_json(cell, "a cell")
    return cells
