"""Markdown in which text stays text, on GitHub too."""

import re
from collections.abc import Iterable, Sequence

from benchpack._base.text import one_line, printable

_MARKUP = re.compile(r"[\\`*_\[\]<>|$&~#]")
# GitHub makes mentions, links and emoji of these even when they are escaped.
_LIVE = re.compile(r"@|#\d|://|www\.|:[\w+-]+:|\bGH-\d", re.IGNORECASE)


def code(text: str, length: int = 300) -> str:
    """Nothing is live inside a code span."""
    text = printable(one_line(text, length))
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    space = " " if "`" in text or not text else ""
    return f"{fence}{space}{text}{space}{fence}"


def prose(text: str, in_table: bool = False) -> str:
    def inert(word: str) -> str:
        if not _LIVE.search(word):
            return _MARKUP.sub(r"\\\g<0>", word)
        return code(word.replace("|", "¦") if in_table else word)

    return " ".join(map(inert, printable(one_line(text, 1000)).split()))


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    cells = [[prose(cell, in_table=True) for cell in row] for row in (header, *rows)]
    cells.insert(1, ["---"] * len(header))
    return [*(f"| {' | '.join(row)} |" for row in cells), ""]
