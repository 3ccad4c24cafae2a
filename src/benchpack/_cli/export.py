"""bench export."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from benchpack._base.errors import ExitCode
from benchpack._base.text import count
from benchpack._cli import options as shared
from benchpack._cli import output


def export(
    bundle: shared.BundleReference,
    format: Annotated[Literal["atif"], Option(help="ATIF is Harbor's trajectory format.")] = "atif",
    out: Annotated[
        Path | None,
        Option("--out", "-o", metavar="DIR", help="A new folder.  [default: ./RUN_ID-atif]"),
    ] = None,
    as_json: shared.AsJson = False,
) -> int:
    """Write each trial as a file that other tools read."""
    from benchpack._report.atif import export_atif

    with output.progress_bars() as progress:
        done = export_atif(bundle, out, progress)
    if as_json:
        output.emit_json({"format": format, **asdict(done)})
    else:
        output.say(f"Wrote {done.written:,} of {count(done.planned, 'trial')} into {done.out}")
    if missing := done.planned - done.written:
        output.remark(f"Partial: there is no log of {count(missing, 'trial')}.")
    if done.partial:
        output.remark(f"Partial: {count(done.partial, 'trial')} unfinished or damaged.")
    return ExitCode.INCOMPLETE if missing or done.partial else ExitCode.DONE
