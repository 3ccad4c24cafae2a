"""The page's tables. Where a cell stands for trials, it opens one."""

from collections.abc import Iterator, Sequence

from benchpack._analysis.figures import Figures
from benchpack._analysis.wording import passed_of, passes, percent, percent_range, some
from benchpack._base.text import count, one_line
from benchpack._report import columns
from benchpack._report.boards import Board, Entry
from benchpack._report.breakdowns import Findings, Where
from benchpack._report.charts import Content, Html, table, tag
from benchpack._report.html.embedded import trial_id
from benchpack._report.trials import Trials
from benchpack._report.verdict import Pair, Verdict

_ROWS = 200
_CHANGES = 20


def named(board: Board, entry: Entry) -> Html:
    """With the colour that it has in the charts."""
    first, *rest = entry.label.split("+")
    parts = [first, *(("+", tag("wbr"), part) for part in rest)]
    return tag("span", parts, class_=f"arm series-{board.entries.index(entry) % 10}")


def keyed(rows: Sequence[dict[str, Content]], names: int = 1) -> Html:
    """A column that is "-" all the way down stays out."""
    header = [name for name in rows[0] if any(row[name] != "-" for row in rows)]
    return table(header, [[row[name] for name in header] for row in rows], names)


def leaderboard(board: Board, verdict: Verdict) -> Html:
    rows: list[dict[str, Content]] = [
        {
            "#": columns.rank(board, entry),
            "Arm": named(board, entry),
            "Pass rate": tag("strong", percent(entry.figures.pass_rate)),
            "95% interval": _interval(entry.figures),
            "Passed": entry.passed,
            **columns.standing(entry),
            **({"Against the leader": verdict.standings.get(entry)} if verdict.standings else {}),
        }
        for entry in board.ranked
    ]
    return tag("div", keyed(rows, names=4), class_="leaderboard")


def _interval(figures: Figures) -> Html:
    low, high, rate = (f"{share:.1%}" for share in (*figures.interval, figures.pass_rate))
    marks = [
        tag("line", x1=0, x2="100%", y1=7, y2=7, class_="track"),
        tag("line", x1=low, x2=high, y1=7, y2=7, class_="range"),
        tag("circle", cx=rate, cy=7, r=4.5),
    ]
    drawing = tag("svg", marks, aria_hidden="true")
    return tag("span", drawing, tag("small", percent_range(figures.interval)), class_="interval")


def _opens(board: Board, entry: Entry, where: Where | None, *text: Content, **more: object) -> Html:
    if where is None:
        return tag("span", text, **more)
    return tag("a", text, href=f"#{trial_id(board, entry, *where)}", **more)


def _heat(share: float) -> str:
    return f"heat {'good' if share >= 0.9 else 'warn' if share >= 0.5 else 'bad'}"


def _by_arm(board: Board, names: Sequence[str], rows: Sequence[Sequence[Content]]) -> Html:
    header = [*names, *(named(board, entry) for entry in board.ranked)]
    more = tag("p", f"And {count(len(rows) - _ROWS, 'more row')}.") if rows[_ROWS:] else None
    return tag("div", table(header, rows[:_ROWS], len(names)), more, class_="by-arm")


def changes(board: Board, pair: Pair) -> Iterator[Content]:
    found = pair.comparison
    for title, listed, worse in (
        ("Regressed", found.regressed, pair.new),
        ("Improved", found.improved, pair.base),
    ):
        rows: list[dict[str, Content]] = [
            {
                "Case": [
                    _opens(board, worse, (each.case_id, each.repeat), each.case_id),
                    tag("span", "protected", class_="badge bad") if each.protected else None,
                ],
                "Passed": [
                    passed_of(each.base_passed, found.base.repeats),
                    f", now {passed_of(each.new_passed, found.new.repeats)}",
                ],
                "Why it failed": tag("span", one_line(each.evidence, 300), class_="wraps"),
            }
            for each in listed[:_CHANGES]
        ]
        if rows:
            yield tag("h3", f"{title}: {count(len(listed), 'case')}")
            yield tag("div", keyed(rows, names=3), class_="changes")
        if more := len(listed[_CHANGES:]):
            yield tag("p", f"And {more:,} more, which the grid of cases shows.")


def splits(board: Board, trials: Trials) -> Iterator[Html]:
    examples = {entry: _examples(board, entry, trials) for entry in board.entries}
    for kind, parts in columns.splits(board).items():
        rows = []
        for name, figures in parts.items():
            cells = [
                _opens(
                    board,
                    entry,
                    examples[entry][kind, name],
                    passes(each),
                    class_=_heat(each.pass_rate),
                    title=f"95% interval {percent_range(each.interval)}",
                )
                for entry, each in zip(board.ranked, figures, strict=True)
            ]
            rows.append([name, *cells])
        yield _by_arm(board, [kind], rows)


def _examples(board: Board, entry: Entry, trials: Trials) -> dict[tuple[str, str], Where]:
    """For each group and capability, its first trial that did not pass, or else its first."""
    found: dict[tuple[str, str], Where] = {}
    for row in sorted(trials[entry], key=lambda row: row.outcome == "pass"):
        case = board.cases[board.case_numbers[row.case_id]]
        for key in (("Group", case.group), *(("Capability", each) for each in case.capabilities)):
            found.setdefault(key, (row.case_id, row.repeat))
    return found


def fields(board: Board, findings: Findings) -> Html:
    listed = list(findings.fields.items())
    if len(listed) > _ROWS:
        listed.sort(key=lambda item: sum(map(item[1].of, board.entries)))
    rows, last = [], None
    for (scorer, name), accuracy in listed:
        cells = []
        for entry in board.ranked:
            where = accuracy.worst[entry][1] if entry in accuracy.worst else None
            share = accuracy.of(entry)
            cells.append(_opens(board, entry, where, percent(share), class_=_heat(share)))
        rows.append([tag("span", scorer, class_="muted" if scorer == last else None), name, *cells])
        last = scorer
    return _by_arm(board, ["Scorer", "Field"], rows)


def pitfalls(board: Board, findings: Findings) -> Html:
    rows = []
    for name, hits in findings.pitfalls.items():
        cases = sorted({case for trials in hits.values() for case, _ in trials})
        cells = [
            _opens(board, entry, min(found), count(len(found), "trial"), class_="heat bad")
            if (found := hits.get(entry))
            else tag("span", "0", class_="heat muted")
            for entry in board.ranked
        ]
        rows.append([name, tag("small", some(cases), class_="wraps"), *cells])
    return _by_arm(board, ["Pitfall", "Cases"], rows)


def runs(boards: Sequence[Board]) -> Html:
    rows: list[dict[str, Content]] = []
    for board in boards:
        for bundle in board.bundles:
            manifest = bundle.manifest
            rows.append(
                {
                    "Bundle": str(bundle.path),
                    "Started": manifest.created[:16].replace("T", " ") + " UTC",
                    "Pack": tag("span", board.title, class_="wraps"),
                    "Digest": tag("code", manifest.pack.digest[:19], title=manifest.pack.digest),
                    "Judge": manifest.settings.judge_model or "none",
                    "Seed": str(manifest.settings.seed),
                    "benchpack": manifest.versions.get("benchpack"),
                }
            )
    return keyed(rows, names=7)
