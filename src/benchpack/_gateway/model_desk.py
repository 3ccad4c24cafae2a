"""The gateway's side toward models: a logged reply if there is one, else the provider's."""

import time
from collections.abc import Callable
from typing import Any

from benchpack._bundle.log import Diverged
from benchpack._gateway.journal import Journal
from benchpack._gateway.provider import TRIES, Provider
from benchpack._gateway.recording import Recording
from benchpack._gateway.stopping import Clock, TrialStopped
from benchpack._spec.events import End, ModelCall
from benchpack._spec.messages import ModelError, Purpose, Reply, Request

_SUMMARY_TRIES = 3  # a trial can go on without its summary
_OVERFLOW = "context overflow: "


class ModelDesk:
    def __init__(
        self,
        providers: Callable[[str], Provider],
        journal: Journal,
        clock: Clock,
        recording: Recording | None = None,
    ) -> None:
        self._providers = providers
        self._journal = journal
        self._clock = clock
        self._recording = recording
        self.tokens = 0
        self.cost_usd = 0.0
        self.replies = 0
        self.waiting_since: float | None = None

    async def complete(self, model: str, purpose: Purpose, request: Request, step: int) -> Reply:
        """The reply is on disk before it is returned. Raises ModelError or TrialStopped."""
        logged = self._recording.take(purpose, request, step) if self._recording else None
        if logged:
            outcome = self._again(logged)
        else:
            self._follow_log()
            outcome = await self._ask(model, purpose, request)
        call = self._journal.add_call(purpose, request, step=step, model=model, **outcome)
        self._journal.log.flush()
        if call.reply is None:
            error = call.error or ""
            raise ModelError("overflow" if error.startswith(_OVERFLOW) else "rejected", error)
        self.replies += 1
        self.tokens += call.usage.input_tokens + call.usage.output_tokens if call.usage else 0
        self.cost_usd += call.cost_usd or 0
        return Reply(call.reply, call.usage, call.finish_reason)

    def _again(self, logged: ModelCall) -> dict[str, Any]:
        self._clock.add(logged.seconds)
        kept = ("reply", "finish_reason", "error", "usage", "cost_usd", "seconds")
        return {"reused": True, **{name: getattr(logged, name) for name in kept}}

    def _follow_log(self) -> None:
        """While an attempt catches up with its log, no new call may be made."""
        if awaited := self._journal.log.awaited:
            if isinstance(awaited[0], End) and awaited[0].stop_reason != "answer":
                raise TrialStopped(awaited[0].stop_reason, awaited[0].error or "")
            raise Diverged

    async def _ask(self, model: str, purpose: Purpose, request: Request) -> dict[str, Any]:
        with self._clock.paused():  # the first call imports the client
            provider = self._providers(model)
        self.waiting_since = time.monotonic()
        tries = _SUMMARY_TRIES if purpose == "summary" else TRIES
        try:
            answered = await provider.complete(request, self._clock, tries)
        except ModelError as error:
            self.waiting_since = None
            text = (_OVERFLOW if error.kind == "overflow" else "") + str(error)
            return {"error": text, "retries": error.retries}
        self.waiting_since = None
        return {
            "reply": answered.reply.message,
            "finish_reason": answered.reply.finish_reason,
            "usage": answered.reply.usage,
            "cost_usd": answered.cost_usd,
            "seconds": round(answered.seconds, 6),
            "retries": answered.retries,
        }
