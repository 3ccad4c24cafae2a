"""bench new and import."""

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, prompt

from benchpack._base.errors import ExitCode
from benchpack._base.text import clip, count, one_line
from benchpack._cli import options as shared
from benchpack._cli import output

if TYPE_CHECKING:
    from benchpack._authoring.importing import Imported


def new(
    name: Annotated[str, Argument(metavar="NAME", help="The pack's name, and its new folder.")],
    template: Annotated[
        Literal["qa", "data", "tools"],
        Option(help="qa: a corpus. data: tables and SQL. tools: state, faults and permissions."),
    ] = "qa",
    no_input: Annotated[bool, Option("--no-input", help="Ask nothing; take the defaults.")] = False,
    as_json: shared.AsJson = False,
) -> int:
    """Start a pack from a template that validates and runs as it is."""
    from benchpack._authoring import scaffold

    scaffold.check_new(name)
    answers = {}
    if sys.stdin and sys.stdin.isatty() and not (no_input or as_json):
        for key, default in scaffold.questions(template).items():
            answers[key] = prompt(key.capitalize(), default, err=True)
    files = scaffold.scaffold(name, template, answers)
    commands = _next_commands(Path(name))
    if as_json:
        made = {"name": name, "folder": Path(name), "template": template, "files": files}
        output.emit_json(made | {"next": commands})
    else:
        output.say(f"Created ./{name} from the {template} template. Its cases are in pack.yaml.")
        _show_next(commands)
    return ExitCode.DONE


def import_cases(
    file: Annotated[
        Path, Argument(metavar="FILE", help="Cases as CSV, TSV, JSON, JSONL, YAML or xlsx.")
    ],
    name: Annotated[
        str | None,
        Option("--name", metavar="NAME", help="The pack's name.  [default: the file's]"),
    ] = None,
    task: Annotated[
        str | None,
        Option(metavar="COLUMN", help='The task\'s column, or a template: "Translate {{text}}".'),
    ] = None,
    expect: Annotated[
        str | None, Option(metavar="COLUMN", help='The expected answer\'s column; "" for none.')
    ] = None,
    sheet: Annotated[str | None, Option(metavar="NAME", help="Which sheet of a workbook.")] = None,
    out: Annotated[
        Path | None,
        Option("--out", "-o", metavar="DIR", help="The pack's new folder.  [default: ./NAME]"),
    ] = None,
    as_json: shared.AsJson = False,
) -> int:
    """Make a pack from a file of questions and expected answers."""
    from benchpack._authoring.importing import import_file

    with output.progress_bars() as progress:
        done = import_file(
            file, name=name, task=task, expect=expect, sheet=sheet, out=out, progress=progress
        )
    for note in done.notes:
        about = f": {clip(', '.join(note.about), 400)}" if note.about else ""
        output.remark(f"warning: {note.text}{about}\n  {note.fix}")
    commands = _next_commands(done.folder, " --judge-model NAME" * bool(done.judge_only))
    if as_json:
        output.emit_json(vars(done) | {"next": commands})
    else:
        _show_import(done)
        _show_next(commands)
    return ExitCode.DONE


def _show_import(done: "Imported") -> None:
    made = f"{count(done.rows, 'row')} as {count(done.cases, 'case')}"
    output.say(f"Imported {made} into {done.folder / done.cases_file}")
    columns = done.columns
    lines = {
        "task": columns.task.replace("\n", "\\n"),
        "expect": ", ".join(columns.expect) or "none",
        "id": columns.id or "numbered",
        "group": columns.group,
        "metadata": ", ".join(columns.metadata),
        "scorers": ", ".join(f"{kind} {times:,}" for kind, times in done.scorers.items()),
    }
    for label, text in lines.items():
        guessed = f"  (a guess; change it with --{label})" * (label in columns.guessed)
        if text:
            output.say(f"  {label + ':':9} {one_line(text, 200)}{guessed}")


def _next_commands(folder: Path, run_options: str = "") -> list[str]:
    path = shlex.quote(str(folder) if folder.is_absolute() else f"./{folder.as_posix()}")
    return [f"bench validate {path}", f"bench run {path}{run_options}"]


def _show_next(commands: list[str]) -> None:
    output.say("Next:")
    for command in commands:
        output.say(f"  {command}")
