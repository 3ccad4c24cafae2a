"""What a play leaves behind, so that a mutant which changes none of it can be skipped."""

import hashlib
import inspect
import json
import re
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import JsonValue

from benchpack._base.plugins import load_target
from benchpack._base.text import fold
from benchpack._base.values import data_key
from benchpack._packs import Pack
from benchpack._spec.answer import is_submission
from benchpack._spec.case import Case, Step
from benchpack._spec.events import ToolResult
from benchpack._spec.messages import ToolInfo
from benchpack._spec.tool_output import ToolOutput
from benchpack._spec.trial import Trial
from benchpack._tools import DeclaredTool, Tool, Workspace
from benchpack._tools.base import BuiltIn

_WORD = re.compile(r"\d+|[^\W\d_]{4,}")
_STEM = 3  # letters: "sent" only says that "send" was done

Part = tuple[str, str, str]  # a kind of effect, whose it is, and which piece of it


@dataclass(frozen=True)
class Effects:
    """By what each part is: a file, a table's rows or column, the form, the outward calls."""

    parts: Mapping[Part, Hashable]

    def differences(self, other: "Effects") -> set[Part]:
        keys = {*self.parts, *other.parts}
        return {key for key in keys if self.parts.get(key) != other.parts.get(key)}


class EffectReader:
    """Reads a played trial. Most tables are alike from play to play, and are hashed once."""

    def __init__(self) -> None:
        self._tables: dict[bytes, dict[str, Hashable]] = {}

    def read(self, trial: Trial, case: Case, outward: Sequence[str]) -> Effects:
        parts: dict[Part, Hashable] = {}
        for file in trial.files.rglob("*"):
            if file.is_file():
                parts["file", file.relative_to(trial.files).as_posix(), ""] = _digest(file)
        for file in trial.state.glob("*.parquet"):
            if (digest := _digest(file)) not in self._tables:
                self._tables[digest] = self._hash_table(file)
            for column, hashed in self._tables[digest].items():
                parts["table", file.stem, column] = hashed
        done = [call for call in trial.tool_calls if call.took_effect]
        for tool in outward:
            parts["call", tool, ""] = tuple(data_key(c.args) for c in done if c.tool == tool)
        parts["form", "", ""] = data_key(submitted(trial, case))
        return Effects(parts)

    def _hash_table(self, file: Path) -> dict[str, Hashable]:
        """Sums of hashes, since the order of rows is no part of a state.

        Each column also counts alone, and with the first, which is mostly a key. Those still
        show a change when a column of times makes the whole rows differ in every play.
        """
        hashes = "sum(hash(row(*COLUMNS(*)))), sum(hash(COLUMNS(*))), sum(hash(#1, COLUMNS(*)))"
        cursor = self._database.execute(f"SELECT {hashes} FROM read_parquet(?)", [str(file)])
        return {str(number): each for number, each in enumerate(cursor.fetchone())}

    @cached_property
    def _database(self) -> Any:
        import duckdb

        return duckdb.connect(config={"threads": 1})


def _digest(file: Path) -> bytes:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()


def submitted(trial: Trial, case: Case) -> dict[str, JsonValue] | None:
    """The arguments of the `submit` that counts."""
    calls = (call for call in reversed(trial.tool_calls) if call.took_effect)
    return next((call.args for call in calls if is_submission(call, case)), None)


def reaches_outside(tool: Tool, pack: Pack) -> bool:
    """Code that is handed no workspace can only act, if at all, beyond the trial."""
    if not isinstance(tool, DeclaredTool):
        return not isinstance(tool, BuiltIn)
    if tool.python:
        with suppress(Exception):  # what is wrong with it shows when the solution is played
            function = load_target(tool.python, pack.folder)
            return "workspace" not in inspect.signature(function).parameters
    return bool(tool.python)


class StandIn(Tool):
    """Answers as a tool did in the solution, and runs nothing."""

    described: ToolInfo
    calls: Sequence[ToolResult]

    def info(self) -> ToolInfo:
        return self.described

    async def call(self, args: Mapping[str, Any], workspace: Workspace) -> ToolOutput:
        same = [call for call in self.calls if call.args == args] or self.calls
        return ToolOutput(same[0].text, pages=same[0].pages) if same else ToolOutput("OK")


def leaves_no_trace(tool: Tool, pack: Pack) -> bool:
    """Whether its calls show in neither state nor files, whatever they stand for."""
    if isinstance(tool, DeclaredTool) and not tool.python:
        return not tool.sql
    return reaches_outside(tool, pack)


def news_in(result: str, tool: Tool, known: str = "") -> set[str]:
    """The words and numbers of a result that do more than confirm the call."""
    info = tool.info()
    stems = {word[:_STEM] for word in _words(f"{info.name} {info.description}")}
    return {word for word in _words(result) - _words(known) if word[:_STEM] not in stems}


def is_looked_up(call: ToolResult, tool: Tool, task: str, later: Sequence[Step]) -> bool:
    """Whether the solution goes on to use something that this call told it."""
    known = f"{task} {_text_of(call.args)}"
    used = " ".join(step.say or _text_of(step.args) for step in later)
    return bool(news_in(call.text, tool, known) & _words(used))


def _text_of(args: Mapping[str, JsonValue] | None) -> str:
    return json.dumps(list((args or {}).values()), ensure_ascii=False)


def _words(text: str) -> set[str]:
    return set(_WORD.findall(fold(text)))
