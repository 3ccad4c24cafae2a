"""From a file of cases to a pack's folder."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from benchpack._authoring.importing.cases import convert
from benchpack._authoring.importing.columns import Columns, choose_columns, known_names
from benchpack._authoring.importing.notes import Note, Notes
from benchpack._authoring.importing.records import read_source
from benchpack._authoring.importing.writing import pack_files
from benchpack._authoring.scaffold import check_name, check_unused, name_from, write_folder
from benchpack._base.errors import bad_input
from benchpack._base.progress import Progress, no_progress
from benchpack._base.text import well_formed
from benchpack._base.threads import wait_for


@dataclass(frozen=True)
class Imported:
    name: str
    folder: Path
    cases_file: str
    rows: int
    cases: int
    columns: Columns
    scorers: dict[str, int]  # how many of each kind
    judge_only: int
    notes: list[Note]


def import_file(
    file: Path,
    *,
    name: str | None = None,
    task: str | None = None,
    expect: str | None = None,
    sheet: str | None = None,
    out: Path | None = None,
    progress: Progress = no_progress,
) -> Imported:
    name = name_from(file.stem) if name is None else name
    check_name(name, "--name")
    folder, notes, task = out or Path(name), Notes(), task and well_formed(task)
    check_unused(folder, "Choose a new folder with --out DIR.")
    source = read_source(file, sheet, known_names(task, expect), notes)
    columns = choose_columns(source.columns, task, expect, str(file), notes)
    converted = wait_for(convert(source, columns, notes, progress))
    if not converted.cases:
        cause = f'no row has a task in "{columns.task}"'
        raise bad_input(file, cause, "Name the task's column with --task COLUMN.")
    cases_file, files = pack_files(name, well_formed(file.name), converted)
    write_folder(folder, files)
    kinds = Counter(scorer["use"] for case in converted.cases for scorer in case["scorers"])
    return Imported(
        name=name,
        folder=folder,
        cases_file=cases_file,
        rows=len(source.records),
        cases=len(converted.cases),
        columns=columns,
        scorers=dict(kinds.most_common()),
        judge_only=len(notes.about("judge-only")),
        notes=notes.all(),
    )
