"""HTML in which every plain string stays text."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import TypeAlias

from benchpack._base.text import printable

_VOID = {"input", "meta", "link", "wbr"}


class Html(str):
    """Markup that is not escaped again."""


Content: TypeAlias = "str | Iterable[Content] | None"


def tag(name: str, /, *children: Content, **attributes: object) -> Html:
    """`class_` is class and `data_x` is data-x. None, False and None children are left out."""
    opening = name + "".join(
        f' {key.rstrip("_").replace("_", "-")}="{"" if value is True else _text(str(value))}"'
        for key, value in attributes.items()
        if value is not None and value is not False
    )
    return Html(f"<{opening}>" + ("" if name in _VOID else f"{_markup(children)}</{name}>"))


def _markup(content: Content) -> str:
    if isinstance(content, str):
        return content if isinstance(content, Html) else _text(content)
    return "".join(map(_markup, content or ()))


def _text(text: str) -> str:
    return escape(printable(text))


def section(title: str, *children: Content, id: str | None = None, lead: str = "") -> Html:
    """`lead` is a sentence under the title that says how to read the section."""
    remark = tag("p", lead, class_="lead") if lead else None
    return tag("section", tag("h2", title), remark, children, id=id)


def bullets(items: Iterable[Content], class_: str | None = None) -> Html:
    return tag("ul", (tag("li", item) for item in items), class_=class_)


def table(header: Sequence[Content], rows: Iterable[Sequence[Content]], names: int = 1) -> Html:
    """The first `names` columns name the row; the rest hold figures and are set to the right."""

    def line(cells: Sequence[Content], kind: str) -> Html:
        aligned = (
            tag(kind, cell, class_="name" if at < names else None) for at, cell in enumerate(cells)
        )
        return tag("tr", aligned)

    parts = tag("thead", line(header, "th")), tag("tbody", (line(row, "td") for row in rows))
    return tag("div", tag("table", parts), class_="scroll", tabindex=0)
