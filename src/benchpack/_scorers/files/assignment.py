"""The best pairing of two lists (the Hungarian method, by shortest augmenting paths)."""

import math
from collections.abc import Sequence


def best_pairs(gains: Sequence[Sequence[int]]) -> list[tuple[int, int]]:
    """As many (row, column) pairs as the shorter side allows, with the largest total gain."""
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
