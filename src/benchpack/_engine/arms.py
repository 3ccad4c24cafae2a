"""The arms of a run: each runner with each model."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from benchpack._base.errors import bad_input, did_you_mean
from benchpack._base.files import folder_name, shipped_root
from benchpack._base.progress import log
from benchpack._gateway import Brief
from benchpack._gateway.admission import Offer
from benchpack._packs import Pack
from benchpack._runners import Runner, load_runner, runner_from
from benchpack._runners.simulated import Idle
from benchpack._spec.case import Case
from benchpack._spec.document import Document
from benchpack._spec.results import Arm
from benchpack._tools import Tool


@dataclass(frozen=True)
class Player:
    """An arm, set up for one pack."""

    arm: Arm
    runner: Runner
    pack: Pack
    tools: dict[str, Tool]
    offers: dict[str, Offer]

    def brief(self, case: Case) -> Brief:
        system = self.pack.spec.system
        if self.runner.system is not None:
            system = self.runner.system.replace("{{system}}", system).strip()
        return Brief(system, case.task, self.pack.spec.limits)

    def offers_for(self, case: Case) -> dict[str, Offer]:
        if case.tools is None:
            return self.offers
        return {name: offer for name, offer in self.offers.items() if name in case.tools}


def choose_players(pack: Pack, runners: Sequence[str], models: Sequence[str]) -> list[Player]:
    for model in (model for model in models if not (model.strip() and model.isprintable())):
        raise bad_input("--model", f"{model!a} is not a model's name", "Is a shell variable unset?")
    players: dict[str, Player] = {}
    for reference in runners or ["raw" if models else "simulated"]:
        runner = load_runner(reference)
        for arm in _arms_of(runner, models):
            if arm.name.casefold() in players:
                fix = 'Give each preset its own "name", or its own file name if it has none.'
                if players[arm.name.casefold()].runner is runner:
                    fix = "Their models' names differ too little. Give each a run of its own."
                raise bad_input(reference, f'two arms would be called "{arm.name}"', fix)
            players[arm.name.casefold()] = make_player(pack, arm, runner)
    if models and all(player.arm.simulated for player in players.values()):
        log.warning("--model is not used: every runner is simulated")
    return list(players.values())


def _arms_of(runner: Runner, models: Sequence[str]) -> list[Arm]:
    name, simulated = runner.name or runner.kind, isinstance(runner, Idle)
    chosen: Sequence[str | None] = [None] if simulated else models or [runner.model]
    if runner.needs_model and chosen == [None]:
        fix = "Add --model PROVIDER/NAME, or --model NAME --api-base URL."
        raise bad_input("--runner", f'"{name}" needs a model', fix)
    return [
        Arm(
            name=folder_name(re.sub(r"[^\w.+-]+", "-", f"{name}+{model}" if model else name)),
            runner=name,
            model=model,
            simulated=simulated,
            preset=runner.model_dump(mode="json", by_alias=True, serialize_as_any=True),
            preset_folder=None if runner.folder == _shipped() else str(runner.folder),
        )
        for model in chosen
    ]


def _shipped() -> Path:
    return shipped_root() / "runners"


def restore_player(pack: Pack, arm: Arm) -> Player:
    folder = Path(arm.preset_folder) if arm.preset_folder else _shipped()
    return make_player(pack, arm, runner_from(arm.preset, arm.runner, folder))


def make_player(pack: Pack, arm: Arm, runner: Runner) -> Player:
    runner.prepare()
    for name in runner.tool_descriptions.keys() - pack.tools.keys():
        fix = did_you_mean(name, pack.tools, "The pack's tools")
        raise bad_input(f"runner {arm.runner}", f'tool_descriptions: unknown tool "{name}"', fix)
    tools = dict(pack.tools)
    for entry in pack.spec.tools if runner.search else ():
        if entry.use == "search":
            tools[entry.name or "search"] = _with_settings(tools[entry.name or "search"], runner)
    offers = {}
    for name, tool in tools.items():
        info = tool.info()
        description = runner.tool_descriptions.get(name, info.description)
        offers[name] = Offer(replace(info, description=description), tool.permission)
    return Player(arm, runner, pack, tools, offers)


def _with_settings(search: Tool, runner: Runner) -> Tool:
    place = f"runner {runner.name}: search"
    for key in runner.search.keys() & {"corpus", "permission", "name"}:
        raise bad_input(place, f'"{key}" belongs to the pack', "Remove it from the preset.")
    options = search.model_dump(exclude_unset=True, by_alias=True) | runner.search
    return Document(place, options).parse(type(search))
