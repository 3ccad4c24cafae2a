"""Pairing an agent's rows with the expected ones, and comparing them cell by cell."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from pydantic import JsonValue

from benchpack._base.text import count, fold_name, one_line
from benchpack._base.values import (
    Tolerance,
    as_number,
    is_number,
    same_value,
    show_value,
    value_key,
)
from benchpack._scorers.deliverables import Sheet, Unreadable, parse_json
from benchpack._spec.results import FieldScore

Row = Sequence[JsonValue]
MAX_ALIKE = 100  # rows under one key that are paired in the best possible way

_ROWS_SHOWN = 3
_ROWS_SAMPLED = 1000  # for the decimal mark


@dataclass(frozen=True)
class ExpectedRows:
    """The first `required` rows must all be there. The others tie for the places that are left."""

    rows: Sequence[Row]
    required: int
    places: int
    key: Sequence[int]  # column numbers
    scored: dict[int, Tolerance]  # by column number; the key's columns if there are no others

    @cached_property
    def samples(self) -> list[JsonValue]:
        """A value of each column, which tells its type."""
        columns = zip(*self.rows, strict=True)
        return [next((cell for cell in column if cell is not None), None) for column in columns]

    def identify(self, row: Row, columns: Iterable[int]) -> tuple[Hashable, ...]:
        samples = self.samples or row
        return tuple(value_key(row[column], samples[column]) for column in columns)

    def by_key(self, rows: Sequence[Row]) -> dict[Hashable, list[int]]:
        groups: dict[Hashable, list[int]] = defaultdict(list)
        for number, row in enumerate(rows):
            groups[self.identify(row, self.key)].append(number)
        return groups


@dataclass(frozen=True)
class RowPair:
    expected: int  # row numbers
    actual: int
    wrong: list[int]  # column numbers


def pair_rows(
    wanted: ExpectedRows, actual: Sequence[Row], absent: Sequence[int] = ()
) -> list[RowPair]:
    """Rows of equal keys, paired for the most right cells. `absent` columns are always wrong."""
    written = wanted.by_key(actual)
    pairs = []
    for key, group in wanted.by_key(wanted.rows).items():
        if key in written:
            pairs += _Pairing(wanted, actual, absent).of(group, written[key])
    tied = sorted((p for p in pairs if p.expected >= wanted.required), key=lambda p: len(p.wrong))
    kept = [pair for pair in pairs if pair.expected < wanted.required]
    return sorted(kept + tied[: wanted.places - wanted.required], key=lambda pair: pair.expected)


@dataclass(frozen=True)
class _Pairing:
    """Pairs the rows that share one key. Rows are given by their numbers."""

    wanted: ExpectedRows
    actual: Sequence[Row]
    absent: Sequence[int]

    def of(self, expected: list[int], actual: list[int]) -> list[RowPair]:
        if len(expected) == len(actual) == 1:
            return [self._pair(expected[0], actual[0])]
        if len(expected) * len(actual) <= MAX_ALIKE**2:
            return self._best(expected, actual)
        # Among so many, identical rows are paired first, and any crowd that is left in order.
        waiting = defaultdict(list)
        for number in reversed(expected):
            waiting[self._content(self.wanted.rows[number])].append(number)
        pairs, strangers = [], []
        for number in actual:
            if twins := waiting.get(self._content(self.actual[number])):
                pairs.append(self._pair(twins.pop(), number))
            else:
                strangers.append(number)
        left = sorted(number for twins in waiting.values() for number in twins)
        if len(left) * len(strangers) <= MAX_ALIKE**2:
            return pairs + self._best(left, strangers)
        return pairs + list(map(self._pair, left, strangers))

    def _best(self, expected: list[int], actual: list[int]) -> list[RowPair]:
        grid = [[self._pair(row, other) for other in actual] for row in expected]

        def gain(pair: RowPair) -> int:
            """Right cells come first; between equals, a required row goes before a tied one."""
            bonus = 1 if pair.expected < self.wanted.required else 0
            return bonus - len(pair.wrong) * (len(grid) + 1)  # one cell outweighs all bonuses

        gains = [[gain(pair) for pair in line] for line in grid]
        return [grid[row][column] for row, column in best_pairs(gains)]

    def _content(self, row: Row) -> Hashable:
        return self.wanted.identify(row, (c for c in self.wanted.scored if c not in self.absent))

    def _pair(self, expected: int, actual: int) -> RowPair:
        row, other = self.wanted.rows[expected], self.actual[actual]
        wrong = [
            column
            for column, tolerance in self.wanted.scored.items()
            if column in self.absent or not same_value(other[column], row[column], tolerance)
        ]
        return RowPair(expected, actual, wrong)


@dataclass(frozen=True)
class TableComparison:
    """One table against the expected rows: its credit, its faults and its wrong values."""

    columns: Sequence[str]
    wanted: ExpectedRows
    rows: Sequence[Row]  # the agent's, in the expected columns
    absent: Sequence[int]

    @cached_property
    def pairs(self) -> list[RowPair]:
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
                more = f" (and {count(len(wrong) - 1, 'more row')})" if len(wrong) > 1 else ""
                faults.append(f"{field.name}: expected {field.expected}, got {field.actual}{more}")
        return faults

    def shared_mistakes(self, other: "TableComparison") -> Iterator[Hashable]:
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

    def _wrong(self, column: int) -> list[RowPair]:
        return [pair for pair in self.pairs if column in pair.wrong]

    def _share(self, column: int) -> float:
        size = max(self.wanted.places, len(self.rows))
        right = len(self.pairs) - len(self._wrong(column))
        if size:
            return right / size
        return 0.0 if column in self.absent else 1.0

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


def compare(
    sheet: Sheet, columns: Sequence[str], wanted: ExpectedRows, place: str
) -> TableComparison:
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
        TableComparison(columns, wanted, [_typed(row, samples, comma) for row in rows], absent)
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


def best_pairs(gains: Sequence[Sequence[int]]) -> list[tuple[int, int]]:
    """As many (row, column) pairs as the shorter side allows, with the largest total gain.

    This is the Hungarian method, by shortest augmenting paths.
    """
    if not gains or not gains[0]:
        return []
    if len(gains) > len(gains[0]):
        return [(row, column) for column, row in best_pairs(list(zip(*gains, strict=True)))]
    width = len(gains[0])
    row_price, column_price = [0.0] * len(gains), [0.0] * (width + 1)
    owner = [-1] * (width + 1)  # the extra column holds the row that is being placed
    for new_row in range(len(gains)):
        owner[width], column = new_row, width
        slack, before = [math.inf] * width, [width] * width
        reached, unreached = [width], list(range(width))
        while (row := owner[column]) >= 0:
            for other in unreached:
                cost = -gains[row][other] - row_price[row] - column_price[other]
                if cost < slack[other]:
                    slack[other], before[other] = cost, column
            column = min(unreached, key=lambda other: (slack[other], owner[other] >= 0))
            step = slack[column]
            for other in reached:
                row_price[owner[other]] += step
                column_price[other] -= step
            for other in unreached:
                slack[other] -= step
            unreached.remove(column)
            reached.append(column)
        while column != width:
            owner[column], column = owner[before[column]], before[column]
    return [(row, column) for column, row in enumerate(owner[:width]) if row >= 0]
