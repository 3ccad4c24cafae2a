"""From a file of cases to a pack's folder: the steps of an import, and the files that it writes."""

import io
import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.representer import SafeRepresenter

from benchpack._authoring.importing.cases import Converted, convert
from benchpack._authoring.importing.columns import Columns, choose_columns, known_names
from benchpack._authoring.importing.notes import Note, Notes
from benchpack._authoring.importing.records import read_records
from benchpack._authoring.scaffold import check_name, check_unused, name_from, write_folder
from benchpack._base.errors import bad_input
from benchpack._base.files import shipped_root
from benchpack._base.progress import Progress, no_progress
from benchpack._base.text import well_formed
from benchpack._base.threads import wait_for
from benchpack._spec.pack import PACK_FILE

_SCHEMA_FILE = ".pack.schema.json"
_LARGEST_YAML = 100_000  # bytes of cases; YAML is nicer to edit, and JSONL far quicker to load
_PLAIN = re.compile(r"(?!(true|false|null|yes|no|on|off|y|n)\Z)[a-z][ -~]*", re.IGNORECASE)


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
    folder, notes = out or Path(name), Notes()
    task = task and well_formed(task)
    check_unused(folder, "Choose a new folder with --out DIR.")
    source = read_records(file, sheet, known_names(task, expect), notes)
    columns = choose_columns(source.columns, task, expect, str(file), notes)
    converted = wait_for(convert(source, columns, notes, progress))
    if not converted.cases:
        cause = f'no row has a task in "{columns.task}"'
        raise bad_input(file, cause, "Name the task's column with --task COLUMN.")
    cases_file, files = _pack_files(name, well_formed(file.name), converted)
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


class _Representer(SafeRepresenter):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_str(self, data: str) -> Any:
        """Quoted wherever some reader might take it for anything but text."""
        quote = "'" if data.isprintable() else '"'
        style = None if _PLAIN.fullmatch(data) else quote
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)


_Representer.add_representer(str, _Representer.represent_str)


def _pack_files(name: str, origin: str, converted: Converted) -> tuple[str, dict[str, bytes]]:
    """The name of the file of cases, and every file's content."""
    cases_file, cases = "cases.jsonl", _json_lines(converted.cases)
    if len(cases) <= _LARGEST_YAML:
        cases_file = "cases.yaml"
        cases = "\n".join(_yaml([json.loads(line)]) for line in cases.split("\n")[:-1])
    head = {"spec": 1, "name": name, "version": "0.1.0", "description": f"Imported from {origin}."}
    texts = {
        PACK_FILE: f"# yaml-language-server: $schema={_SCHEMA_FILE}\n{_yaml(head)}"
        "# license: MIT # state the terms of the imported cases before you publish\n"
        "# system: End your answer with the result. # a system prompt for every case\n"
        f"cases: {cases_file}\n",
        cases_file: cases,
    }
    if converted.without_task:
        texts["rows-without-task.jsonl"] = _json_lines(converted.without_task)
    files = {path: well_formed(text).encode() for path, text in texts.items()}
    files[_SCHEMA_FILE] = (shipped_root() / "spec" / "pack.schema.json").read_bytes()
    return cases_file, files


def _json_lines(items: Iterable[Any]) -> str:
    return "".join(json.dumps(item, ensure_ascii=False) + "\n" for item in items)


def _yaml(data: Any) -> str:
    writer, text = YAML(typ="safe", pure=True), io.StringIO()
    writer.Representer = _Representer
    writer.default_flow_style = False
    writer.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    writer.width = 10 * _LARGEST_YAML
    writer.dump(data, text)
    return text.getvalue()
