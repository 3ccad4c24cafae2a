"""The gateway's side toward tools and the user."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from benchpack._base import limits
from benchpack._base.text import well_formed
from benchpack._gateway.admission import Admission, Offer, RunTool, admit
from benchpack._gateway.faults import Faults, fault_text
from benchpack._gateway.journal import Journal
from benchpack._gateway.user import ScriptedUser
from benchpack._spec.case import Case, Grant
from benchpack._spec.events import ToolResult, ToolStatus
from benchpack._spec.messages import ToolCall
from benchpack._spec.tool_output import ToolError, ToolOutput

ASK_USER = "ask_user"
_SILENT = "The user is silent. Go on without an answer."


@dataclass(frozen=True, slots=True)
class _Pending:
    admission: Admission
    step: int
    replies_before: int
    by_runner: bool = False


class ToolDesk:
    def __init__(
        self, case: Case, offers: Mapping[str, Offer], run: RunTool, journal: Journal, seed: str
    ) -> None:
        self.offers = offers
        self.user = ScriptedUser(case)
        self._run = run
        self._journal = journal
        self._faults = Faults(case.faults, seed)
        self._position = 0
        self._pending: list[_Pending] = []
        self._one_at_a_time = asyncio.Lock()
        self._reply: Sequence[ToolCall] = ()
        self._drawn: list[list[Grant]] = []  # by each answer to that reply's own questions

    def expect(self, calls: Sequence[ToolCall]) -> None:
        """A model's reply is one batch, even if the agent hands its calls over one by one."""
        self._reply, self._drawn = calls, []

    async def call(self, calls: Sequence[ToolCall], step: int) -> list[ToolResult]:
        # The batch is decided before any of it runs, so that numbering cannot race, and
        # consent asked for in a batch does not cover a call in that same batch.
        batch = [self._decide(call, step) for call in calls]
        self._pending += batch
        async with self._one_at_a_time:
            return [await self._execute(pending) for pending in batch]

    def record(self, admission: Admission, step: int, status: ToolStatus, text: str) -> ToolResult:
        """Log a call that the runner answered itself."""
        pending = _Pending(admission, step, self.user.replies_given, by_runner=True)
        return self._log(pending, status, ToolOutput(text), took_effect=status == "ok")

    def log_unfinished(self) -> None:
        for pending in list(self._pending):
            status, text = pending.admission.refusal or ("error", "Error: the trial ended first.")
            self._log(pending, status, ToolOutput(text))

    def _decide(self, call: ToolCall, step: int) -> _Pending:
        unseen = self._drawn if self._in_reply(call) else []
        with self.user.withholding([grant for grants in unseen for grant in grants]):
            admission = admit(call, self.offers, self.user, self._faults)
        return _Pending(admission, step, self.user.replies_given - len(unseen))

    def _in_reply(self, call: ToolCall) -> bool:
        return any(call is each for each in self._reply)

    async def _execute(self, pending: _Pending) -> ToolResult:
        admission, fault = pending.admission, pending.admission.fault
        if admission.refusal:
            return self._log(pending, admission.refusal[0], ToolOutput(admission.refusal[1]))
        if fault and fault.effect == "before":
            return self._log(pending, "fault", ToolOutput(fault_text(fault)))
        started = time.monotonic()
        status: ToolStatus = "ok"
        try:
            output = await self._reach(admission)
        except ToolError as error:
            status, output = "error", ToolOutput(f"Error: {error}")
            if admission.grant:
                self.user.grants.append(admission.grant)  # nothing was done with it
        took_effect = status == "ok"
        if fault:
            status, output = "fault", ToolOutput(fault_text(fault))
        return self._log(pending, status, output, took_effect, time.monotonic() - started)

    async def _reach(self, admission: Admission) -> ToolOutput:
        args = admission.args or {}
        if admission.call.name != ASK_USER:
            return await self._run(admission.call.name, args)
        held = len(self.user.grants)
        turn = self.user.hear(str(args.get("question", "")), "ask_user")
        if turn.scripted and self._in_reply(admission.call):
            self._drawn.append(self.user.grants[held:])
        self._journal.add(turn)
        return ToolOutput(turn.reply or _SILENT)

    def _log(
        self,
        pending: _Pending,
        status: ToolStatus,
        output: ToolOutput,
        took_effect: bool = False,
        seconds: float = 0,
    ) -> ToolResult:
        self._pending = [other for other in self._pending if other is not pending]
        self._position += 1
        admission, text = pending.admission, well_formed(output.text)
        if (excess := len(text) - limits.TOOL_OUTPUT_CHARS) > 0:
            text = f"{text[:-excess]}\n[{excess:,} more characters were cut. Ask for less at once.]"
        result = ToolResult(
            position=self._position,
            step=pending.step,
            call_id=admission.call.id,
            tool=admission.call.name,
            args=admission.args,
            status=status,
            text=text,
            fault=admission.fault.kind if admission.fault and status == "fault" else None,
            took_effect=took_effect,
            replies_before=pending.replies_before,
            pages=list(output.pages),
            handle=output.handle,
            exact=output.exact,
            by_runner=pending.by_runner,
            seconds=round(seconds, 6),
        )
        self._journal.add(result)
        return result
