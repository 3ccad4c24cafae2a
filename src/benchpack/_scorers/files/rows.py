"""Pairing an agent's rows with the expected ones."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from pydantic import JsonValue

from benchpack._base.values import Tolerance, same_value, value_key
from benchpack._scorers.files.assignment import best_pairs

Row = Sequence[JsonValue]
MAX_ALIKE = 100  # rows under one key that are paired in the best possible way


@dataclass(frozen=True)
class Wanted:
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
class Pair:
    expected: int  # row numbers
    actual: int
    wrong: list[int]  # column numbers


def pair_rows(wanted: Wanted, actual: Sequence[Row], absent: Sequence[int] = ()) -> list[Pair]:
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
    wanted: Wanted
    actual: Sequence[Row]
    absent: Sequence[int]

    def of(self, expected: list[int], actual: list[int]) -> list[Pair]:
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

    def _best(self, expected: list[int], actual: list[int]) -> list[Pair]:
        grid = [[self._pair(row, other) for other in actual] for row in expected]
        # Right cells come first; between equals, a required row goes before a tied one.
        gains = [
            [(p.expected < self.wanted.required) - len(p.wrong) * (len(grid) + 1) for p in line]
            for line in grid
        ]
        return [grid[row][column] for row, column in best_pairs(gains)]

    def _content(self, row: Row) -> Hashable:
        return self.wanted.identify(row, (c for c in self.wanted.scored if c not in self.absent))

    def _pair(self, expected: int, actual: int) -> Pair:
        row, other = self.wanted.rows[expected], self.actual[actual]
        wrong = [
            column
            for column, tolerance in self.wanted.scored.items()
            if column in self.absent or not same_value(other[column], row[column], tolerance)
        ]
        return Pair(expected, actual, wrong)
