"""The sections of the page, in order."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchpack._base.progress import Progress
from benchpack._base.text import count
from benchpack._report import columns
from benchpack._report.boards import Board
from benchpack._report.breakdowns import findings_of
from benchpack._report.charts import Content, Html, bullets, page, section, tag
from benchpack._report.html import charts, embedded, tables
from benchpack._report.trials import Trials, read_trials
from benchpack._report.verdict import NOT_COMPARABLE, Verdict

_ASSETS = ("report.css", "viewer.css", "dom.js", "trials.js", "trace.js", "viewer.js", "grid.js")


class Part(NamedTuple):
    name: str  # in the navigation
    title: str
    lead: str
    content: Content


def html(
    boards: Sequence[Board], verdicts: Sequence[Verdict], max_traces: int | None, progress: Progress
) -> tuple[str, int]:
    """The page, and how many traces it leaves out."""
    trials = [read_trials(board) for board in boards]
    every = {entry: rows for each in trials for entry, rows in each.items()}
    traces = embedded.traces(boards, every, max_traces, progress)
    several = len(boards) > 1
    body: list[Content] = [_apart(boards, verdicts)] if several else []
    links = {}
    for number, (board, verdict) in enumerate(zip(boards, verdicts, strict=True)):
        suffix = f"-{number + 1}" * several
        links[f"verdict{suffix}"] = f"{number + 1}. {board.title}" if several else "Verdict"
        body.append(_verdict(board, verdict, f"verdict{suffix}", several))
        for part in _parts(board, verdict, trials[number], _grid(number, traces)):
            anchor = part.name.lower() + suffix
            links |= {} if several else {anchor: part.name}
            body.append(section(part.title, part.content, id=anchor, lead=part.lead))
    body.append(section("Runs", tables.runs(boards), id="runs"))
    text = page(
        f"Benchmark report: {len(boards)} different tests" if several else boards[0].title,
        body,
        embedded.index(boards, every),
        traces.element,
        subtitle=None if several else f"Benchmark report: {boards[0].size}",
        navigation=[tag("a", name, href=f"#{anchor}") for anchor, name in links.items()],
        assets=[Path(__file__).with_name(name) for name in _ASSETS],
    )
    return text, traces.left_out


def _apart(boards: Sequence[Board], verdicts: Sequence[Verdict]) -> Html:
    tests = [
        tag(
            "li",
            tag("a", board.title, href=f"#verdict-{number}"),
            f": {verdict.headline}.",
            bullets(board.differences, "muted"),
        )
        for number, (board, verdict) in enumerate(zip(boards, verdicts, strict=True), 1)
    ]
    heading = tag("h2", NOT_COMPARABLE)
    return tag("section", heading, tag("ol", tests), id="verdict", class_="verdict warn")


def _verdict(board: Board, verdict: Verdict, anchor: str, titled: bool) -> Html:
    return tag(
        "section",
        tag("p", f"{board.title}: {board.size}", class_="kicker") if titled else None,
        tag("h2", verdict.headline),
        (tag("p", remark) for remark in verdict.remarks),
        bullets(board.caveats(), "caveats"),
        id=anchor,
        class_=f"verdict {verdict.tone}",
    )


def _parts(board: Board, verdict: Verdict, trials: Trials, grid: Content) -> Iterator[Part]:
    lead = "The case is the unit of each interval, not the repeat. A rank alone proves no lead."
    yield Part("Leaderboard", "Leaderboard", lead, tables.leaderboard(board, verdict))
    if changes := list(_changes(board, verdict)):
        yield Part("Changes", "What changed", "", changes)
    plots = [list(charts.cost_against_pass_rate(board)), list(charts.prompt_growth(board, trials))]
    if any(plots):
        side_by_side = tag("div", (tag("div", each) for each in plots if each), class_="figures")
        yield Part("Cost", "Cost and context", "", side_by_side)
    yield Part("Runners", "By runner and model", "", list(_runners(board)))
    lead = (
        "Choose a cell to open its trial. Arrow keys move, Enter opens, and / goes to the search."
    )
    yield Part("Cases", "Cases", lead, grid)
    if splits := list(tables.splits(board, trials)):
        yield Part("Groups", "By group and capability", "Trials that passed.", splits)
    findings = findings_of(board)
    if findings.fields:
        lead = "Over the planned trials of the cases with that field. A cell opens its worst trial."
        yield Part("Fields", "Accuracy per deliverable field", lead, tables.fields(board, findings))
    if findings.pitfalls:
        lead = "Trials whose wrong output equals that of a mistake which the pack names."
        yield Part("Pitfalls", "Pitfalls hit", lead, tables.pitfalls(board, findings))


def _changes(board: Board, verdict: Verdict) -> Iterator[Content]:
    for pair in verdict.changes:
        listed = list(tables.changes(board, pair))
        if verdict.standings:
            yield tag("h3", pair.headline, class_="pair"), tag("p", " ".join(pair.remarks))
        elif listed:
            yield tag("p", f"From {pair.base.label} to {pair.new.label}.", class_="lead")
        yield from listed


def _runners(board: Board) -> Iterator[Html]:
    yield tag("div", charts.by_runner_and_model(board), class_="figures bars")
    repeated = any(entry.run.repeats > 1 for entry in board.entries)
    for figures in (columns.effort, columns.reliability)[: 1 + repeated]:
        yield tables.keyed([{"Arm": tables.named(board, e), **figures(e)} for e in board.ranked])
    if repeated:
        meaning = "The chance that some (pass@k) or all (pass^k) of a case's k trials pass."
        yield tag("p", tag("small", f"{meaning} Undefined when a trial has no verdict."))


def _grid(number: int, traces: embedded.Traces) -> Content:
    notice = (
        f"To stay quick, this page holds {count(traces.kept, 'trace')}, failures first. It leaves"
        f" out those of {count(traces.passed_left_out, 'trial')} that passed and"
        f" {traces.others_left_out:,} that did not. Every figure counts them; their cells are"
        " dashed, and give the outcome and the command that prints the trace."
    )
    return [
        bullets([notice], "caveats") if traces.left_out else None,
        tag("div", tag("noscript", "The grid and the charts need JavaScript."), data_board=number),
    ]
