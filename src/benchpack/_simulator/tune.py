"""Searches a policy's thresholds and budgets for a cheaper one, and saves it as a preset."""

import io
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from benchpack._base.errors import bad_input
from benchpack._base.files import write_atomic
from benchpack._context.policies import Snapshot
from benchpack._runners import Runner
from benchpack._simulator.profiles import Profile
from benchpack._simulator.simulation import CacheRules, CostRow, simulate
from benchpack._simulator.strategies import Strategy
from benchpack._simulator.workloads import Conversation

MORE_READS = 0.02  # the share of recovery reads that a tuned policy may add
_TARGET_SHARES = (0.25, 0.5, 0.75)  # of the threshold
_CHOICES: dict[str, Sequence[float]] = {
    "threshold": (0.02, 0.035, 0.05, 0.08, 0.12, 0.2, 0.3, 0.5, 0.8),
    "target": (),
    "finished_evidence_tokens": (0, 1000, 2000, 3000, 4000, 8000),
    "evidence_tokens": (4500, 9000, 18_000, 36_000),
    "pressure": (0.3, 0.6, 0.8, 0.85, 0.9, 0.95),
    "small_window_pressure": (0.3, 0.6, 0.8, 0.85, 0.9, 0.95),
    "trigger_tokens": (6000, 12_000, 24_000, 50_000, 100_000, 200_000, 400_000),
    "keep_messages": (6, 10, 20, 30, 40, 80),
    "keep_results": (2, 3, 5, 10, 15, 20, 40),
}

PolicyOptions = dict[str, float]


@dataclass(frozen=True)
class TriedPolicy:
    options: PolicyOptions  # where it differs from the starting policy
    cost_usd: float
    recovery_reads: float


@dataclass(frozen=True)
class WorkloadCheck:
    """The starting and the tuned policy on one workload."""

    workload: str
    held_out: bool
    start: CostRow
    tuned: CostRow

    @property
    def reads_more(self) -> bool:
        allowed = (self.start.recovery_reads or 0) * (1 + MORE_READS)
        return (self.tuned.recovery_reads or 0) > allowed


@dataclass(frozen=True)
class Tuning:
    tuned_on: str
    tried: int
    start: TriedPolicy
    best: TriedPolicy
    frontier: list[TriedPolicy]
    workloads: list[WorkloadCheck]


def with_options(strategy: Strategy, options: PolicyOptions) -> Strategy:
    policy = type(strategy.policy).model_validate(strategy.policy.model_dump() | options)
    return replace(strategy, name=f"{strategy.name}-tuned", policy=policy)


def tune(
    conversations: Sequence[Conversation], strategy: Strategy, profile: Profile, rules: CacheRules
) -> Tuning:
    """Tune on the first conversation, one option after another; the rest are held out."""
    first, initial = conversations[0], strategy.policy.model_dump()
    names = [name for name in _CHOICES if name in initial]
    if not isinstance(strategy.policy, Snapshot):  # a plug-in may mean something else by these
        names = [name for name in names if name not in ("threshold", "target")]
    if not names or strategy.estimate:
        cause = f'"{strategy.name}" has no threshold or budget to tune'
        raise bad_input("--tune", cause, "Start from another --policy, such as guarded-mid.")
    tried: dict[str, TriedPolicy | None] = {}

    def point(options: PolicyOptions) -> TriedPolicy | None:
        options = {key: value for key, value in sorted(options.items()) if value != initial[key]}
        if repr(options) not in tried:
            row = simulate([first], with_options(strategy, options), profile, rules)
            found = TriedPolicy(options, row.cost_usd or 0, row.recovery_reads or 0)
            tried[repr(options)] = None if row.failed_turn else found
        return tried[repr(options)]

    best = start = point({})
    if best is None or start is None:
        cause = f'"{strategy.name}" overflows the window on {first.name}, so it gives no start'
        raise bad_input("--tune", cause, "Use a policy that fits, or a larger window.")
    most_reads = start.recovery_reads * (1 + MORE_READS)
    for name in names:
        group = _candidates(name, initial | best.options)
        found = filter(None, [best, *(point(best.options | options) for options in group)])
        allowed = (each for each in found if each.recovery_reads <= most_reads)
        best = min(allowed, key=lambda each: each.cost_usd)

    tuned = with_options(strategy, best.options)
    checks = [
        WorkloadCheck(
            each.name,
            each is not first,
            simulate([each], strategy, profile, rules),
            simulate([each], tuned, profile, rules),
        )
        for each in conversations
    ]
    frontier = _frontier(list(filter(None, tried.values())))
    return Tuning(first.name, len(tried), start, best, frontier, checks)


def _candidates(name: str, options: dict[str, Any]) -> list[PolicyOptions]:
    """What to try for one option, given the best policy so far."""
    if name == "target":
        return [{"target": round(options["threshold"] * share, 8)} for share in _TARGET_SHARES]
    if name != "threshold":
        return [{name: choice} for choice in _CHOICES[name]]
    # Earlier summaries add recovery reads and larger excerpts remove them, so try them together.
    budget = "finished_evidence_tokens"
    budgets: list[PolicyOptions] = [{}]
    if budget in options:
        budgets += [{budget: int(options[budget] * times)} for times in (1.5, 2.5)]
    share = options["target"] / options["threshold"]
    return [
        {"threshold": threshold, "target": round(threshold * share, 8), **more}
        for threshold in _CHOICES[name]
        for more in budgets
    ]


def _frontier(points: list[TriedPolicy]) -> list[TriedPolicy]:
    """The Pareto frontier of cost and recovery reads, cheapest first."""
    frontier: list[TriedPolicy] = []
    for each in sorted(points, key=lambda each: (each.cost_usd, each.recovery_reads)):
        if not frontier or each.recovery_reads < frontier[-1].recovery_reads:
            frontier.append(each)
    return frontier


def save_preset(path: Path, start: Runner, tuning: Tuning) -> None:
    """The starting preset with the chosen options. It takes its name from the file."""
    preset = start.model_dump(mode="json", exclude_unset=True, exclude={"name"})
    preset["context"] |= tuning.best.options
    preset["description"] = (
        f"{start.name}, tuned in simulation on {tuning.tuned_on} for"
        f" {tuning.workloads[0].start.profile}. What its summaries lose shows only in a live run."
    )
    text = io.StringIO()
    if path.suffix.lower() == ".json":
        json.dump(preset, text, indent=2)
    else:
        writer = YAML()
        writer.width = 1000
        writer.dump(preset, text)
    write_atomic(path, text.getvalue())
