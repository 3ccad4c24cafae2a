"""A trial's events.jsonl: appended to, never rewritten.

Each message is stored once, and a prompt only as what changed since the last one.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from benchpack._base.errors import bad_input
from benchpack._bundle.layout import EVENTS
from benchpack._spec.events import Event, ModelCall, Start
from benchpack._spec.messages import (
    AGENT_PURPOSES,
    Message,
    ModelError,
    Purpose,
    Reply,
    Request,
    ToolInfo,
)
from benchpack._spec.trial import messages_in

OnWrite = Callable[[int, bytes], None]  # where in the file a write starts, and its bytes
_VARIES = {"seconds", "time", "retries", "reused", "cost_usd", "error_kind"}


class Diverged(Exception):
    """Played again, an attempt did something other than what its log says."""


class TrialLog:
    """One attempt's events. With `logged`, those are checked in place of being written again."""

    def __init__(
        self,
        folder: Path | None,
        logged: Sequence[Event] = (),
        on_write: OnWrite | None = None,
    ) -> None:
        self._on_write = on_write
        self.events: list[Event] = []
        self.awaited = deque(logged)
        self._folder = folder
        self._unwritten: list[Event] = []
        self._opened = False
        self._numbers: dict[Message, int] = {}
        self._message_count = 0
        self._last_prompts: dict[Purpose, tuple[Sequence[Message], list[ToolInfo]]] = {}

    def append(self, event: Event) -> None:
        for message in messages_in(event):
            self._numbers.setdefault(message, self._message_count)
            self._message_count += 1
        if self.awaited:
            logged = self.awaited.popleft()
            if event.model_dump(exclude=_VARIES) != logged.model_dump(exclude=_VARIES):
                raise Diverged
            event = logged
        else:
            self._unwritten.append(event)
        self.events.append(event)

    def append_call(
        self,
        purpose: Purpose,
        model: str,
        step: int,
        request: Request,
        outcome: Reply | ModelError,
        reused: bool = False,
    ) -> None:
        messages_before, tools_before = self._last_prompts.get(purpose, ((), []))
        keep, tools = _shared_start(messages_before, request.messages), list(request.tools)
        self._last_prompts[purpose] = request.messages, tools
        # Other purposes stay inline, so that a rescore can drop those lines and add its own.
        numbers = self._numbers if purpose in AGENT_PURPOSES else {}
        call = ModelCall(
            step=step,
            purpose=purpose,
            model=model,
            keep=keep,
            add=[numbers.get(message, message) for message in request.messages[keep:]],
            tools=None if tools == tools_before else tools,
            retries=outcome.retries,
            reused=reused,
            **_fields_of(outcome),
        )
        self.append(call)

    def flush(self) -> None:
        """Hand the new events to the system, after which they outlive this process."""
        if not self._folder or not self._unwritten:
            return
        lines = b"".join(map(_line, self._unwritten))
        if not self._opened:
            self._folder.mkdir(parents=True, exist_ok=True)
        # No descriptor is held between flushes, so concurrency is not bound by the file limit.
        with (self._folder / EVENTS).open("ab+") as file:
            if not self._opened and file.tell():
                file.seek(0, os.SEEK_SET)
                file.truncate(file.read().rfind(b"\n") + 1)  # a line torn by a kill
            self._opened = False  # a write that fails may tear one too
            file.write(lines)
            file.flush()
            if self._on_write:
                self._on_write(file.tell() - len(lines), lines)
        self._opened = True
        self._unwritten.clear()


def _shared_start(before: Sequence[Message], now: Sequence[Message]) -> int:
    for index, (old, new) in enumerate(zip(before, now, strict=False)):
        if old is not new and old != new:
            return index
    return min(len(before), len(now))


def _fields_of(outcome: Reply | ModelError) -> dict[str, Any]:
    if isinstance(outcome, ModelError):
        return {"error": str(outcome), "error_kind": outcome.kind}
    return {
        "reply": outcome.message,
        "finish_reason": outcome.finish_reason,
        "usage": outcome.usage,
        "cost_usd": outcome.cost_usd,
        "seconds": outcome.seconds,
    }


def _line(event: Event) -> bytes:
    fields = event.__pydantic_serializer__.to_json(event, exclude_defaults=True)
    return b'{"event":"%b",%b\n' % (event.event.encode(), fields[1:])


@cache
def _reader() -> TypeAdapter[Event]:
    return TypeAdapter(Event)


def paid_in(lines: bytes) -> float:
    """What the model calls among these lines of a log cost."""
    calls = (line for line in lines.split(b"\n")[:-1] if line.startswith(b'{"event":"model_call"'))
    return _paid(map(_reader().validate_json, calls))


def paid_for(folder: Path) -> float:
    """What a trial has cost, over all its attempts."""
    return sum(map(_paid, read_attempts(folder)))


def _paid(events: Iterable[Event]) -> float:
    return sum(e.cost_usd or 0 for e in events if isinstance(e, ModelCall) and not e.reused)


def read_attempts(folder: Path, damaged: list[int] | None = None) -> list[list[Event]]:
    """Each attempt's events. Only an unterminated last line is dropped.

    A damaged line is an error, unless a list is given for the numbers of such lines.
    """
    path = folder / EVENTS
    try:
        lines = path.read_bytes().split(b"\n")[:-1]
    except FileNotFoundError:
        return []
    attempts: list[list[Event]] = []
    for number, line in enumerate(lines, 1):
        try:
            event = _reader().validate_json(line)
            if isinstance(event, Start):
                attempts.append([])
            attempts[-1].append(event)
        except (ValidationError, IndexError):
            if damaged is not None:
                damaged.append(number)
                continue
            fix = "Restore the file, or delete this trial's folder and run `bench resume`."
            raise bad_input(f"{path}:{number}", "this line of the log is damaged", fix) from None
    return attempts
