"""Pass rates and their uncertainty. The case is the unit, not the repeat."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import comb, floor, sqrt
from typing import NamedTuple

from benchpack._base.text import count

_Z = 1.959963984540054  # of a two-sided 95% interval
_PSEUDO_SPREAD = _Z**2 / 4  # of Wilson's z² added cases, half always passing and half never


class CaseCount(NamedTuple):
    passed: int
    scored: int  # trials that passed or failed


@dataclass(frozen=True)
class PassK:
    """The chance that some (pass@k) or all (pass^k) of k trials of a case pass."""

    k: int
    pass_at_k: float | None
    pass_hat_k: float | None
    undefined: str | None = None  # why there is no figure


def pass_interval(cases: Counter[CaseCount], repeats: int) -> tuple[float, float]:
    """At 95%. A trial with no verdict counts as failed for one end, and passed for the other."""
    least = [(case.passed / repeats, times) for case, times in cases.items()]
    most = [(1 - (case.scored - case.passed) / repeats, times) for case, times in cases.items()]
    return _interval(least, repeats)[0], _interval(most, repeats)[1]


def _interval(shares: Sequence[tuple[float, int]], repeats: int) -> tuple[float, float]:
    """Wilson's, on as many cases as the spread between the cases' pass shares is worth.

    That is the number of cases itself when each always or never passes, so also at one repeat.
    """
    cases = sum(times for _, times in shares)
    rate = sum(share * times for share, times in shares) / cases
    spread = sum((share - rate) ** 2 * times for share, times in shares)
    gain = (cases * rate * (1 - rate) + _PSEUDO_SPREAD) / (spread + _PSEUDO_SPREAD)
    size = cases * min(gain, repeats)
    centre = rate + _Z**2 / (2 * size)
    margin = _Z * sqrt(rate * (1 - rate) / size + (_Z / (2 * size)) ** 2)
    low, high = ((centre + side) / (1 + _Z**2 / size) for side in (-margin, margin))
    return (0.0 if rate == 0 else low), (1.0 if rate == 1 else high)


def pass_k(cases: Counter[CaseCount], k: int) -> PassK:
    """The unbiased estimates, which need k scored trials of every case."""
    if short := sum(times for case, times in cases.items() if case.scored < k):
        fewest = min(case.scored for case in cases)
        reason = f"needs {count(k, 'scored trial')} of each case; {count(short, 'case')} had"
        return PassK(k, None, None, f"{reason} as few as {fewest}")
    some = every = 0.0
    for (passed, scored), times in cases.items():
        draws = comb(scored, k)
        some += times * ((draws - comb(scored - passed, k)) / draws)
        every += times * (comb(passed, k) / draws)
    return PassK(k, some / cases.total(), every / cases.total())


def quantile(ordered: Sequence[float], share: float) -> float | None:
    """Interpolated between the two nearest values."""
    if not ordered:
        return None
    place = share * (len(ordered) - 1)
    below, above = ordered[floor(place)], ordered[min(floor(place) + 1, len(ordered) - 1)]
    return below + (above - below) * (place - floor(place))
