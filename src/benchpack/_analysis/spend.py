"""What was really paid, over all attempts, and how much of it bought nothing."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from benchpack._analysis.reading import rows
from benchpack._bundle import Bundle, TrialKey
from benchpack._spec.results import Arm

_COLUMNS = "arm case_id repeat attempt reused error retries input_tokens output_tokens cost_usd"


@dataclass(frozen=True)
class Spend:
    """Answered model calls, the judge's included. None is unknown."""

    calls: int
    tokens: int | None
    cost_usd: float | None
    reused_calls: int  # taken from an earlier attempt or run, and not paid again
    retries: int
    wasted_calls: int  # paid for in an earlier attempt, and of no use to the last
    wasted_tokens: int | None
    wasted_cost_usd: float | None


@dataclass(frozen=True)
class LastAttempt:
    number: int
    cost_usd: float | None  # what it is worth, reused calls and the judge's included


@dataclass
class _Sum:
    calls: int = 0
    tokens: int | None = 0
    cost_usd: float | None = 0.0

    def add(self, calls: int, tokens: int | None, cost_usd: float | None) -> None:
        self.calls += calls
        self.tokens = None if tokens is None or self.tokens is None else self.tokens + tokens
        self.cost_usd = add_costs(self.cost_usd, cost_usd)


def add_costs(first: float | None, second: float | None) -> float | None:
    return None if first is None or second is None else first + second


def spend_of(bundle: Bundle, arms: Sequence[Arm], retried: Mapping[TrialKey, LastAttempt]) -> Spend:
    """`retried` has the trials that took more than one attempt."""
    paid, reused_calls, retries = _Sum(), 0, 0
    # For each retried trial: all that was paid, less what its last attempt is made of.
    excess = {
        key: _Sum(cost_usd=None if last.cost_usd is None else -last.cost_usd)
        for key, last in retried.items()
    }
    for row in _real_calls(bundle, arms):
        arm, case, repeat, attempt, reused, error, retry_count, read, written, cost = row
        retries += retry_count
        if error is not None:
            continue
        tokens = None if read is None else read + written
        reused_calls += reused
        if not reused:
            paid.add(1, tokens, cost)
        last = retried.get(key := TrialKey(arm, case, repeat)) if retried else None
        if last and attempt <= last.number:
            times = (not reused) - (attempt == last.number)
            excess[key].add(times, tokens and times * tokens, cost)
    wasted = _Sum()
    for each in excess.values():
        if each.calls > 0:
            wasted.add(each.calls, each.tokens, each.cost_usd)
    return Spend(
        calls=paid.calls,
        tokens=paid.tokens,
        cost_usd=paid.cost_usd and round(paid.cost_usd, 12),
        reused_calls=reused_calls,
        retries=retries,
        wasted_calls=wasted.calls,
        wasted_tokens=wasted.tokens,
        wasted_cost_usd=wasted.cost_usd and round(wasted.cost_usd, 12),
    )


def _real_calls(bundle: Bundle, arms: Sequence[Arm]) -> Iterator[tuple[Any, ...]]:
    """A simulated arm's steps are logged as calls too, but only its judge is real."""
    simulated = {arm.name: arm.simulated for arm in arms}
    if all(simulated.values()) and not bundle.manifest.settings.judge_model:
        return
    for row in rows(bundle, "model_calls", f"{_COLUMNS} purpose"):
        if row[0] in simulated and (row[-1] == "judge" or not simulated[row[0]]):
            yield row[:-1]
