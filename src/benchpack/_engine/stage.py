"""What the trials of a run share: inputs, SQL workers, models and expected values."""

import hashlib
import json
import tempfile
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchpack._base import limits
from benchpack._base.errors import BenchError
from benchpack._base.files import cache_dir, write_atomic
from benchpack._base.progress import Progress
from benchpack._base.text import read_text
from benchpack._base.version import __version__
from benchpack._bundle.log import TrialLog
from benchpack._engine.arms import Player, choose_players
from benchpack._engine.attempt import Agent, Attempt, play
from benchpack._engine.expected import Expected
from benchpack._engine.planning import RunPlan
from benchpack._engine.providers import Providers
from benchpack._engine.scoring import Marker
from benchpack._runners.simulated import play_steps
from benchpack._spec.case import Case, Step
from benchpack._spec.trial import Trial
from benchpack._tools import Inputs, Workspace
from benchpack._workspace.data import StagedData
from benchpack._workspace.data import stage as stage_data
from benchpack._workspace.sql import SqlPool
from benchpack._workspace.workspace import sql_errors


@dataclass
class Stage:
    plan: RunPlan
    pool: SqlPool
    data: StagedData
    inputs: Inputs
    providers: Providers
    expected: Expected

    def marker(self, run_id: str) -> Marker:
        judge = self.plan.settings.judge_model
        return Marker(run_id, self.plan.pack, self.expected, self.pool, self.providers, judge)

    def seed(self, case: Case, repeat: int) -> str:
        """The same for every arm, so that all meet the same faults."""
        return f"{self.plan.settings.seed}/{case.id}/{repeat}"

    async def play(self, agent: Agent, player: Player, case: Case, attempt: Attempt) -> Trial:
        workspace = Workspace(self.inputs, self.pool, self.plan.pack.spec.state)
        return await play(agent, player, case, attempt, workspace, self.providers)

    async def prepare(self, progress: Progress) -> None:
        """Work out the expected values, and the files that each pitfall writes."""
        pack, cases = self.plan.pack, self.plan.cases
        if pack.spec.state:
            await self._try_state()
        # Python tools may reach outside the trial, so pitfalls that nobody asked for stay unplayed.
        confined = not any(tool.code() for tool in pack.tools.values())
        for done, case in enumerate(cases):
            progress("expected values", done, len(cases))
            if not (case.scorers or case.must_not_do or case.scoring or pack.spec.scorers):
                continue
            scorers = pack.scorers(case)
            await self.expected.prepare(case, scorers, self.data)
            read = sorted({path for each in scorers for path in each.scorer.reads()})
            if read and case.pitfalls and confined:
                self.expected.pitfall_files[case.id] = {
                    name: await self._files_written(case, steps, read)
                    for name, steps in case.pitfalls.items()
                }
        progress("expected values", len(cases), len(cases))

    async def _try_state(self) -> None:
        """Broken SQL shows here, and not after a model was paid."""
        workspace = Workspace(self.inputs, self.pool, self.plan.pack.spec.state)
        try:
            with sql_errors(shown=False):
                await workspace.sql.run("SELECT 1")
        finally:
            await workspace.close()

    def connect_models(self) -> None:
        """Importing a client holds up the event loop, which no trial's clock should see."""
        if self.plan.settings.replay:
            return
        for player in self.plan.players:
            if player.arm.model:
                self.providers.for_agent(player.arm.model)
        if self.plan.settings.judge_model:
            self.providers.for_judge(self.plan.settings.judge_model)

    async def _files_written(
        self, case: Case, steps: Sequence[Step], paths: list[str]
    ) -> dict[str, str]:
        pack = self.plan.pack
        played = [step.model_dump(mode="json") for step in steps]
        identity = json.dumps([__version__, pack.case_digest(case), played, self.data.hashes])
        cached = cache_dir() / "pitfalls" / f"{hashlib.sha256(identity.encode()).hexdigest()}.json"
        with suppress(OSError, ValueError):
            return dict(json.loads(cached.read_bytes()))
        files = {}
        with tempfile.TemporaryDirectory(prefix="benchpack-") as folder:
            attempt = Attempt(1, TrialLog(None), Path(folder), self.seed(case, 1))
            player = choose_players(pack, ["simulated"], [])[0]
            trial = await self.play(partial(play_steps, steps), player, case, attempt)
            for path in paths:
                with suppress(BenchError):
                    files[path] = read_text(trial.files / path, limits.MB)
        write_atomic(cached, json.dumps(files))
        return files


@asynccontextmanager
async def open_stage(
    plan: RunPlan,
    progress: Progress,
    expected: Expected | None = None,
    inputs: Mapping[str, Path] | None = None,
) -> AsyncIterator[Stage]:
    """What is given, `expected` or the `inputs`' files, is not computed or fetched again."""
    pack, settings = plan.pack, plan.settings
    async with AsyncExitStack() as stack:
        pool = SqlPool()
        stack.push_async_callback(pool.close)
        if pack.spec.state or any(entry.use == "execute_sql" for entry in pack.spec.tools):
            pool.warm()
        if inputs is None:
            data = await stage_data(
                pack.folder,
                pack.data,
                pack.located.files,
                pool,
                state=pack.spec.state,
                data_dir=Path(settings.data_dir) if settings.data_dir else None,
                progress=progress,
            )
        else:
            data = StagedData(inputs, {}, pack.spec.state, pool)
        stack.push_async_callback(data.close)
        providers = Providers(settings, plan.prices)
        stack.push_async_callback(providers.close)
        shared = Inputs(data.files, pack.folder)
        stage = Stage(plan, pool, data, shared, providers, expected or Expected())
        if expected is None:
            await stage.prepare(progress)
        yield stage
