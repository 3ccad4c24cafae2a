"""Bringing one trial to its result, from whatever its folder already holds."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from benchpack._base.errors import BenchError
from benchpack._base.files import write_atomic
from benchpack._base.progress import log as logger
from benchpack._bundle import TrialKey
from benchpack._bundle.bundle import read_result
from benchpack._bundle.layout import RESULT
from benchpack._bundle.log import Diverged, TrialLog, read_attempts
from benchpack._engine.arms import Player
from benchpack._engine.attempt import Agent, Attempt
from benchpack._engine.scoring import judge_failed
from benchpack._engine.stage import Stage
from benchpack._gateway.recording import Recording
from benchpack._runners.simulated import Simulated, play_steps
from benchpack._spec.case import Case
from benchpack._spec.events import ERROR_STOPS, Event
from benchpack._spec.results import TrialResult
from benchpack._spec.trial import Trial


class TrialRunner:
    def __init__(
        self,
        stage: Stage,
        run_id: str,
        bundle: Path,
        on_write: Callable[[TrialKey, int, bytes], None] | None = None,
    ) -> None:
        stage.connect_models()
        self._on_write = on_write
        self._stage = stage
        self._marker = stage.marker(run_id)
        self._bundle = bundle
        self._players = {player.arm.name: player for player in stage.plan.players}
        self._cases = {case.id: case for case in stage.plan.cases}

    async def finish(self, key: TrialKey) -> TrialResult:
        """Go on with an interrupted attempt where that can be done, else make a new one."""
        folder, player = key.folder(self._bundle), self._players[key.arm]
        attempts = [Trial(events, folder) for events in read_attempts(folder)]
        last = attempts[-1] if attempts else None
        if last and player.runner.resumable and _was_interrupted(last, len(attempts)):
            recording = self._replay(key) or Recording.for_going_on(attempts)
            with suppress(Diverged):
                return await self._attempt(key, len(attempts), recording, list(last.events))
            logger.info(
                "%s on %s went differently this time, and starts over", key.arm, key.case_id
            )
        recording_or_none = self._replay(key)
        if last and player.runner.resumable and not recording_or_none:
            verdicts = not judge_failed(self._stage.plan.pack, self._cases[key.case_id], folder)
            recording_or_none = Recording.for_new_attempt(attempts, verdicts)
        return await self._attempt(key, len(attempts) + 1, recording_or_none, [])

    def _replay(self, key: TrialKey) -> Recording | None:
        if not (source := self._stage.plan.settings.replay):
            return None
        folder = key.folder(Path(source))
        return Recording(Trial((read_attempts(folder) or [[]])[-1], folder), replaying=True)

    async def _attempt(
        self, key: TrialKey, number: int, recording: Recording | None, logged: list[Event]
    ) -> TrialResult:
        folder, player = key.folder(self._bundle), self._players[key.arm]
        case = self._cases[key.case_id]
        on_write = partial(self._on_write, key) if self._on_write else None
        seed, log = self._stage.seed(case, key.repeat), TrialLog(folder, logged, on_write)
        attempt = Attempt(number, log, folder, seed, recording)
        trial = await self._stage.play(self._agent(player, case, seed), player, case, attempt)
        log.flush()
        result = await self._marker.mark(player.arm, key, case, trial, log, recording)
        log.flush()
        if number > 1 and (folder / RESULT).exists():
            _set_aside(folder, number)
        write_atomic(folder / RESULT, result.model_dump_json() + "\n")
        return result

    def _agent(self, player: Player, case: Case, seed: str) -> Agent:
        if isinstance(player.runner, Simulated):
            steps = player.runner.steps_for(case, self._stage.plan.settings.script or {}, seed)
            return partial(play_steps, steps)
        return player.runner.run


def _was_interrupted(trial: Trial, number: int) -> bool:
    """Whether this attempt is still open: it neither ended in an error nor was scored."""
    if trial.end and trial.end.stop_reason in ERROR_STOPS:
        return False
    with suppress(OSError, BenchError):  # an unreadable result is made again
        if scored := read_result(trial.folder):
            return scored.attempt < number
    return True


def _set_aside(folder: Path, number: int) -> None:
    """An errored attempt's result stays on record."""
    write_atomic(folder / f"result-before-attempt-{number}.json", (folder / RESULT).read_bytes())
