"""Every planned trial of a board, whether it finished or not."""

from typing import NamedTuple

from benchpack._analysis.reading import despite_damage, rows
from benchpack._report.boards import Board, Entry


class TrialRow(NamedTuple):
    """The defaults are those of a trial with no result. The names are the table's."""

    case_id: str
    repeat: int
    attempt: int | None = None
    outcome: str = "missing"
    stop_reason: str | None = None
    delivered: bool | None = None
    score: float | None = None
    violations: int | None = None
    steps: int | None = None
    input_tokens: int | None = None
    cached_tokens: int | None = None
    cache_write_tokens: int | None = None
    output_tokens: int | None = None
    cost_usd: float | None = None
    seconds: float | None = None
    reason: str = "it was not run, or has no readable result"
    answer: str = ""


Trials = dict[Entry, list[TrialRow]]


def read_trials(board: Board) -> Trials:
    """For each entry, in the order of the board's cases and then of the repeats."""
    return despite_damage(lambda: _read(board))


def _read(board: Board) -> Trials:
    trials: Trials = {}
    for bundle, entries in board.bundles.items():
        table = rows(bundle, "trials", " ".join(["arm", *TrialRow._fields]))
        found = {row[:3]: TrialRow(*row[1:]) for row in table if row[0] in entries}
        for name, entry in entries.items():
            trials[entry] = [
                found.get((name, case.id, repeat)) or TrialRow(case.id, repeat)
                for case in board.cases
                for repeat in range(1, entry.run.repeats + 1)
            ]
    return trials
