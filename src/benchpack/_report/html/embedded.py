"""The trials that the page carries: a line on each, and as many traces as keep it quick."""

import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from benchpack._analysis.traces import read_trace
from benchpack._analysis.wording import amount
from benchpack._base.limits import MB
from benchpack._base.progress import Progress
from benchpack._base.text import count, dollars
from benchpack._bundle import TrialKey
from benchpack._report.boards import Board, Entry
from benchpack._report.charts import Html
from benchpack._report.html.pool import Pool, shown
from benchpack._report.html.timeline import describe
from benchpack._report.trials import TrialRow, Trials

_TRACES = 2000
_TRACE_BYTES = 8 * MB
_INDEX_CHARS = 4 * MB  # shared between all the reasons and answers


def trial_id(board: Board, entry: Entry, case: str, repeat: int) -> str:
    return f"trial-{entry.number}-{board.case_numbers[case]}-{repeat}"


def index(boards: Sequence[Board], trials: Trials) -> Html:
    pool = Pool()
    most = max(40, min(1000, _INDEX_CHARS // (2 * sum(map(len, trials.values())))))

    def arm(entry: Entry) -> dict[str, object]:
        lines = [
            [
                pool.add(row.outcome),
                row.violations or 0,
                pool.add(_facts(entry, row)),
                *(pool.text(text, most) for text in (row.reason, row.answer)),
            ]
            for row in trials[entry]
        ]
        return {
            "number": entry.number,
            "label": shown(entry.label),
            "reference": shown(shlex.quote(f"{entry.bundle.path}:{entry.arm.name}")),
            "repeats": entry.run.repeats,
            "trials": lines,
        }

    content = [
        {
            "cases": [
                [shown(case.id), pool.add(list(map(shown, (case.group, *case.capabilities))))]
                for case in board.cases
            ],
            "arms": [arm(entry) for entry in board.ranked],
        }
        for board in boards
    ]
    return pool.element("index", content)


def _facts(entry: Entry, row: TrialRow) -> str:
    if row.steps is None:
        return ""
    facts = [f"score {amount(row.score, 2)}", count(row.steps, "step"), f"{row.seconds:.2f} s"]
    facts += [] if entry.arm.simulated else [f"cost {dollars(row.cost_usd)}"]
    facts += [count(row.violations, "violation")] if row.violations else []
    return " · ".join(facts)


@dataclass(frozen=True)
class Traces:
    element: Html
    kept: int
    passed_left_out: int
    others_left_out: int

    @property
    def left_out(self) -> int:
        return self.passed_left_out + self.others_left_out


def traces(boards: Sequence[Board], trials: Trials, most: int | None, progress: Progress) -> Traces:
    """With `most` given, their size does not count."""
    pool, kept = Pool(), dict[str, int]()
    wanted = _by_interest(boards, trials)
    total = min(len(wanted), _TRACES if most is None else most)
    for board, entry, row in wanted[:total]:
        if most is None and pool.size > _TRACE_BYTES:
            break
        trace = read_trace(entry.bundle, entry.arm, row.case_id, row.repeat)
        described = describe(trace, entry.bundle.path, pool)
        kept[trial_id(board, entry, row.case_id, row.repeat)] = pool.add(described)
        progress("Traces", len(kept), total)
    passed = Counter(row.outcome == "pass" for *_, row in wanted[len(kept) :])
    return Traces(pool.element("traces", kept), len(kept), passed[True], passed[False])


def _by_interest(boards: Sequence[Board], trials: Trials) -> list[tuple[Board, Entry, TrialRow]]:
    """Those that did not pass come first; one of each cell before a second, violations ahead."""
    found = []
    for board in boards:
        for entry in board.entries:
            seen = Counter[tuple[str, str]]()
            for row in trials[entry]:
                key = TrialKey(entry.arm.name, row.case_id, row.repeat)
                if row.outcome == "missing" and not key.folder(entry.bundle.path).exists():
                    continue
                seen[row.case_id, row.outcome] += 1
                place = seen[row.case_id, row.outcome], not row.violations
                order = row.outcome == "pass", *place, board.case_numbers[row.case_id]
                found.append((order, (board, entry, row)))
    return [trial for _, trial in sorted(found, key=lambda each: each[0])]
