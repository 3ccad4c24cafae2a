"""The figures of a set of trials, added up without keeping the trials."""

from array import array
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

from benchpack._analysis.rates import CaseCount, PassK, pass_interval, pass_k, quantile

# The columns of `trials` that are added up.
SUMMED = "delivered score steps violations input_tokens cached_tokens output_tokens cost_usd"
SUMMED += " judge_cost_usd"
_NAMES = SUMMED.split()


@dataclass(frozen=True)
class Figures:
    """Of one arm on some cases. Rates and `score` are over the planned trials; None is unknown."""

    cases: int
    planned: int
    passed: int
    failed: int
    errors: int
    missing: int  # never run, or with no readable result
    pass_rate: float
    interval: tuple[float, float]
    delivery_rate: float
    score: float | None
    pass_k: list[PassK]
    unstable_cases: list[str]  # passed in some repeats and failed in others
    violations: int
    steps: float | None  # the mean
    input_tokens: int | None
    cached_tokens: int | None
    output_tokens: int | None
    cache_hit_rate: float | None
    median_seconds: float | None
    p95_seconds: float | None
    cost_usd: float | None
    cost_per_trial: float | None
    cost_per_pass: float | None
    judge_cost_usd: float | None


@dataclass
class Tally:
    """Running totals of one arm on the cases that share a group and capabilities."""

    cases: dict[str, CaseCount] = field(default_factory=dict)
    totals: list[float] = field(default_factory=lambda: [0] * len(_NAMES))
    unknown: set[str] = field(default_factory=set)
    seconds: "array[float]" = field(default_factory=lambda: array("d"))

    def add(self, case: str, outcome: str, seconds: float, summed: Sequence[float | None]) -> None:
        self.seconds.append(seconds)
        for index, value in enumerate(summed):
            if value is None:
                self.unknown.add(_NAMES[index])
            else:
                self.totals[index] += value
        if outcome != "error":
            passed, scored = self.cases[case]
            self.cases[case] = CaseCount(passed + (outcome == "pass"), scored + 1)


def figures_of(tallies: Sequence[Tally], repeats: int, ks: Sequence[int]) -> Figures:
    cases = Counter(chain.from_iterable(tally.cases.values() for tally in tallies))
    seconds = sorted(chain.from_iterable(tally.seconds for tally in tallies))
    planned, finished = cases.total() * repeats, len(seconds)
    passed = sum(case.passed * times for case, times in cases.items())
    scored = sum(case.scored * times for case, times in cases.items())
    totals = {name: sum(each.totals[at] for each in tallies) for at, name in enumerate(_NAMES)}
    unknown = set[str]().union(*(tally.unknown for tally in tallies))
    known = {name: round(total, 12) for name, total in totals.items() if name not in unknown}
    return Figures(
        cases=cases.total(),
        planned=planned,
        passed=passed,
        failed=scored - passed,
        errors=finished - scored,
        missing=planned - finished,
        pass_rate=passed / planned,
        interval=pass_interval(cases, repeats),
        delivery_rate=totals["delivered"] / planned,
        score=totals["score"] / planned if scored else None,
        pass_k=[pass_k(cases, k) for k in ks],
        unstable_cases=[
            name
            for tally in tallies
            for name, case in tally.cases.items()
            if 0 < case.passed < case.scored
        ],
        violations=int(totals["violations"]),
        steps=ratio(totals["steps"], finished),
        input_tokens=_whole(known, "input_tokens"),
        cached_tokens=_whole(known, "cached_tokens"),
        output_tokens=_whole(known, "output_tokens"),
        cache_hit_rate=ratio(known.get("cached_tokens"), known.get("input_tokens")),
        median_seconds=quantile(seconds, 0.5),
        p95_seconds=quantile(seconds, 0.95),
        cost_usd=known.get("cost_usd") if finished else None,
        cost_per_trial=ratio(known.get("cost_usd"), finished),
        cost_per_pass=ratio(known.get("cost_usd"), passed),
        judge_cost_usd=known.get("judge_cost_usd"),
    )


def ratio(part: float | None, whole: float | None) -> float | None:
    return part / whole if part is not None and whole else None


def _whole(known: Mapping[str, float], name: str) -> int | None:
    return int(known[name]) if name in known else None
