"""A study as one HTML page with charts."""

from collections.abc import Iterator, Sequence

from benchpack._report import charts
from benchpack._report.charts import Axis, Html, Point, Series
from benchpack._simulator.matrix import Row
from benchpack._simulator.sections import options_label, policy_label, sections
from benchpack._simulator.study import Study
from benchpack._simulator.tune import Tuning

_COST, _READS = Axis("Cost", "dollars"), Axis("Expected recovery reads")


def html_report(study: Study) -> str:
    first, *others = [
        charts.section(each.title, charts.table(each.header, each.rows, each.names))
        for each in sections(study)
    ]
    groups: dict[str, list[Row]] = {}
    for row in study.rows:
        if not row.failed_turn:
            groups.setdefault(", ".join(filter(None, (row.arm, row.profile))), []).append(row)
    figures = [figure for name, rows in groups.items() for figure in _figures(name, rows)]
    if study.tuning:
        figures.insert(0, _frontier(study.tuning))
    lead = "A policy that overflows the window is left out."
    return charts.page(
        f"Simulated: {study.subject}",
        first,
        charts.section("Charts", charts.tag("div", figures, class_="figures"), lead=lead),
        others,
        charts.section("Assumptions", charts.bullets(study.assumptions)),
        subtitle="What each context policy would cost. No model was called.",
    )


def _figures(name: str, rows: Sequence[Row]) -> Iterator[Html]:
    labels = list(map(policy_label, rows))
    if rows[0].cost_usd is None:
        tokens = [row.prompt_tokens for row in rows]
        yield charts.bar_chart(f"{name}: prompt tokens", labels, {"tokens": tokens}, Axis("Tokens"))
        return
    parts = ["prompt", "output", "summaries", "recovery"]
    split: dict[str, Sequence[float | None]] = {
        part: [getattr(row, f"{part}_usd") for row in rows] for part in parts
    }
    yield charts.bar_chart(f"{name}: where the cost goes", labels, split, _COST, stacked=True)
    if rows[0].recovery_reads is not None:
        dots = [
            Series(label, [Point(row.recovery_reads or 0, row.cost_usd or 0, label)], "dots")
            for label, row in zip(labels, rows, strict=True)
        ]
        yield charts.xy_chart(f"{name}: cost against recovery reads", dots, _READS, _COST)


def _frontier(tuning: Tuning) -> Html:
    groups = {"frontier": tuning.frontier, "start": [tuning.start], "chosen": [tuning.best]}
    series = [
        Series(
            name,
            [Point(p.recovery_reads, p.cost_usd, options_label(p.options)) for p in points],
            "line" if name == "frontier" else "dots",
        )
        for name, points in groups.items()
    ]
    return charts.xy_chart(f"The frontier on {tuning.tuned_on}", series, _READS, _COST)
