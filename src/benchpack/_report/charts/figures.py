"""Charts, described as data. draw.js draws them."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Literal

from benchpack._report.charts.markup import Html, tag


@dataclass(frozen=True)
class Axis:
    title: str = ""
    unit: Literal["number", "percent", "dollars", "seconds"] = "number"  # percent is from 0 to 1
    log: bool = False


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    note: str = ""  # shown on hover
    interval: tuple[float, float] | None = None  # of y


@dataclass(frozen=True)
class Series:
    """A `guide` is a grey dashed line, such as a frontier. `color` numbers one of the palette."""

    name: str
    points: Sequence[Point]
    style: Literal["line", "dots", "guide"] = "line"
    color: int | None = None


def xy_chart(title: str, series: Sequence[Series], x: Axis, y: Axis) -> Html:
    described = [asdict(each) for each in series]
    return _figure(title, kind="xy", series=described, x=asdict(x), y=asdict(y))


def bar_chart(
    title: str,
    labels: Sequence[str],
    series: Mapping[str, Sequence[float | None]],
    axis: Axis,
    *,
    stacked: bool = False,
) -> Html:
    """Horizontal bars: each series has a value for each label, None where there is none."""
    described = [{"name": name, "values": values} for name, values in series.items()]
    return _figure(
        title, kind="bar", labels=labels, series=described, x=asdict(axis), stacked=stacked
    )


def _figure(title: str, **chart: object) -> Html:
    described = json.dumps(chart, separators=(",", ":"), allow_nan=False)
    canvas = tag("canvas", role="img", aria_label=f"Chart: {title}", data_chart=described)
    return tag("figure", tag("figcaption", title), tag("div", canvas, class_="plot"))
