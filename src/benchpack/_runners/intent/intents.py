"""The intents on offer, and reading them from a reply: native tool calls, or JSON in text."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from benchpack._base.text import well_formed
from benchpack._gateway import parse_arguments
from benchpack._spec.messages import Message, ToolCall, ToolInfo

NOTES = {
    "reasoning": "Why you do this.",
    "previous_step_analysis": "What the last step showed.",
    "memory": "A fact to keep.",
    "next_task": "What comes next.",
}
_REQUIRED_NOTES = ("reasoning", "previous_step_analysis")
_NAME_KEYS = ("intent", "tool", "tool_name", "call", "action", "name", "type")
_ARGUMENT_KEYS = ("args", "arguments", "tool_args", "parameters", "params", "input")
_OPENING = re.compile(r'\[\s*\{|\{\s*"')
_INTENT_LIKE = re.compile(r'"(reasoning|previous_step_analysis)"\s*:')
_MOST_OPENINGS = 50


@dataclass(frozen=True)
class Intent:
    call: ToolCall  # as the tool is to get it: without the notes
    notes: Mapping[str, str] = field(default_factory=dict)


class UnreadableIntents(Exception):
    """The reply set out to list intents, and is not valid JSON."""


class Menu:
    """The pack's tools and the runner's two own intents, each with the notes as parameters."""

    def __init__(self, tools: Sequence[ToolInfo]) -> None:
        self._own_keys = {tool.name: set(tool.parameters.get("properties", ())) for tool in tools}
        self.clarification = self._unused("clarification")
        self.final_response = self._unused("final_response")
        clarify = "Show an earlier step in full. Nothing is run again."
        respond = "Say this to the user and end your turn."
        self.intents = [
            *tools,
            ToolInfo(self.clarification, clarify, _one_parameter("step", "integer")),
            ToolInfo(self.final_response, respond, _one_parameter("response", "string")),
        ]
        self.as_tools = [_with_notes(intent) for intent in self.intents]

    def read(self, reply: Message, step: int) -> list[Intent]:
        """The reply's intents. Text that lists none is a final response."""
        calls = reply.tool_calls or self._calls_in(reply.content, step)
        if not calls:
            arguments = json.dumps({"response": reply.content}, ensure_ascii=False)
            calls = [ToolCall(f"intent_{step}_1", self.final_response, arguments)]
        return [self._without_notes(call) for call in calls]

    def _unused(self, name: str) -> str:
        while name in self._own_keys:
            name += "_"
        return name

    def _without_notes(self, call: ToolCall) -> Intent:
        args = parse_arguments(call.arguments)[0] or {}
        # A tool's own parameter stays the tool's, even if it is called "memory".
        keys = [key for key in NOTES if key in args and key not in self._keys_of(call.name)]
        if not keys:
            return Intent(call)
        notes = {key: as_text(value) for key in keys if (value := args.pop(key))}
        return Intent(replace(call, arguments=json.dumps(args, ensure_ascii=False)), notes)

    def _keys_of(self, tool: str) -> set[str]:
        return self._own_keys.get(tool, set())

    def _calls_in(self, text: str, step: int) -> list[ToolCall]:
        decoder, read_to = json.JSONDecoder(strict=False), 0
        for opening in islice(_OPENING.finditer(text), _MOST_OPENINGS):
            if opening.start() < read_to:
                continue
            try:
                found, read_to = decoder.raw_decode(text, opening.start())
            except (ValueError, RecursionError) as error:
                if _INTENT_LIKE.search(text, opening.start()):
                    raise UnreadableIntents(str(error)) from None
                continue
            items = found.get("intents", [found]) if isinstance(found, dict) else found
            if isinstance(items, list) and items and all(map(self._is_intent, items)):
                return [self._call(item, f"intent_{step}_{n}") for n, item in enumerate(items, 1)]
        return []

    def _is_intent(self, item: Any) -> bool:
        """An answer may be JSON too, so a name alone is not enough unless it is on the menu."""
        key = _name_key(item) if isinstance(item, dict) else None
        if key is None:
            return False
        known = any(item[key] == intent.name for intent in self.intents)
        with_arguments = "args" in item or "arguments" in item
        if known:
            return key in ("intent", "tool") or with_arguments or "reasoning" in item
        return "previous_step_analysis" in item or (with_arguments and key in ("intent", "tool"))

    def _call(self, item: dict[str, Any], call_id: str) -> ToolCall:
        name = well_formed(item.pop(_name_key(item) or ""))
        own = self._keys_of(name)
        key = next((k for k in _ARGUMENT_KEYS if k in item and (k == "args" or k not in own)), None)
        args = item if key is None else item[key] or {}
        if isinstance(args, str) and (parsed := parse_arguments(args)[0]) is not None:
            args = parsed
        if isinstance(args, dict):
            args = {note: item[note] for note in NOTES if note in item and note not in own} | args
        return ToolCall(call_id, name, as_text(args))


def as_text(value: Any) -> str:
    return well_formed(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))


def _name_key(item: Mapping[str, Any]) -> str | None:
    return next((key for key in _NAME_KEYS if isinstance(item.get(key), str)), None)


def _one_parameter(name: str, kind: str) -> dict[str, Any]:
    return {"type": "object", "properties": {name: {"type": kind}}, "required": [name]}


def _with_notes(tool: ToolInfo) -> ToolInfo:
    own = tool.parameters.get("properties", {})
    notes = {key: {"type": "string", "description": NOTES[key]} for key in NOTES if key not in own}
    required = [*tool.parameters.get("required", ()), *(k for k in _REQUIRED_NOTES if k in notes)]
    added = {"type": "object", "properties": own | notes, "required": required}
    return replace(tool, parameters=tool.parameters | added)
