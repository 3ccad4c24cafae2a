"""The exact paired test: with equal arms, each case's difference is as likely either way.

This is Fisher's sign-flip test, which at one repeat is McNemar's exact test.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate
from math import fsum, gcd

ALPHA = 0.05
FEWEST_CASES = 6  # that must differ: five that all agree still have p = 0.0625
_NEGLIGIBLE = 1e-22  # chances below this are dropped, which keeps 100,000 trials quick
_SMALLEST_P = 1e-15  # and so a p-value is known down to this


@dataclass(frozen=True)
class PairedTest:
    total: int  # of the differences
    p_value: float  # two-sided
    least_significant: int | None  # the smallest total that has p <= ALPHA


def paired_test(differences: Iterable[int], repeats: int) -> PairedTest:
    """Each difference is one case's passes under one arm less those under the other."""
    counted = Counter(differences)
    total = sum(difference * times for difference, times in counted.items())
    sizes = Counter(abs(difference) for difference in counted.elements() if difference)
    tails = _tails(sizes)
    p_value = max((p for size, p in tails.items() if size >= abs(total)), default=0)
    if counted.total() < FEWEST_CASES:
        return PairedTest(total, p_value, None)
    if sizes.total() < FEWEST_CASES:
        # Too few cases differ for any total to count; ask what it would take if more flipped.
        tails = _tails(sizes + Counter({repeats: FEWEST_CASES - sizes.total()}))
    least = min(size for size, p in tails.items() if p <= ALPHA)
    return PairedTest(total, max(p_value, _SMALLEST_P), least)


def _tails(sizes: Counter[int]) -> dict[int, float]:
    """For each total that random signs can give, the chance of one at least as far from 0."""
    unit = gcd(*sizes) or 1
    # The distribution of the sum of the sizes that get a plus, from `lowest` units up.
    lowest, chances = 0, [1.0]
    for size, times in sorted(sizes.items()):
        first, binomial = _binomial(times)
        step, width = size // unit, len(chances)
        merged = [0.0] * (width + step * (len(binomial) - 1))
        for index, weight in enumerate(binomial):
            span = slice(index * step, index * step + width)
            merged[span] = [a + weight * b for a, b in zip(merged[span], chances, strict=True)]
        cut = next(index for index, chance in enumerate(merged) if chance > _NEGLIGIBLE)
        lowest, chances = lowest + first * step + cut, merged[cut : len(merged) - cut]
    whole = sum(size * times for size, times in sizes.items())
    return {
        whole - 2 * unit * plus: min(1.0, 2 * below)
        for plus, (chance, below) in enumerate(
            zip(chances, accumulate(chances), strict=True), lowest
        )
        if chance and 2 * unit * plus <= whole
    }


def _binomial(tosses: int) -> tuple[int, list[float]]:
    """The fewest heads that are worth counting, and the chance of each number from there."""
    heads, lower = tosses // 2, [1.0]
    while heads and lower[-1] > _NEGLIGIBLE:
        lower.append(lower[-1] * heads / (tosses - heads + 1))
        heads -= 1
    weights = lower[::-1] + (lower if tosses % 2 else lower[1:])
    whole = fsum(weights)  # sum() rounds differently from Python 3.12 on
    return heads, [weight / whole for weight in weights]
