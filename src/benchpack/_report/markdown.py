"""The report as a comment on a pull request."""

from collections.abc import Iterator, Sequence

from benchpack._analysis.wording import passed_of, passes, percent, percent_range
from benchpack._base.markdown import code, prose, table
from benchpack._base.text import count
from benchpack._report import columns
from benchpack._report.boards import Board
from benchpack._report.verdict import NOT_COMPARABLE, Pair, Verdict

_MOST_BYTES = 60_000  # GitHub takes 65,536 characters; this leaves room for a bot's own lines
_CUT = "\n**Cut short to fit a comment.** The HTML report has the rest.\n"
_LISTED = 15


def markdown(boards: Sequence[Board], verdicts: Sequence[Verdict]) -> str:
    """What matters most comes first, so a cut loses the least."""
    lines = [f"## {NOT_COMPARABLE}", ""] if boards[1:] else []
    for board, verdict in zip(boards, verdicts, strict=True):
        lines += _lead(board, verdict, "###" if boards[1:] else "##")
    for board, verdict in zip(boards, verdicts, strict=True):
        lines += [f"## Details: {prose(board.title)}", ""] if boards[1:] else []
        lines += [line for pair in verdict.changes for line in _changes(pair, verdict)]
        lines += [*_splits(board), *_failures(board)]
    text = "\n".join(lines).encode()
    if len(text) <= _MOST_BYTES:
        return text.decode()
    return text[: text.rindex(b"\n", 0, _MOST_BYTES - len(_CUT)) + 1].decode() + _CUT


def _lead(board: Board, verdict: Verdict, level: str) -> Iterator[str]:
    yield from (f"{level} {prose(verdict.headline)}", "")
    yield from (f"Pack {prose(board.title)}: {board.size}.", "")
    remarks = *verdict.remarks, *board.caveats(), *board.differences
    yield from (f"- {prose(each)}" for each in remarks)
    rows = [
        {
            "Rank": columns.rank(board, entry),
            "Arm": entry.label,
            "Passed": entry.passed,
            "Pass rate": percent(entry.figures.pass_rate),
            "95% interval": percent_range(entry.figures.interval),
            **columns.standing(entry),
        }
        | ({"Against the leader": verdict.standings.get(entry, "")} if verdict.standings else {})
        for entry in board.ranked
    ]
    yield from ("", *table(list(rows[0]), [list(row.values()) for row in rows]))


def _changes(pair: Pair, verdict: Verdict) -> Iterator[str]:
    found = pair.comparison
    if verdict.standings:
        yield from (f"### {prose(pair.headline)}", "", prose(" ".join(pair.remarks)), "")
    for title, changes in (("Regressed", found.regressed), ("Improved", found.improved)):
        if not changes:
            continue
        yield from (f"**{title}: {count(len(changes), 'case')}**", "")
        for each in changes[:_LISTED]:
            before = passed_of(each.base_passed, found.base.repeats)
            change = f"passed {before}, now {passed_of(each.new_passed, found.new.repeats)}"
            name = code(each.case_id) + " (protected)" * each.protected
            yield f"- {name} {change}: {code(each.evidence)}"
        yield from [f"- and {len(changes) - _LISTED:,} more"] * (len(changes) > _LISTED)
        yield ""


def _splits(board: Board) -> Iterator[str]:
    if groups := columns.splits(board).get("Group"):
        rows = [[name, *map(passes, figures)] for name, figures in groups.items()]
        yield from ("### Passed, by group", "")
        yield from table(["Group", *(entry.label for entry in board.ranked)], rows)


def _failures(board: Board) -> Iterator[str]:
    for entry in board.ranked:
        figures = entry.figures
        if shown := figures.failures[:_LISTED]:
            yield from (f"### Not passed: {prose(entry.label)}", "")
            for each in shown:
                times = f" ({each.trials:,} times)" if each.trials > 1 else ""
                yield f"- {code(each.case_id)} {each.outcome}{times}: {code(each.reason)}"
            if more := figures.planned - figures.passed - sum(each.trials for each in shown):
                yield f"- and {count(more, 'more trial')}"
            yield ""
