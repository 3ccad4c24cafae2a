"""Self-contained HTML pages with tables and charts, in a light and a dark theme."""

from benchpack._charts.figures import Axis, Point, Series, bar_chart, xy_chart
from benchpack._charts.markup import Content, Html, bullets, section, table, tag
from benchpack._charts.page import page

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
