"""Playing and scoring a pack's cases without a bundle, as `validate` and `--dry-run` do."""

import shutil
import tempfile
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from benchpack._base.progress import Progress, no_progress
from benchpack._bundle import TrialKey
from benchpack._bundle.log import TrialLog
from benchpack._engine.arms import choose_players
from benchpack._engine.attempt import Agent, Attempt
from benchpack._engine.planning import RunPlan, check_code
from benchpack._engine.stage import Stage, open_stage
from benchpack._packs import Pack
from benchpack._runners.simulated import play_steps
from benchpack._spec.case import Case, Step
from benchpack._spec.results import Settings, TrialResult
from benchpack._spec.trial import Trial


class Rehearsal:
    def __init__(self, stage: Stage, scratch: Path) -> None:
        self.stage = stage
        self._scratch = scratch
        self._played = 0

    async def play(self, case: Case, agent: Sequence[Step] | Agent) -> tuple[TrialResult, Trial]:
        """Play steps, or a function of brief and gateway. The trial's files are not kept."""
        stage, player = self.stage, self.stage.plan.players[0]
        self._played += 1
        folder, log = self._scratch / str(self._played), TrialLog(None)
        attempt = Attempt(1, log, folder, stage.seed(case, 1))
        agent = agent if callable(agent) else partial(play_steps, agent)
        try:
            trial = await stage.play(agent, player, case, attempt)
            key = TrialKey(player.arm.name, case.id, 1)
            return await stage.marker("").mark(player.arm, key, case, trial, log), trial
        finally:
            shutil.rmtree(folder, ignore_errors=True)


@asynccontextmanager
async def rehearse(
    pack: Pack,
    settings: Settings,
    cases: Sequence[Case] | None = None,
    progress: Progress = no_progress,
) -> AsyncIterator[Rehearsal]:
    """`settings` gives data_dir, allow_code and the judge."""
    check_code(pack, settings.allow_code)
    players = choose_players(pack, ["simulated"], [])
    plan = RunPlan(pack, pack.cases if cases is None else cases, players, settings, {})
    with tempfile.TemporaryDirectory(prefix="benchpack-") as scratch:
        async with open_stage(plan, progress) as stage:
            yield Rehearsal(stage, Path(scratch))
