"""From the steps so far to the one prompt: a deterministic compression, then the template."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import TYPE_CHECKING

from benchpack._base.files import shipped_root
from benchpack._base.text import clip, count, read_text
from benchpack._runners.intent.intents import Menu
from benchpack._spec.messages import Message, ToolInfo

if TYPE_CHECKING:
    from jinja2 import Template

_LINE_CHARS = 200
_OLD_TEXT_CHARS = 300
_MEMORY_CHARS, _MEMORIES = 1000, 30
_RECENT_STEPS = 3


@dataclass(frozen=True)
class Action:
    """One intent, and what came of it."""

    intent: str
    arguments: str
    output: str
    failed: bool = False
    notes: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Step:
    number: int
    actions: Sequence[Action]


@dataclass(frozen=True)
class Compression:
    old_lines: int = 3
    fold_after: int = 15
    keep_first: int = 5
    keep_last: int = 3


class Prompter:
    """Builds one trial's prompts, each in a time that does not grow with the number of steps."""

    def __init__(
        self,
        system: str,
        task: str,
        tools: Sequence[ToolInfo],
        *,
        template: str | None = None,
        compression: Compression | None = None,
        native_tools: bool = True,
    ) -> None:
        self.menu = Menu(tools)
        self.tools: Sequence[ToolInfo] = self.menu.as_tools if native_tools else ()
        self.steps: list[Step] = []
        self._system, self._task = system, task
        self._template = _compile(template)
        self._compression = compression or Compression()
        self._old: list[Step] = []  # the same steps, cut
        self._memory: dict[str, None] = {}
        self._conversation: list[dict[str, str]] = []
        self._recalled: list[Step] = []

    def add_step(self, actions: Sequence[Action], recall: Sequence[int] = ()) -> None:
        """`recall` numbers the earlier steps that the next prompt shows in full."""
        number, lines = len(self.steps) + 1, self._compression.old_lines
        self.steps.append(Step(number, actions))
        self._old.append(Step(number, [_cut(action, lines) for action in actions]))
        self._recalled = [self.steps[wanted - 1] for wanted in sorted(set(recall))]
        for action in actions:
            if memory := clip(action.notes.get("memory", ""), _MEMORY_CHARS):
                self._memory.pop(memory, None)
                self._memory[memory] = None
        self._memory = dict.fromkeys(list(self._memory)[-_MEMORIES:])

    def add_exchange(self, said: str, reply: str) -> None:
        """What the user says is part of the goal, and is never cut."""
        self._conversation.append({"said": said, "reply": reply})

    def messages(self) -> list[Message]:
        first, left_out, last = self._history()
        prompt = self._template.render(
            goal=self._task,
            conversation=self._conversation,
            first_steps=first,
            left_out=left_out,
            last_steps=last,
            recalled=self._recalled,
            errors=[
                {"step": step.number, "intent": action.intent, "output": action.output}
                for step in self._old[-_RECENT_STEPS:]
                for action in step.actions
                if action.failed
            ],
            memory=list(self._memory),
            intents=self.menu.intents,
            clarification=self.menu.clarification,
            final_response=self.menu.final_response,
            native_tools=bool(self.tools),
            step=len(self.steps) + 1,
        )
        # The system prompt stays a message of its own, so that providers can cache it.
        system = [Message("system", self._system)] if self._system else []
        return [*system, Message("user", prompt)]

    def _history(self) -> tuple[list[Step], int, list[Step]]:
        rule, total = self._compression, len(self.steps)
        left_out = total - rule.keep_first - rule.keep_last
        if total <= rule.fold_after or left_out <= 0:
            return [], 0, self._old[:-1] + self.steps[-1:]
        last = self._old[total - rule.keep_last : -1] + self.steps[-1:]
        return self._old[: rule.keep_first], left_out, last


def _cut(action: Action, most_lines: int) -> Action:
    lines = action.output.removesuffix("\n").split("\n")
    shown = [clip(line, _LINE_CHARS) for line in lines[:most_lines]]
    if len(lines) > most_lines:
        shown.append(f"[{count(len(lines) - most_lines, 'more line')}]")
    return replace(
        action,
        intent=clip(action.intent, _LINE_CHARS),
        arguments=clip(action.arguments, _OLD_TEXT_CHARS),
        output="\n".join(shown),
        notes={key: clip(text, _OLD_TEXT_CHARS) for key, text in action.notes.items()},
    )


def _fenced(text: str) -> str:
    """In a fence longer than any within, so that a text cannot pose as a part of the prompt."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", text))])
    return "\n".join([fence, text.removesuffix("\n"), fence])


@cache
def _compile(source: str | None) -> "Template":
    from jinja2 import StrictUndefined
    from jinja2.sandbox import ImmutableSandboxedEnvironment

    environment = ImmutableSandboxedEnvironment(
        undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["fenced"] = _fenced
    environment.filters["json"] = lambda value: json.dumps(value, ensure_ascii=False)
    if source is None:
        source = read_text(shipped_root() / "runners" / "intent.jinja")
    return environment.from_string(source)
