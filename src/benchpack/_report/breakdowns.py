"""The figures that only a report has: fields, pitfalls, prompt growth and the frontier."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from benchpack._analysis.reading import despite_damage, rows
from benchpack._bundle import TableName
from benchpack._report.boards import Board, BoardEntry, Trials

Where = tuple[str, int]  # a case and a repeat


@dataclass
class FieldAccuracy:
    """One field of one scorer, in all the cases that have it."""

    cases: set[str] = field(default_factory=set)
    totals: dict[BoardEntry, float] = field(default_factory=lambda: defaultdict(float))
    worst: dict[BoardEntry, tuple[float, Where]] = field(default_factory=dict)

    def of(self, entry: BoardEntry) -> float:
        """Over the planned trials, so one that was never scored counts as wrong."""
        return self.totals[entry] / (len(self.cases) * entry.run.repeats)


@dataclass
class Findings:
    fields: dict[tuple[str, str], FieldAccuracy]  # by scorer and field
    pitfalls: dict[str, dict[BoardEntry, set[Where]]]  # the trials that hit each, commonest first


def findings_of(board: Board) -> Findings:
    return despite_damage(lambda: _findings(board))


def _findings(board: Board) -> Findings:
    fields: dict[tuple[str, str], FieldAccuracy] = defaultdict(FieldAccuracy)
    hits: dict[str, dict[BoardEntry, set[Where]]] = defaultdict(lambda: defaultdict(set))
    for entry, row in _rows(board, "scores", "case_id repeat scorer fields pitfalls"):
        case, repeat, scorer, scored, pitfalls = row
        for name in pitfalls:
            hits[name][entry].add((case, repeat))
        values = defaultdict(list)
        for each in scored:
            values[each["name"]].append(each["value"])
        for name, found in values.items():
            accuracy, seen = fields[scorer, name], (fmean(found), (case, repeat))
            accuracy.cases.add(case)
            accuracy.totals[entry] += seen[0]
            accuracy.worst[entry] = min(accuracy.worst.get(entry, seen), seen)
    commonest = sorted(hits.items(), key=lambda hit: -sum(map(len, hit[1].values())))
    return Findings(dict(fields), dict(commonest))


def prompt_tokens(board: Board, trials: Trials) -> dict[BoardEntry, dict[int, list[int]]]:
    """For each step, the size of the agent's prompt in the finished trials that got so far."""
    last = {(e, row.case_id, row.repeat): row.attempt for e in trials for row in trials[e]}

    def read() -> dict[BoardEntry, dict[int, list[int]]]:
        sizes: dict[BoardEntry, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        columns = "case_id repeat attempt purpose step input_tokens"
        for entry, row in _rows(board, "model_calls", columns):
            case, repeat, attempt, purpose, step, tokens = row
            if tokens and purpose == "agent" and last.get((entry, case, repeat)) == attempt:
                sizes[entry][step].append(tokens)
        return {entry: sizes[entry] for entry in board.entries if entry in sizes}

    return {} if all(entry.arm.simulated for entry in trials) else despite_damage(read)


def costs_of(board: Board) -> dict[BoardEntry, float]:
    """The cost of a trial, for each arm that called a model whose price is known."""
    costs = {e: e.figures.cost_per_trial for e in board.entries if not e.arm.simulated}
    return {entry: cost for entry, cost in costs.items() if cost is not None}


def frontier(costs: dict[BoardEntry, float]) -> list[BoardEntry]:
    """The arms that no other beats on one of cost and pass rate and equals on the other."""
    places = {entry: (cost, -entry.figures.pass_rate) for entry, cost in costs.items()}
    kept: list[BoardEntry] = []
    for entry in sorted(places, key=places.__getitem__):
        if not kept or places[entry][1] < places[kept[-1]][1] or places[entry] == places[kept[-1]]:
            kept.append(entry)
    return kept


def _rows(
    board: Board, table: TableName, columns: str
) -> Iterator[tuple[BoardEntry, tuple[Any, ...]]]:
    for bundle, entries in board.bundles.items():
        for row in rows(bundle, table, f"arm {columns}"):
            if row[0] in entries:
                yield entries[row[0]], row[1:]
