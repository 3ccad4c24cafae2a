"""From the options of `bench simulate` to a study."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from benchpack._base.errors import bad_input
from benchpack._bundle import select_arms
from benchpack._runners import Runner
from benchpack._simulator.bill import LIKELY, REFERENCE
from benchpack._simulator.profiles import DEFAULT_PROFILE, find_profiles
from benchpack._simulator.save import save_preset
from benchpack._simulator.strategy import (
    REFERENCE_POLICIES,
    USUAL_POLICIES,
    Strategy,
    load_strategy,
)
from benchpack._simulator.study import Study, compare_policies, find_workloads, tune_policy
from benchpack._simulator.what_if import what_if

DEFAULT_WORKLOAD = "long-development"
TUNED_BY_DEFAULT = "guarded-mid"


@dataclass(frozen=True)
class Question:
    workloads: Sequence[str]
    bundle: str | None
    policies: Sequence[str]
    profiles: Sequence[str]
    profiles_file: Path | None
    turns: int | None
    seed: int
    reference: bool
    tune: bool
    save: Path | None


def answer(asked: Question) -> Study:
    _check(asked)
    rules = REFERENCE if asked.reference else LIKELY
    profiles = find_profiles(asked.profiles, asked.profiles_file)
    if asked.bundle:
        strategies = [strategy for _, strategy in _load(asked.policies)]
        return what_if(*select_arms(asked.bundle), strategies, profiles, rules)

    profiles = profiles or find_profiles([DEFAULT_PROFILE], None)
    usual = REFERENCE_POLICIES if asked.reference else USUAL_POLICIES
    loaded = _load(asked.policies or ([TUNED_BY_DEFAULT] if asked.tune else usual))
    if asked.tune and len(loaded) * len(profiles) > 1:
        fix = "Give one --policy and one --profile."
        raise bad_input("--tune", "tunes one policy for one profile", fix)
    work = find_workloads(asked.workloads or [DEFAULT_WORKLOAD], asked.turns, asked.seed)
    if not asked.tune:
        return compare_policies(work, [strategy for _, strategy in loaded], profiles, rules)
    runner, strategy = loaded[0]
    study = tune_policy(work, strategy, profiles[0], rules, asked.seed)
    if asked.save and study.tuning:
        save_preset(asked.save, runner, study.tuning)
    return study


def _check(asked: Question) -> None:
    if asked.save and not asked.tune:
        raise bad_input("--save", "writes what --tune finds", "Add --tune, or use -o for a report.")
    if asked.save and asked.save.is_dir():
        raise bad_input(asked.save, "is a folder", "Name a file, such as tuned.yaml.")
    if asked.bundle and (asked.workloads or asked.turns):
        fix = "Leave out --workload and --turns."
        raise bad_input("--bundle", "is a workload of its own", fix)
    if asked.bundle and asked.tune:
        cause = "weighs cost against recovery reads, which a bundle does not tell"
        raise bad_input("--tune", cause, "Tune on a --workload, then try its preset on --bundle.")


def _load(policies: Sequence[str]) -> list[tuple[Runner, Strategy]]:
    loaded = [load_strategy(reference) for reference in dict.fromkeys(policies)]
    names = [strategy.name for _, strategy in loaded]
    for name in (name for name in names if names.count(name) > 1):
        fix = 'Give each preset its own "name", or its own file name if it has none.'
        raise bad_input("--policy", f'two policies would be called "{name}"', fix)
    return loaded
