"""Prices a bundle's recorded trials under other policies and models."""

from collections.abc import Sequence
from dataclasses import replace

from benchpack._base.errors import BenchError, bad_input
from benchpack._base.progress import log
from benchpack._base.text import count
from benchpack._bundle import Bundle
from benchpack._models.prices import DEFAULT_WINDOW, window_of
from benchpack._runners import runner_from
from benchpack._simulator import assumptions
from benchpack._simulator.bill import Rules
from benchpack._simulator.matrix import Cell, Row
from benchpack._simulator.profiles import DEFAULT_PROFILE, Profile, find_profiles
from benchpack._simulator.recorded import recorded
from benchpack._simulator.strategy import USUAL_POLICIES, Strategy, load_strategy, strategy_of
from benchpack._simulator.study import Study
from benchpack._spec.results import Arm


def what_if(
    bundle: Bundle,
    arms: Sequence[Arm],
    strategies: Sequence[Strategy],
    profiles: Sequence[Profile],
    rules: Rules,
) -> Study:
    """With no strategies, each arm's own and the usual ones; with no profiles, its own model."""
    rows: list[Row] = []
    used: list[Strategy] = []
    trials = 0
    for arm in arms:
        own = _own_strategy(bundle, arm)
        chosen = strategies or _own_and_usual(own)
        models = profiles or [_own_profile(bundle, arm)]
        cells = [Cell(each, profile, rules) for profile in models for each in chosen]
        played, tokens = _play(bundle, arm, own, cells)
        if not played:
            log.warning("%s has no finished trial with a recorded step", arm.name)
            continue
        for cell in cells:
            row = replace(cell.row(), recovery_reads=None, repeat_reads=None, recovery_usd=None)
            rows.append(replace(row, arm=arm.name, recorded_prompt_tokens=tokens))
        trials += played
        used += chosen
    if not rows:
        fix = "Its agents' model calls must pass the gateway; `bench resume` finishes a run."
        raise bad_input(bundle.path, "has no trial to simulate", fix)
    notes = [*assumptions.OF_RECORDINGS, *assumptions.of_rules(rules, used)]
    if any(arm.preset.get("kind") == "intent" for arm in arms):
        notes.append("Calls and tools recorded under intent keep their notes under other policies.")
    if simulated := [arm.name for arm in arms if arm.simulated]:
        notes.append(f"The recorded steps are themselves simulated in: {', '.join(simulated)}.")
    return Study(f"{count(trials, 'recorded trial')} of {bundle.manifest.pack.name}", rows, notes)


def _play(
    bundle: Bundle, arm: Arm, own: Strategy | None, cells: Sequence[Cell]
) -> tuple[int, int | None]:
    """How many trials were played, and the prompt tokens that they recorded."""
    counts: list[int | None] = []
    for result in bundle.results():
        if result.arm != arm.name:
            continue
        trial = bundle.trial(result.case_id, arm.name, result.repeat)
        record = recorded(f"{result.case_id}/{result.repeat}", trial)
        if not record.rounds:
            continue
        counts.append(record.prompt_tokens)
        for cell in cells:
            policy = cell.strategy.policy
            talk = record.conversation(policy, own=own is not None and policy == own.policy)
            talk = replace(talk, has_intents=arm.preset.get("kind") == "intent")
            if cell.profile.name == arm.model and cell.strategy.window is None:
                talk = replace(talk, fitted=max(each.sent for each in record.rounds))
            cell.play(talk)
    return len(counts), None if None in counts else sum(filter(None, counts))


def _own_strategy(bundle: Bundle, arm: Arm) -> Strategy | None:
    try:
        return strategy_of(runner_from(arm.preset, arm.runner, bundle.path))
    except BenchError:  # a plug-in that is not installed here
        return None


def _own_and_usual(own: Strategy | None) -> list[Strategy]:
    usual = [load_strategy(name)[1] for name in USUAL_POLICIES]
    return [own, *(each for each in usual if each.name != own.name)] if own else usual


def _own_profile(bundle: Bundle, arm: Arm) -> Profile:
    if arm.model is None:
        return find_profiles([DEFAULT_PROFILE], None)[0]
    stated = arm.preset.get("window")
    window = stated if isinstance(stated, int) else window_of(arm.model) or DEFAULT_WINDOW
    return Profile(arm.model, bundle.manifest.prices.get(arm.model), window)
