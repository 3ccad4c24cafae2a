"""Whether the declared files exist, parse, and have the declared shape."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import Field, JsonValue

from benchpack._base.errors import did_you_mean
from benchpack._base.json_schema import validator_of
from benchpack._base.text import fold_name, one_line, well_formed
from benchpack._scorers.base import Scorer, Scoring
from benchpack._scorers.files import reading
from benchpack._scorers.files.reading import Sheet, Unreadable
from benchpack._spec.base import Flaw, Texts
from benchpack._spec.case import Deliverable
from benchpack._spec.results import FieldScore, Score
from benchpack._spec.scope import Scope
from benchpack._spec.trial import Trial
from benchpack._workspace.sql import SqlPool


class Deliverables(Scorer):
    """Each of the case's deliverables counts equally."""

    files: Texts = Field((), description="The deliverables to check; all of them by default.")

    def check(self, scope: Scope) -> Iterator[Flaw]:
        if scope.case is None:
            return
        paths = [each.path for each in scope.case.deliverables]
        if not paths:
            yield Flaw((), "the case declares no deliverables", 'List them under "deliverables".')
        for index, path in enumerate(self.files):
            if paths and path not in paths:
                fix = did_you_mean(path, paths, "The case declares")
                yield Flaw(("files", index), f'"{path}" is not a deliverable', fix)

    async def score(self, trial: Trial, scoring: Scoring) -> Score:
        files = [reading.declared(scoring.case, path) for path in self.files]
        fields, faults = [], []
        for file in files or scoring.case.deliverables:
            try:
                _check_shape(file, await _parse(file, trial.files, scoring.sql))
                fault = ""
            except Unreadable as error:
                faults.append(fault := str(error))
            wanted = file.kind + (f" with {', '.join(file.columns)}" if file.columns else "")
            fields.append(
                FieldScore(name=file.path, value=not fault, expected=wanted, actual=fault or wanted)
            )
        if not fields:
            return Score(value=None, verdict="skipped", evidence="the case has no deliverables")
        return Score(
            value=1 - len(faults) / len(fields),
            verdict="fail" if faults else "pass",
            evidence="; ".join(faults) or f"delivered {', '.join(each.name for each in fields)}",
            fields=fields,
        )


async def undelivered(
    deliverables: Sequence[Deliverable], files_folder: Path, pool: SqlPool
) -> list[str]:
    """Why some of the deliverables do not exist or do not parse."""
    reasons = []
    for file in deliverables:
        try:
            await _parse(file, files_folder, pool)
        except Unreadable as error:
            reasons.append(str(error))
    return reasons


async def _parse(file: Deliverable, folder: Path, pool: SqlPool) -> Sheet | JsonValue:
    if file.kind in ("csv", "parquet"):
        return await reading.read_sheet(folder, file, file.columns, pool)
    text = reading.text_of(folder, file.path)
    if file.kind == "json":
        return reading.parse_json(text, file.path)
    return reading.parse_json_lines(text, file.path) if file.kind == "jsonl" else text


def _check_shape(file: Deliverable, content: Sheet | JsonValue) -> None:
    if file.columns:
        if isinstance(content, Sheet):
            sheet = content
        elif file.kind == "text":
            sheet = reading.parse_sheet(str(content), file, file.columns)
        else:
            sheet = reading.sheet_of_records(content, file.path)
        present = set(map(fold_name, sheet.columns))
        missing = [name for name in file.columns if fold_name(name) not in present]
        if missing and content != []:  # a list of no records cannot show its columns
            has = one_line(", ".join(sheet.columns), 200)
            raise Unreadable(f"{file.path} lacks {', '.join(missing)} (it has {has})")
    if file.json_schema is not None and not isinstance(content, Sheet):
        lines = content if file.kind == "jsonl" and isinstance(content, list) else [content]
        _check_schema(file.path, file.json_schema, lines)


def _check_schema(path: str, schema: dict[str, JsonValue], values: list[JsonValue]) -> None:
    from jsonschema import exceptions

    validator = validator_of(schema)
    for value in values:
        if error := exceptions.best_match(validator.iter_errors(value)):
            cause = one_line(well_formed(error.message), 200)
            raise Unreadable(f"{path} does not fit its schema at {error.json_path}: {cause}")
