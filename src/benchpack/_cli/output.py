"""All that the commands print. Text is made safe for a terminal on its way out."""

import json
import logging
import shutil
import sys
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from benchpack._base.errors import BenchError
from benchpack._base.progress import Progress, log, no_progress
from benchpack._base.text import one_line, printable


def say(text: str = "") -> None:
    print(printable(text))


def remark(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def emit_json(document: Any) -> None:
    """Plain data, dataclasses, pydantic models and paths, as strict JSON."""
    from pydantic_core import to_jsonable_python

    plain = to_jsonable_python(document, inf_nan_mode="null", fallback=str)
    print(json.dumps(plain, indent=2, allow_nan=False))


def table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Aligned columns; on a terminal too narrow for them, a block for each row."""
    cells = [[printable(one_line(str(cell), 200)) for cell in row] for row in [header, *rows]]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    room = shutil.get_terminal_size().columns
    if sys.stdout.isatty() and sum(widths) + 2 * (len(widths) - 1) > room:
        for row in cells[1:]:
            say(row[0])
            for name, cell in zip(header[1:], row[1:], strict=True):
                line = f"  {name}: {cell}"
                say(textwrap.fill(line, max(room, 20), subsequent_indent="    "))
        return
    for row in cells:
        say("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def failure(error: BenchError, as_json: bool) -> int:
    remark(str(error))
    if as_json:
        emit_json({"error": str(error), "problems": [asdict(each) for each in error.problems]})
    return error.exit_code


class _StderrHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        remark(("warning: " if record.levelno >= logging.WARNING else "") + record.getMessage())


@contextmanager
def logging_to_stderr() -> Iterator[None]:
    handler, level, propagate = _StderrHandler(), log.level, log.propagate
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
        log.propagate = propagate


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """One bar for each label, on a terminal only."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    from rich import progress as rich
    from rich.console import Console

    bars = rich.Progress(
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.TextColumn("{task.fields[amount]}"),
        rich.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=5,
    )
    tasks: dict[str, rich.TaskID] = {}

    def update(label: str, done: int, total: int | None) -> None:
        amount = f"{done:,}" + (f" of {total:,}" if total else "")
        if label not in tasks:
            tasks[label] = bars.add_task(printable(label), total=total, amount=amount)
        bars.update(tasks[label], completed=done, total=total, amount=amount, visible=done != total)

    with bars:
        yield update
