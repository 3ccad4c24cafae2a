"""Deciding a run, and refusing it if need be, before anything is run or spent."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchpack._base.errors import bad_input, did_you_mean
from benchpack._base.plugins import load_target
from benchpack._base.progress import log
from benchpack._base.text import count
from benchpack._bundle import open_bundle
from benchpack._engine.arms import Player, choose_players, restore_player
from benchpack._engine.options import RunOptions, refuse_unknown, repeatable
from benchpack._engine.settings import make_settings
from benchpack._models.prices import PRICE_FORM, parse_prices, price_of
from benchpack._packs import Pack, load
from benchpack._runners.simulated import Simulated
from benchpack._spec.case import Case, Script, Step
from benchpack._spec.document import read_document
from benchpack._spec.results import Price, Settings


@dataclass(frozen=True)
class RunPlan:
    pack: Pack
    cases: Sequence[Case]
    players: Sequence[Player]
    settings: Settings
    prices: Mapping[str, Price | None]


def plan_run(pack: Pack | str | Path, options: RunOptions) -> RunPlan:
    refuse_unknown(options, RunOptions.__annotations__)
    if options.get("replay"):
        return _plan_replay(pack, options)
    pack = _loaded(pack, options)
    players = choose_players(
        pack, repeatable(options.get("runner")), repeatable(options.get("model"))
    )
    settings = make_settings(options)
    if settings.api_base and not (settings.judge_model or any(p.arm.model for p in players)):
        log.warning("--api-base is not used: no --model is given")
    if script := options.get("script"):
        settings.script = _read_script(Path(script), pack, players)
    cases = select_cases(pack, options)
    plan = RunPlan(pack, cases, players, settings, _prices(players, settings, options))
    check_plan(plan)
    return plan


def _loaded(pack: Pack | str | Path, options: RunOptions) -> Pack:
    variant, values = options.get("variant"), options.get("vars")
    if not isinstance(pack, Pack):
        return load(pack, variant=variant, vars=values, registry=options.get("registry"))
    if values or variant not in (None, pack.variant):
        raise TypeError("a loaded pack has its variant and vars already: give them to load()")
    return pack


def _plan_replay(pack: Pack | str | Path, options: RunOptions) -> RunPlan:
    """The recorded run's choices stand wherever the options are silent."""
    recorded = open_bundle(options["replay"] or "")
    manifest = recorded.manifest
    given: Any = {name: value for name, value in options.items() if value not in (None, [], {})}
    earlier: Any = manifest.settings.model_dump(include={"repeats", "seed", "judge_model"})
    if not isinstance(pack, Pack):
        earlier |= {"variant": manifest.pack.variant, "vars": manifest.pack.vars}
    options = earlier | given | {"replay": recorded.path}
    pack = _loaded(pack, options)
    if given.get("runner") or given.get("model"):
        models = repeatable(
            options.get("model") or [arm.model for arm in manifest.arms if arm.model]
        )
        players = choose_players(pack, repeatable(options.get("runner")), models)
    else:
        players = [restore_player(pack, arm) for arm in manifest.arms]
    names = [arm.name for arm in manifest.arms]
    for name in (p.arm.name for p in players if p.arm.name not in names and not p.arm.simulated):
        raise bad_input(
            recorded.path, f'has no arm "{name}"', did_you_mean(name, names, "Its arms")
        )
    settings = make_settings(options)
    settings.script, settings.max_cost = manifest.settings.script, None
    ids = {case.id for case in manifest.cases}
    cases = [case for case in select_cases(pack, options) if case.id in ids]
    if not cases:
        raise bad_input(recorded.path, "has none of these cases", "Replay the pack that it ran.")
    plan = RunPlan(pack, cases, players, settings, manifest.prices)
    check_plan(plan)
    return plan


def select_cases(pack: Pack, options: RunOptions) -> list[Case]:
    cases = list(pack.cases)
    for flag, key, wanted in [
        ("case", "id", repeatable(options.get("case"))),
        ("group", "group", repeatable(options.get("group"))),
    ]:
        known = dict.fromkeys(getattr(case, key) for case in pack.cases)
        for name in (name for name in wanted if name not in known):
            fix = did_you_mean(name, known, f"Its {flag}s")
            raise bad_input(f"--{flag}", f'the pack has no {flag} "{name}"', fix)
        cases = [case for case in cases if not wanted or getattr(case, key) in wanted]
    if not cases:
        raise bad_input("--group", "none of the chosen cases is in it", "Drop --case or --group.")
    if (limit := options.get("limit")) is not None and limit < 1:
        raise bad_input("--limit", "must be at least 1", "Leave it out to run every case.")
    return cases[:limit]


def _read_script(path: Path, pack: Pack, players: Sequence[Player]) -> dict[str, tuple[Step, ...]]:
    if not any(isinstance(player.runner, Simulated) for player in players):
        raise bad_input("--script", "only a simulated runner plays it", "Add --runner simulated.")
    document = read_document(path)
    if isinstance(document.data, list):
        raise bad_input(document.place(), "is a list", 'Map case ids, or "*", to lists of steps.')
    script = document.parse(Script).root
    ids = dict.fromkeys(case.id for case in pack.cases)
    for name in script.keys() - {"*", *ids}:
        fix = did_you_mean(name, ids, "Its cases")
        raise bad_input(document.place((name,), key=True), f'the pack has no case "{name}"', fix)
    return script


def _prices(
    players: Sequence[Player], settings: Settings, options: RunOptions
) -> dict[str, Price | None]:
    names = [name for p in players for name in (p.arm.model, *p.runner.other_models()) if name]
    names += [settings.judge_model] if settings.judge_model else []
    given = parse_prices(repeatable(options.get("price")))
    for name in given.keys() - set(names):
        fix = did_you_mean(name, dict.fromkeys(names), "Its models")
        raise bad_input("--price", f'this run does not use "{name}"', fix)
    return {name: given.get(name) or price_of(name) for name in names}


def check_plan(plan: RunPlan) -> None:
    check_code(plan.pack, plan.settings.allow_code)
    check_scorers_left(plan.pack, plan.cases, plan.settings.judge_model)
    caps = {"--max-cost": plan.settings.max_cost, "limits.cost_usd": plan.pack.spec.limits.cost_usd}
    for name in (name for name, price in plan.prices.items() if price is None):
        fix = f"Give it one, in US dollars per million tokens: --price {PRICE_FORM}"
        if caps["--max-cost"] is not None:
            raise bad_input("--max-cost", f'cannot be kept: "{name}" has no known price', fix)
        if caps["limits.cost_usd"] is not None:
            log.warning('limits.cost_usd is not kept: "%s" has no known price. %s', name, fix)
    script = plan.settings.script or {}
    if "*" not in script and any(isinstance(each.runner, Simulated) for each in plan.players):
        unscripted = [case for case in plan.cases if case.id not in script]
        if plan.settings.script is not None and unscripted:
            log.info("not in the script, so played by solution: %s", _some(unscripted))
        if unsolved := [case for case in unscripted if case.solution is None]:
            log.warning("no solution, so the simulated agent does nothing: %s", _some(unsolved))


def check_code(pack: Pack, allow_code: bool) -> None:
    targets = sorted(set(pack.code()))
    if targets and pack.located.published and not allow_code:
        cause = f"comes from a registry and holds Python: {', '.join(targets)}"
        fix = "That code is not confined. Read it (`bench pull`), then add --allow-code."
        raise bad_input(f"{pack.name}@{pack.version}", cause, fix)
    for target in targets:
        load_target(target, pack.folder)


def check_scorers_left(pack: Pack, cases: Iterable[Case], judge_model: str | None) -> None:
    bare, judged = [], []
    for case in cases:
        if case.must_include and not case.scoring:
            continue
        scorers = pack.scorers(case)
        counted = [each.scorer for each in scorers if each.weight] or [s.scorer for s in scorers]
        if not counted:
            bare.append(case)
        elif not judge_model and all(scorer.needs_judge() for scorer in counted):
            judged.append(case)
    if bare:
        fix = 'Give each case "must_include", "scorers" or "deliverables".'
        raise bad_input(pack.name, f"nothing would score {_some(bare)}", fix)
    if judged:
        fix = "Add --judge-model NAME, or choose other cases with --case or --group."
        raise bad_input(pack.name, f"only a judge can score {_some(judged)}", fix)


def _some(cases: Sequence[Case]) -> str:
    ids = ", ".join(case.id for case in cases[:5]) + (", ..." if len(cases) > 5 else "")
    return f"{count(len(cases), 'case')} ({ids})"
