"""Logs events so that each message is stored once, and a prompt only as what changed."""

from collections.abc import Sequence
from typing import Any

from benchpack._bundle.log import TrialLog
from benchpack._spec.events import Event, ModelCall
from benchpack._spec.messages import Message, Purpose, Request, ToolInfo
from benchpack._spec.trial import messages_in


class Journal:
    def __init__(self, log: TrialLog, *, numbering: bool = True) -> None:
        """Without `numbering`, for a log that another journal began, messages stay inline."""
        self.log = log
        self._numbering = numbering
        self._numbers: dict[Message, int] = {}
        self._count = 0
        self._last: dict[Purpose, tuple[Sequence[Message], list[ToolInfo]]] = {}

    def add(self, event: Event) -> None:
        for message in messages_in(event) if self._numbering else ():
            self._numbers.setdefault(message, self._count)
            self._count += 1
        self.log.append(event)

    def add_call(self, purpose: Purpose, request: Request, **outcome: Any) -> ModelCall:
        before, tools_before = self._last.get(purpose, ((), []))
        keep = 0
        for then, now in zip(before, request.messages, strict=False):
            if then is not now and then != now:
                break
            keep += 1
        tools = list(request.tools)
        self._last[purpose] = request.messages, tools
        call = ModelCall(
            purpose=purpose,
            keep=keep,
            add=[self._numbers.get(message, message) for message in request.messages[keep:]],
            tools=None if tools == tools_before else tools,
            **outcome,
        )
        self.add(call)
        return call
