"""One attempt at a trial: the agent plays through the gateway, and what it left is stored."""

import asyncio
import errno
import shutil
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from benchpack._base.errors import BenchError
from benchpack._base.secrets import describe_exception
from benchpack._base.text import well_formed
from benchpack._bundle.log import Diverged, TrialLog
from benchpack._engine.arms import Player
from benchpack._engine.providers import Providers
from benchpack._gateway import Brief, Gateway, TrialStopped
from benchpack._gateway.gateway import ModelChoice
from benchpack._gateway.journal import Journal
from benchpack._gateway.model_desk import ModelDesk
from benchpack._gateway.recording import Recording
from benchpack._gateway.stopping import Clock
from benchpack._gateway.tool_desk import ToolDesk
from benchpack._spec.case import Case
from benchpack._spec.events import End, Start
from benchpack._spec.trial import Trial
from benchpack._tools import Workspace

Agent = Callable[[Brief, Gateway], Awaitable[str]]
_STALLED_SECONDS = 10


@dataclass(frozen=True)
class Attempt:
    number: int
    log: TrialLog
    folder: Path
    seed: str
    recording: Recording | None = None


async def play(
    agent: Agent,
    player: Player,
    case: Case,
    attempt: Attempt,
    workspace: Workspace,
    providers: Providers,
) -> Trial:
    """Raises Diverged if an attempt that is catching up with its log cannot follow it."""
    brief, runner, model = player.brief(case), player.runner, player.arm.model
    journal, clock = Journal(attempt.log), Clock(brief.limits.seconds)
    workspace.while_waiting = clock.paused
    now = datetime.now(UTC).isoformat(timespec="milliseconds")
    journal.add(Start(attempt=attempt.number, time=now, system=brief.system, task=brief.task))
    models = ModelDesk(providers.for_agent, journal, clock, attempt.recording)
    tools = ToolDesk(
        case,
        player.offers_for(case),
        lambda name, args: player.tools[name].call(args, workspace),
        journal,
        attempt.seed,
    )
    choice = ModelChoice(model, runner.params, lambda: runner.window or providers.window(model))
    gateway = Gateway(choice, brief.limits, models, tools, journal, clock)
    try:
        answer = await _run_agent(agent, brief, gateway, clock, models)
        seconds = round(clock.elapsed, 6)
        tools.log_unfinished()
        await _store(workspace, attempt, gateway)
    finally:
        await workspace.close()
    stopped = gateway.stopped
    # A full disk or a broken pack would end every trial alike, so it ends the run.
    cause = stopped.__cause__ if stopped else None
    if isinstance(cause, Diverged | BenchError) or (
        isinstance(cause, OSError) and cause.errno in (errno.ENOSPC, errno.EDQUOT)
    ):
        raise cause
    end = End(
        stop_reason=stopped.reason if stopped else "answer",
        answer="" if stopped else answer,
        error=str(stopped) if stopped else None,
        seconds=seconds,
        metered=player.arm.simulated or runner.needs_model or gateway.steps > 0,
    )
    journal.add(end)
    return Trial(list(attempt.log.events), attempt.folder)


async def _run_agent(
    agent: Agent, brief: Brief, gateway: Gateway, clock: Clock, models: ModelDesk
) -> str:
    timeout = asyncio.timeout(brief.limits.seconds)
    answer: object = ""
    try:
        async with timeout:
            clock.timeout = timeout
            try:
                answer = await agent(brief, gateway)
            finally:
                clock.timeout = None
    except TrialStopped as stopped:
        gateway.stop(stopped.reason, stopped)
    except (Exception, SystemExit) as error:
        if not timeout.expired():
            gateway.stop("agent_crash", describe_exception(error))
    if timeout.expired() or clock.elapsed > clock.limit:
        _stop_for_time(gateway, clock, models)
    if not isinstance(answer, str | None):
        gateway.stop("agent_crash", f"the agent returned {type(answer).__name__}, not text")
    return well_formed(answer) if isinstance(answer, str) else ""


def _stop_for_time(gateway: Gateway, clock: Clock, models: ModelDesk) -> None:
    """A provider that hangs must not be scored as a slow agent."""
    if models.waiting_since is not None:
        waited = time.monotonic() - models.waiting_since
        if not models.replies or waited > max(_STALLED_SECONDS, clock.limit / 2):
            gateway.stop("provider_error", f"the model gave no reply in {waited:.1f} s")
    gateway.stop("time_limit", f"reached the limit of {clock.limit:g} s")


async def _store(workspace: Workspace, attempt: Attempt, gateway: Gateway) -> None:
    for earlier in (attempt.folder / "files", attempt.folder / "state"):
        if earlier.exists():
            shutil.rmtree(earlier)
    try:
        await workspace.store(attempt.folder)
    except (BenchError, OSError):
        raise
    except Exception as error:
        gateway.stop("harness_error", f"the end state was not stored: {describe_exception(error)}")
