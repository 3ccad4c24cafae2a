"""bench report."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from benchpack._base.errors import ExitCode
from benchpack._base.text import count
from benchpack._cli import options as shared
from benchpack._cli import output


def report(
    bundles: Annotated[
        list[str],
        Argument(
            metavar="BUNDLE",
            help='A run\'s folder, "latest" or BUNDLE:ARM. Of two arms, the first is the base.',
        ),
    ],
    out: Annotated[
        Path,
        Option("--out", "-o", metavar="FILE", help="Ends in .html, .md, .xml (JUnit) or .csv."),
    ] = Path("report.html"),
    max_traces: Annotated[
        int | None,
        Option(
            metavar="N",
            min=0,
            help="How many traces the page holds, failures first.  [default: 2,000 or 8 MB]",
        ),
    ] = None,
    as_json: shared.AsJson = False,
) -> int:
    """Write a report to send round: HTML, Markdown, JUnit XML or CSV."""
    from benchpack._report.verdict import NOT_COMPARABLE
    from benchpack._report.writing import write_report

    with output.progress_bars() as progress:
        written = write_report(bundles, out, max_traces, progress)
    if as_json:
        output.emit_json(written)
    else:
        for test in written.tests:
            output.say(f"{test.pack}: {test.verdict}")
        output.say(f"Wrote {written.out}")
    if written.tests[1:]:
        differences = [f"  {each}" for test in written.tests for each in test.differences]
        output.remark("\n".join([f"{NOT_COMPARABLE}:", *differences]))
    if written.undecided:
        trials = count(written.trials, "trial")
        output.remark(f"Partial: no verdict for {written.undecided:,} of {trials}.")
    if written.traces_left_out:
        output.remark(f"Left out {count(written.traces_left_out, 'trace')}; see --max-traces.")
    return ExitCode.DONE
