"""A whole simulation: its inputs by name, its rows, and what they assume."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from benchpack._base.errors import bad_input, did_you_mean
from benchpack._base.text import count
from benchpack._simulator import assumptions
from benchpack._simulator.bill import Rules
from benchpack._simulator.built_in import BUILT_IN, DEFAULT_TURNS, built_in
from benchpack._simulator.matrix import Row, simulate
from benchpack._simulator.profiles import Profile
from benchpack._simulator.strategy import Strategy
from benchpack._simulator.tune import MORE_READS, Tuning, tune, with_options
from benchpack._simulator.workload import Conversation
from benchpack._simulator.workload_file import read_workloads


@dataclass(frozen=True)
class Study:
    subject: str
    rows: list[Row]
    assumptions: list[str]
    tuning: Tuning | None = None
    simulated: bool = True


def find_workloads(names: Sequence[str], turns: int | None, seed: int) -> list[Conversation]:
    """Built-in workloads of that many turns, and files' workloads cut to that many."""
    found = []
    for name in dict.fromkeys(names):
        path = Path(name)
        if name in BUILT_IN:
            found.append(built_in(name, turns or DEFAULT_TURNS, seed))
        elif path.exists() or path.suffix:
            found += [replace(each, turns=each.turns[:turns]) for each in read_workloads(path)]
        else:
            fix = did_you_mean(name, BUILT_IN, "Give a JSON file, or one of")
            raise bad_input("--workload", f'unknown workload "{name}"', fix)
    return found


def compare_policies(
    work: Sequence[Conversation],
    strategies: Sequence[Strategy],
    profiles: Sequence[Profile],
    rules: Rules,
) -> Study:
    rows = [simulate(work, each, profile, rules) for profile in profiles for each in strategies]
    notes = [*assumptions.of_workloads(work), *assumptions.of_rules(rules, strategies)]
    return Study(_subject(work), rows, notes)


def tune_policy(
    work: Sequence[Conversation], strategy: Strategy, profile: Profile, rules: Rules, seed: int
) -> Study:
    """A lone workload has nothing to hold out, so the other built-in ones stand in."""
    others = [name for name in BUILT_IN if len(work) == 1 and name != work[0].name]
    spare = [built_in(name, min(DEFAULT_TURNS, len(work[0].turns)), seed) for name in others]
    tuning = tune([*work, *spare], strategy, profile, rules)
    both = [strategy, with_options(strategy, tuning.best.options)]
    notes = [*assumptions.of_workloads([*work, *spare]), *assumptions.of_rules(rules, both)]
    if worse := [check.workload for check in tuning.workloads if check.reads_more]:
        grow = f"Recovery reads grow by more than {MORE_READS:.0%} on"
        notes.insert(0, f"{grow} {', '.join(worse)}: the tuning does not carry over to such work.")
    rows = [simulate(work, each, profile, rules) for each in both]
    return Study(_subject(work), rows, notes, tuning)


def _subject(work: Sequence[Conversation]) -> str:
    turns = sum(len(each.turns) for each in work)
    name = work[0].name if len(work) == 1 else count(len(work), "workload")
    return f"{name}, {count(turns, 'turn')}"
