"""Self-contained HTML pages with tables and charts, in a light and a dark theme."""

from benchpack._report.charts.figures import Axis, Point, Series, bar_chart, xy_chart
from benchpack._report.charts.markup import Content, Html, bullets, section, table, tag
from benchpack._report.charts.page import page

__all__ = [
    "Axis",
    "Content",
    "Html",
    "Point",
    "Series",
    "bar_chart",
    "bullets",
    "page",
    "section",
    "table",
    "tag",
    "xy_chart",
]
