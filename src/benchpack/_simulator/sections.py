"""A study as tables of text, which the terminal, Markdown and HTML all show."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from benchpack._base.text import dollars
from benchpack._simulator.matrix import Row
from benchpack._simulator.study import Study
from benchpack._simulator.tune import MORE_READS, Options, Tuning


@dataclass(frozen=True)
class Section:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    names: int = 1  # the leading columns that hold no figures


def policy_label(row: Row) -> str:
    return row.policy + " (estimate)" * row.estimate


def _cost(row: Row) -> str:
    if row.failed_turn:
        return f"overflows at turn {row.failed_turn:,} of {row.failed_workload}"
    return dollars(row.cost_usd)


def _change(before: float | None, after: float | None) -> str:
    return f"{after / before - 1:+z.1%}" if before and after is not None else "-"


def options_label(options: Options) -> str:
    return ", ".join(f"{key}: {value:g}" for key, value in options.items()) or "as it was"


_Columns = dict[str, Callable[[Row], str]]
_WORK: _Columns = {
    "cache hits": lambda row: f"{row.cache_hit:.1%}",
    "turns": lambda row: f"{row.turns:,}",
    "requests": lambda row: f"{row.requests:,}",
    "summaries": lambda row: f"{row.compactions:,}",
    "longest prompt": lambda row: f"{row.max_prompt_tokens:,}",
}
_READS: _Columns = {
    "recovery reads": lambda row: f"{row.recovery_reads:,.0f}",
    "repeat reads": lambda row: f"{row.repeat_reads:,.0f}",
}
_AGAINST_RECORDED: _Columns = {
    "prompt tokens": lambda row: f"{row.prompt_tokens:,}",
    "against recorded": lambda row: _change(row.recorded_prompt_tokens, row.prompt_tokens),
}
_SPLIT: _Columns = {
    "prompt": lambda row: dollars(row.prompt_usd),
    "output": lambda row: dollars(row.output_usd),
    "summaries": lambda row: dollars(row.summaries_usd),
    "recovery": lambda row: dollars(row.recovery_usd),
    "tokens saved": lambda row: f"{row.tokens_saved:,}",
}


def sections(study: Study) -> list[Section]:
    recorded = study.rows[0].arm is not None
    names: _Columns = {"profile": lambda row: row.profile, "policy": policy_label}
    if recorded:
        names = {"arm": lambda row: row.arm or "", **names}

    def section(title: str, columns: _Columns, rows: Sequence[Row]) -> Section:
        cells = [[show(row) for show in columns.values()] for row in rows]
        return Section(title, list(columns), cells, len(names))

    totals = names | _WORK | (_AGAINST_RECORDED if recorded else _READS) | {"cost": _cost}
    found = [section("Simulated cost", totals, study.rows)]
    if finished := [row for row in study.rows if not row.failed_turn]:
        found.append(section("Where the cost goes", names | _SPLIT, finished))
    return found + (_tuning(study.tuning) if study.tuning else [])


def _tuning(tuning: Tuning) -> list[Section]:
    points = {repr(each.options): each for each in [*tuning.frontier, tuning.best, tuning.start]}
    frontier = [
        [
            options_label(point.options),
            "chosen" if point == tuning.best else "start" if point == tuning.start else "",
            dollars(point.cost_usd),
            f"{point.recovery_reads:,.1f}",
        ]
        for point in sorted(points.values(), key=lambda point: point.cost_usd)
    ]
    checks = [
        [
            check.workload,
            "held out" if check.held_out else "tuned on",
            _cost(check.start),
            _cost(check.tuned),
            _change(check.start.cost_usd, check.tuned.cost_usd),
            f"{check.start.recovery_reads:,.1f}",
            f"{check.tuned.recovery_reads:,.1f}",
            _change(check.start.recovery_reads, check.tuned.recovery_reads),
        ]
        for check in tuning.workloads
    ]
    title = (
        f"The frontier of {tuning.tried} policies on {tuning.tuned_on}; the chosen one is the"
        f" cheapest with at most {MORE_READS:.0%} more recovery reads"
    )
    header = ["workload", "role", "cost", "tuned", "change", "recovery reads", "tuned", "change"]
    return [
        Section(title, ["options", "", "cost", "recovery reads"], frontier, 2),
        Section("The chosen policy on each workload", header, checks, 2),
    ]
