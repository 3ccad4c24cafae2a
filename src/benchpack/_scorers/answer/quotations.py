"""Whether a cited field's page and quotation bear out its value."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import Any

from benchpack._base import limits
from benchpack._base.numbers import close
from benchpack._base.prose_numbers import find_numbers, find_spelled
from benchpack._base.text import decode, fold, read_text
from benchpack._scorers.base import excerpt, quoted
from benchpack._scorers.phrases import contains, plain
from benchpack._scorers.prose.cited import Pages
from benchpack._spec.answer import QUOTE_CHARS, AnswerField
from benchpack._spec.trial import Trial

_MARKS = " \t\n\"'“”„‘’«»「」『』….。"  # around a quotation, they are not part of it
_LETTER = re.compile(r"[^\W_]")
_SENTENCE_LETTERS = 20  # a value this long may be its own quotation
_decoded = lru_cache(maxsize=256)(decode)  # a corpus serves many cases

PageTexts = Mapping[str, Sequence[str]]  # by id, which files in two folders may share


def citable_pages(
    field: AnswerField, files: Mapping[str, Path], right: Sequence[Any] | None
) -> PageTexts:
    """The pages that could bear out one of the `right` values, if those are known yet."""
    ids = {path: PurePosixPath(path).stem for path in files}
    known = Pages(ids.values())
    named = {known.find(name) for name in field.cite or ()}
    pages: dict[str, list[str]] = {}
    for path, page in ids.items():
        if page in named:
            pages.setdefault(page, []).append(read_text(files[path], limits.TABLE_BYTES))
        elif not named and files[path].stat().st_size <= limits.MB:
            text = _decoded(files[path].read_bytes())
            if "\0" not in text and (right is None or _holds_any(text, right, field)):
                pages.setdefault(page, []).append(text)
    return pages


def citation_fault(
    cited: Mapping[str, Any],
    right: Sequence[Any],
    field: AnswerField,
    pages: PageTexts,
    trial: Trial,
) -> str | None:
    """What is wrong with the citation of a right value. It may quote any of `right`."""
    written, quote = cited.get("page"), cited.get("quote")
    if not (isinstance(written, str) and written.strip()):
        return "it names no page"
    retrieved = {page for call in trial.tool_calls if call.status == "ok" for page in call.pages}
    page = Pages({*pages, *retrieved}).find(written.strip(" []"))
    if page is None or page not in retrieved:
        return f"the page {quoted([written])} was not retrieved"
    if field.cite and page not in pages:
        return f"it cites {quoted([page])}, not {' or '.join(quoted([p]) for p in field.cite)}"
    if not (isinstance(quote, str) and _LETTER.search(quote)):
        return "it has no quotation"
    values = [cited["value"], *right]
    if len(fold(quote)) > QUOTE_CHARS:
        return f"the quotation is longer than {QUOTE_CHARS} characters"
    if not _holds_any(quote, values, field):
        return f"the quotation {excerpt(quote)} does not hold the value"
    words = _unmarked(quote).strip(_MARKS)
    if not any(contains(_unmarked(text), words) for text in pages.get(page, ())):
        return f"the page {quoted([page])} does not hold the quotation {excerpt(quote)}"
    if any(_is_bare(quote, value) for value in values):
        return f"the quotation {excerpt(quote)} is only the value, and says nothing about it"
    return None


def _unmarked(text: str) -> str:
    """A quotation may start or end inside Markdown's emphasis."""
    return text.replace("*", "")


def _holds_any(text: str, values: Sequence[Any], field: AnswerField) -> bool:
    return any(
        all(_holds(text, part, field) for part in _parts(value))
        for value in values
        if value is not None
    )


def _holds(text: str, part: str | float, field: AnswerField) -> bool:
    if isinstance(part, str):
        return contains(text, part.strip(_MARKS) or part)
    numbers = [*find_numbers(text), *find_spelled(text)]
    readings = (each for found in numbers for each in found.readings)
    return any(close(each, part, field.abs, field.rel) for each in readings)


def _parts(value: Any) -> Iterator[str | float]:
    """The texts and numbers in a value. No page spells out a true or a null."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _parts(item)
    elif isinstance(value, str | int | float) and not isinstance(value, bool) and value != "":
        yield value


def _is_bare(quote: str, value: Any) -> bool:
    letters = _LETTER.findall(plain(quote))
    own = _LETTER.findall(plain(" ".join(map(str, _parts(value)))))
    return letters == own and len(letters) < _SENTENCE_LETTERS
