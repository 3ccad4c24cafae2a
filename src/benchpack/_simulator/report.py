"""A study as a Markdown, CSV or HTML file."""

from collections.abc import Callable
from dataclasses import astuple, fields
from pathlib import Path

from benchpack._base.csv_output import csv_text
from benchpack._base.errors import bad_input
from benchpack._base.files import write_atomic
from benchpack._base.markdown import prose, table
from benchpack._simulator.html_report import html_report
from benchpack._simulator.matrix import Row
from benchpack._simulator.sections import sections
from benchpack._simulator.study import Study


def report_writer(path: Path) -> Callable[[Study], None]:
    """Refuses a path that it could not write, before any work is done."""
    render = {".md": _markdown, ".csv": _csv, ".html": html_report}.get(path.suffix.lower())
    if render is None or path.is_dir():
        raise bad_input(path, "is not a report's name", "End it with .md, .csv or .html.")
    return lambda study: write_atomic(path, render(study))


def _markdown(study: Study) -> str:
    lines = [f"# Simulated: {prose(study.subject)}", ""]
    for section in sections(study):
        lines += [f"## {prose(section.title)}", "", *table(section.header, section.rows)]
    lines += ["## Assumptions", "", *(f"- {prose(note)}" for note in study.assumptions)]
    return "\n".join(lines) + "\n"


def _csv(study: Study) -> str:
    header = [*(field.name for field in fields(Row)), "simulated"]
    return csv_text(header, ([*astuple(row), True] for row in study.rows))
