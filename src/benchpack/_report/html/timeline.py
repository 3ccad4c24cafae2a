"""One trial as the viewer shows it. Longer texts are numbers in a pool."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchpack._analysis.traces import Trace
from benchpack._analysis.wording import amount, call_facts
from benchpack._base.text import count, decode
from benchpack._report.html.pool import Pool, shown
from benchpack._spec.events import End, Event, ModelCall, Note, Start, ToolResult, Turn
from benchpack._spec.messages import Message, ToolCall
from benchpack._spec.results import ScoreRecord
from benchpack._spec.trial import Prompt, Trial

Item = dict[str, Any]
_FILES_SHOWN = 10
_FILE_BYTES = 8000
_FIELDS_SHOWN = 200


def describe(trace: Trace, bundle: Path, pool: Pool) -> Item:
    trial = Trial(trace.events, trace.folder)
    notes = [f"This is attempt {trace.attempt}."] * (trace.attempt > 1)
    if trace.damaged_lines:
        lines = count(trace.damaged_lines, "damaged line")
        notes.append(f"Partial: left out {lines} of the log, so its prompts cannot be rebuilt.")
    if not trace.events:
        notes.append("Partial: this trial's log is missing.")
    if trace.result and trace.result.unfired_faults:
        notes.append(f"Faults that never fired: {', '.join(trace.result.unfired_faults)}.")
    scores = trace.result.scores if trace.result else []
    return {
        "notes": list(map(shown, notes)),
        "answer": pool.text(trace.result.answer if trace.result else trial.answer),
        "scores": [pool.add(_score(score, pool)) for score in scores],
        "items": [pool.add(item) for item in _Timeline(trace, trial, pool).items()],
        "files": [[shown(name), pool.text(text)] for name, text in _files(trial.files, bundle)],
    }


def _score(score: ScoreRecord, pool: Pool) -> Item:
    weight = "must_not_do" if score.rule else f"weight {score.weight:g}"
    wrong_first = sorted(score.fields, key=lambda field: field.value >= 1)
    return {
        "name": shown(score.scorer),
        "verdict": score.verdict,
        "facts": weight if score.value is None else f"{amount(score.value, 2)}, {weight}",
        "evidence": pool.text(score.evidence),
        "pitfalls": list(map(shown, score.pitfalls)),
        "fields": [
            [*map(shown, (field.name, field.expected, field.actual)), field.value >= 1]
            for field in wrong_first[:_FIELDS_SHOWN]
        ],
        "moreFields": len(wrong_first[_FIELDS_SHOWN:]),
    }


class _Timeline:
    def __init__(self, trace: Trace, trial: Trial, pool: Pool) -> None:
        self._trace, self._pool = trace, pool
        self._prompts = iter(()) if trace.damaged_lines else trial.prompts()
        self._unanswered: list[ToolCall] = []
        self._last_said = ""

    def items(self) -> Iterator[Item]:
        for event in self._trace.events:
            yield from self._event(event)
        yield from self._never_run()

    def _item(self, kind: str, title: str, text: str, **more: object) -> Item:
        return {"kind": kind, "title": shown(title), "text": self._pool.text(text), **more}

    def _event(self, event: Event) -> Iterator[Item]:
        match event:
            case Start():
                if event.system:
                    yield self._item("system", "System prompt", event.system)
                yield self._item("user", "Task", event.task)
            case ModelCall():
                if event.purpose == "agent":
                    yield from self._never_run()
                yield self._model_call(event)
            case ToolResult():
                yield self._tool_call(event)
            case Turn(via="message"):
                if event.said != self._last_said:
                    yield self._item("agent", "Agent", event.said)
                if event.reply is not None:
                    yield self._item("user", "User", event.reply)
            case Note():
                yield self._item("note", f"Note: {event.kind.replace('_', ' ')}", event.text)
            case End():
                yield from self._never_run()
                reason = event.stop_reason.replace("_", " ")
                yield self._item("end", f"End: {reason}", event.error or "")

    def _model_call(self, call: ModelCall) -> Item:
        facts = call_facts(call)
        text = call.reply.content if call.reply else call.error or ""
        if call.purpose == "agent" and call.reply:
            self._unanswered, self._last_said = list(call.reply.tool_calls), text
        title = f"Step {call.step}" if call.purpose == "agent" else call.purpose.capitalize()
        item = self._item(call.purpose, title, text, facts=" · ".join(facts))
        item |= {} if call.reply else {"status": "error"}
        try:
            prompt = next(self._prompts, None)
        except IndexError:  # lines were taken out of the log
            prompt = None
        return item | ({"prompt": self._prompt(prompt)} if prompt else {})

    def _prompt(self, prompt: Prompt) -> Item:
        """As what changed since the last prompt of this kind, or it would grow by the square."""
        keep, pool = prompt.call.keep, self._pool
        tools = "\n\n".join(
            f"{tool.name}: {tool.description}\n{json.dumps(tool.parameters, ensure_ascii=False)}"
            for tool in prompt.call.tools or ()
        )
        added = [pool.add(self._message(message)) for message in prompt.messages[keep:]]
        changed = {} if prompt.call.tools is None else {"tools": pool.text(tools)}
        return {"keep": keep, "add": added, **changed}

    def _message(self, message: Message) -> list[object]:
        calls = (f"→ {call.name} {call.arguments}" for call in message.tool_calls)
        return [message.role, self._pool.text("\n".join(filter(None, [message.content, *calls])))]

    def _tool_call(self, result: ToolResult) -> Item:
        asked = next((call for call in self._unanswered if call.id == result.call_id), None)
        if asked:
            self._unanswered.remove(asked)
        arguments = asked.arguments if asked else ""
        if result.args is not None:
            arguments = "\n".join(f"{key}: {_plain(value)}" for key, value in result.args.items())
        facts = [f"call {result.position}"]
        if result.fault:
            facts.append(f"injected {result.fault}" + ", after it took effect" * result.took_effect)
        more = {"status": result.status, "facts": " · ".join(facts)}
        return self._item("tool", result.tool, result.text, args=self._pool.text(arguments), **more)

    def _never_run(self) -> Iterator[Item]:
        for call in self._unanswered:
            arguments = self._pool.text(call.arguments)
            yield self._item("tool", call.name, "", args=arguments, facts="asked for; no result")
        self._unanswered = []


def _plain(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _files(folder: Path, bundle: Path) -> Iterator[tuple[str, str]]:
    """What the agent wrote. A link could lead out of a bundle that somebody else made."""
    paths = [path for path in sorted(folder.rglob("*")) if path.is_file()]
    inside = [path for path in paths if path.resolve().is_relative_to(bundle.resolve())]
    for path in inside[:_FILES_SHOWN]:
        with path.open("rb") as file:
            head = file.read(_FILE_BYTES)
        size = path.stat().st_size
        text = decode(head if size == len(head) else head.rpartition(b"\n")[0] or head)
        if "\0" in text:
            text = f"[{count(size, 'byte')} that are not text]"
        elif size > len(head):
            text += f"\n[the start of {count(size, 'byte')}]"
        yield path.relative_to(folder).as_posix(), text
    if more := len(inside[_FILES_SHOWN:]):
        yield f"and {count(more, 'more file')}", ""
