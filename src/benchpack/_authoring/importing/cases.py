"""From rows to cases, each tried against its own scorers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchpack._authoring.importing.choices import Choices
from benchpack._authoring.importing.columns import Columns, fill, holds_assertions, placeholders
from benchpack._authoring.importing.expectations import (
    Checks,
    checks_for,
    choice_checks,
    number_style,
    promptfoo_checks,
    promptfoo_threshold,
)
from benchpack._authoring.importing.notes import Notes
from benchpack._authoring.importing.records import Record, Records, text_of
from benchpack._base.progress import Progress
from benchpack._base.text import one_line
from benchpack._scorers import SCORERS, Scorer, Scoring
from benchpack._spec.case import Case
from benchpack._spec.events import End
from benchpack._spec.trial import Trial
from benchpack._workspace.sql import SqlPool

_LONGEST_ID = 180
_NO_REFERENCE = {"use": "judge", "rubric": "The answer does what the task asks, and is correct."}
_ECHO = "The imported task itself passes the scorers, as it holds the expected answer."
_IDLE = "A blank answer reaches the imported threshold."


@dataclass
class Converted:
    cases: list[dict[str, Any]] = field(default_factory=list)
    without_task: list[dict[str, Any]] = field(default_factory=list)


async def convert(source: Records, columns: Columns, notes: Notes, progress: Progress) -> Converted:
    converted, converter = Converted(), _Converter(source, columns, notes)
    ids = _ids(source.records, columns.id)
    for number, (record, case_id) in enumerate(zip(source.records, ids, strict=True), 1):
        if task := converter.task(record):
            converted.cases.append(await converter.case(record, case_id, task))
        else:
            converted.without_task.append(record.values)
            notes.add("no-task", record.place)
        progress("rows", number, len(ids))
    return converted


def _ids(records: Sequence[Record], column: str | None) -> list[str]:
    """A row keeps its own id where it can, and no made-up id takes that of a later row."""
    own = [text_of(record.values.get(column or ""))[:_LONGEST_ID].strip() for record in records]
    reserved = {each.casefold() for each in own}
    copies: dict[str, int] = {}
    ids = []
    for number, given in enumerate(own, 1):
        base = chosen = given or f"case-{number}"
        while (key := chosen.casefold()) in copies or (chosen != given and key in reserved):
            copies[base.casefold()] = copies.get(base.casefold(), 1) + 1
            chosen = f"{base}-{copies[base.casefold()]}"
        copies[key] = 1
        ids.append(chosen)
    return ids


class _Converter:
    def __init__(self, source: Records, columns: Columns, notes: Notes) -> None:
        self._names = source.columns
        self._columns = columns
        self._notes = notes
        self._promptfoo = any(map(holds_assertions, columns.expect))
        expected = [each.values.get(name) for each in source.records for name in columns.expect]
        self._choices = Choices(expected)
        self._style = number_style(expected, source.delimiter)
        self._pool = SqlPool()  # never started: these scorers read only the answer

    def task(self, record: Record) -> str:
        template, values = self._columns.task, dict.fromkeys(self._names) | record.values
        if template in values:
            task = text_of(values[template])
        elif any(fill(f"{{{{{name}}}}}", values) for name in placeholders(template)):
            task = fill(template, values).strip()
        else:
            return ""
        parts = [text_of(values.get("__prefix")), task, text_of(values.get("__suffix"))]
        return " ".join(filter(None, parts)) if task else ""

    async def case(self, record: Record, case_id: str, task: str) -> dict[str, Any]:
        checks = self._checks(record, case_id, task)
        if checks.request:
            task += f"\n\n{checks.request}"
            self._notes.add("form-requested", case_id)
        case: dict[str, Any] = {"id": case_id, "task": task}
        if group := text_of(record.values.get(self._columns.group or "")):
            case["group"] = group
        case["scorers"] = checks.scorers or [dict(_NO_REFERENCE)]
        if self._promptfoo and (mark := promptfoo_threshold(record.values)):
            case["pass_at"] = mark
        if self._promptfoo and "file://" in task:
            self._notes.add("file-reference", case_id)
        case |= await self._proofs(Case.model_validate(case), checks)
        if metadata := self._metadata(record, case_id, checks):
            case["metadata"] = metadata
        return case

    def _checks(self, record: Record, case_id: str, task: str) -> Checks:
        cells = [record.values.get(name) for name in self._columns.expect]
        if self._promptfoo:
            checks = promptfoo_checks(cells, record.values)
        elif cells and (chosen := self._choices.read(cells[0], task)):
            checks = choice_checks(chosen)
        else:
            checks = checks_for(cells[0] if cells else None, self._style)
        lost = (f'{case_id} "{one_line(each, 80)}"' for each in checks.not_carried)
        self._notes.add("not-carried", *lost)
        if checks.ambiguous:
            self._notes.add("ambiguous-number", f"{case_id} ({checks.ambiguous})")
        if any("any" in scorer for scorer in checks.scorers):
            self._notes.add("alternatives", case_id)
        if not checks.scorers:
            self._notes.add("no-expectation", case_id)
        return checks

    async def _proofs(self, case: Case, checks: Checks) -> dict[str, Any]:
        """The solution and the waivers, as the case's real scorers decide."""
        built = [_build(entry.use, entry.options) for entry in case.scorers]
        scorers = [scorer for scorer in built if not scorer.needs_judge()]
        if not scorers:
            self._notes.add("judge-only", case.id)
        keys: dict[str, Any] = {}
        for answer in checks.answers:
            if await self._passes(answer, case, scorers):
                keys["solution"] = [{"say": answer}]
                break
        else:
            self._notes.add("no-solution", case.id)
        if len(scorers) < len(built):  # a judge may still fail these agents
            return keys
        if await self._passes(case.task, case, scorers):
            keys["waive"] = {"echo": _ECHO}
            self._notes.add("waived", case.id)
        if await self._passes("", case, scorers):  # there is nothing to read, and so to paste
            keys["waive"] = keys.get("waive", {}) | {"idle": _IDLE, "paste": _IDLE}
            self._notes.add("waived-idle", case.id)
        return keys

    async def _passes(self, answer: str, case: Case, scorers: Sequence[Scorer]) -> bool:
        trial = Trial([End(stop_reason="answer", answer=answer, seconds=0)], Path())
        scoring = Scoring(case, Path(), self._pool)
        try:
            values = [(await scorer.score(trial, scoring)).value or 0 for scorer in scorers]
        except TimeoutError:  # a pattern that backtracks; `bench validate` names it
            return False
        return not values or sum(values) / len(values) >= case.pass_at

    def _metadata(self, record: Record, case_id: str, checks: Checks) -> dict[str, Any]:
        metadata: dict[str, Any] = {}
        for column in self._columns.metadata:
            if (value := record.values.get(column)) not in (None, ""):
                key = column.removeprefix("__metadata:")
                metadata[column if key in record.values else key] = value
        if (column := self._columns.id or "") and text_of(record.values.get(column)) != case_id:
            self._notes.add("mended-id", f"{case_id} ({record.place})")
            if own := text_of(record.values.get(column)):
                metadata[column] = own
        if checks.not_carried:
            metadata["assertions_not_carried"] = checks.not_carried
        return metadata


def _build(use: str, options: dict[str, Any]) -> Scorer:
    kind = SCORERS.find(use)
    assert kind
    return kind.model_validate(options)
