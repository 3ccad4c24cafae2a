"""CSV in which text stays text when a spreadsheet opens it."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from benchpack._base.text import printable

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")


def csv_text(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    """Text that would start a formula gets a leading apostrophe. None is an empty cell."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_inert, header))
    writer.writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    return "'" * bool(_FORMULA.match(cell)) + printable(cell.replace("\r\n", "\n"))
