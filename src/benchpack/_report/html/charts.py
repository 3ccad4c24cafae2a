"""The page's charts."""

from collections.abc import Callable, Iterator
from statistics import fmean

from benchpack._analysis.wording import amount, arm_label, percent, some
from benchpack._base.text import count, dollars
from benchpack._report.boards import Board, Entry
from benchpack._report.breakdowns import costs_of, frontier, prompt_tokens
from benchpack._report.charts import Axis, Html, Point, Series, bar_chart, tag, xy_chart
from benchpack._report.trials import Trials

_WIDE_RANGE = 30  # costs further apart than this factor get a logarithmic axis


def cost_against_pass_rate(board: Board) -> Iterator[Html]:
    costs = costs_of(board)
    if costs:
        points = {entry: _point(entry, cost) for entry, cost in costs.items()}
        best = frontier(costs)
        series = [Series(e.label, [points[e]], "dots", board.entries.index(e)) for e in costs]
        if len(best) > 1:
            line = [Point(points[entry].x, points[entry].y) for entry in best]
            series.append(Series("frontier", line, "guide"))
        log = 0 < min(costs.values()) * _WIDE_RANGE < max(costs.values())
        x = Axis("Cost per trial" + " (logarithmic)" * log, "dollars", log)
        yield xy_chart("Cost against pass rate", series, x, Axis("Pass rate", "percent"))
        if len(costs) > 1:
            names = some([entry.label for entry in best])
            yield _caption(f"On the frontier, cheapest first: {names}. Bars are 95% intervals.")
    if unknown := [e.label for e in board.entries if e not in costs and not e.arm.simulated]:
        yield _caption(f"Not plotted against cost, because it is unknown: {some(unknown)}.")
    if costs and any(entry.arm.simulated for entry in board.entries):
        yield _caption("Simulated arms call no model, and are not plotted.")


def _point(entry: Entry, cost: float) -> Point:
    rate = entry.figures.pass_rate
    note = f"{percent(rate)} ({entry.passed}) at {dollars(cost)} a trial"
    return Point(cost, rate, note, entry.figures.interval)


def _caption(text: str) -> Html:
    return tag("p", tag("small", text))


def prompt_growth(board: Board, trials: Trials) -> Iterator[Html]:
    sizes = prompt_tokens(board, trials)
    if not any(len(steps) > 1 for steps in sizes.values()):
        return
    series = []
    for entry, steps in sizes.items():
        points = []
        for step, tokens in sorted(steps.items()):
            note = f"{amount(fmean(tokens))} tokens at step {step}, {count(len(tokens), 'trial')}"
            points.append(Point(step, round(fmean(tokens), 1), note))
        series.append(Series(_with_strategy(entry), points, color=board.entries.index(entry)))
    title = "Prompt tokens per step, by context strategy"
    yield xy_chart(title, series, Axis("Step"), Axis("Prompt tokens"))
    yield _caption("The mean over the trials that reached each step, cached tokens included.")


def _with_strategy(entry: Entry) -> str:
    context = entry.arm.preset.get("context")
    policy = context.get("policy") if isinstance(context, dict) else None
    strategy = str(policy or entry.arm.preset.get("kind", ""))
    return entry.label if strategy in entry.label else f"{entry.label} [{strategy}]"


def by_runner_and_model(board: Board) -> Iterator[Html]:
    """A row for each runner and a colour for each model, unless two arms share both."""
    if len(board.entries) == 1:
        return
    places = {
        (arm_label(e.arm.runner, e.arm.simulated, bool(e.run.replay_of)), e.arm.model or ""): e
        for e in board.entries
    }
    if len(places) < len(board.entries):
        places = {(entry.label, ""): entry for entry in board.entries}
    runners, models = (list(dict.fromkeys(names)) for names in zip(*places, strict=True))
    costs = costs_of(board)
    measures: list[tuple[str, Axis, Callable[[Entry], float | None]]] = [
        ("Delivery rate", Axis(unit="percent"), lambda e: e.figures.delivery_rate),
        ("Accuracy (mean score)", Axis(unit="percent"), lambda e: e.figures.score),
        ("Steps per trial", Axis(), lambda e: e.figures.steps),
        ("Median latency", Axis(unit="seconds"), lambda e: e.figures.median_seconds),
        ("Cost per trial, where known", Axis(unit="dollars"), costs.get),
    ]
    for title, axis, measure in measures:
        values = {place: measure(entry) for place, entry in places.items()}
        if any(value is not None for value in values.values()):
            series = {
                model or ("no model" if models[1:] else title): [
                    values.get((runner, model)) for runner in runners
                ]
                for model in models
            }
            yield bar_chart(title, runners, series, axis)
