"""Ranked full-text search in any language: our words, and SQLite's FTS5 for BM25."""

import re
import sqlite3
import threading
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

import regex

from benchpack._base.text import fold

# Scripts that put no spaces between words, or join particles to them, are cut into pairs.
_UNSPACED = (
    r"\p{Han}\p{Hiragana}\p{Katakana}\u30fc\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
    r"\p{Tibetan}"
)
_LETTER = r"\p{L}\p{N}\p{M}"
_WORD = regex.compile(rf"(?V1)([[{_LETTER}]&&[{_UNSPACED}]]+)|([[{_LETTER}]--[{_UNSPACED}]]+)")
_WORD_ALONE = regex.compile(r"[\p{Han}\p{Hangul}]")
# Accents, and the optional vowel points of Hebrew and Arabic.
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u064b-\u065f\u0670\u0640]")
_BARRED = str.maketrans("øłđı", "oldi")
_PASSAGE_CHARS = 200
_MAX_QUERY_TERMS = 200
_NAME_WEIGHT = 3.0


def terms(text: str) -> Iterator[str]:
    text = fold(text)
    if text.isascii():
        yield from re.findall("[a-z0-9]+", text)
        return
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", text)).translate(_BARRED)
    for unspaced, word in _WORD.findall(unicodedata.normalize("NFC", bare)):
        if word or len(unspaced) == 1:
            yield word or unspaced
        else:
            yield from (unspaced[start : start + 2] for start in range(len(unspaced) - 1))
            yield from _WORD_ALONE.findall(unspaced)


@dataclass(frozen=True)
class Hit:
    path: str
    snippet: str
    line: int | None  # where the snippet starts, if it is less than the page


class SearchIndex:
    def __init__(self, pages: Mapping[str, str]) -> None:
        self._pages = sorted(pages.items())
        self._lock = threading.Lock()
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        options = "content = '', tokenize = 'porter ascii'"
        self._database.execute(f"CREATE VIRTUAL TABLE pages USING fts5(name, body, {options})")
        self._database.execute(f"CREATE VIRTUAL TABLE passages USING fts5(body, {options})")
        self._database.executemany(
            "INSERT INTO pages (rowid, name, body) VALUES (?, ?, ?)",
            (
                (number, _spaced(f"{PurePosixPath(path).stem} {_title(text)}"), _spaced(text))
                for number, (path, text) in enumerate(self._pages)
            ),
        )

    def search(self, query: str, hits: int, snippet_chars: int) -> list[Hit]:
        wanted = list(dict.fromkeys(terms(query[:10_000])))[:_MAX_QUERY_TERMS]
        if not wanted:
            return []
        with self._lock:
            match = " OR ".join(map(self._phrase, wanted))
            found = self._database.execute(
                "SELECT rowid FROM pages WHERE pages MATCH ?"
                f" ORDER BY bm25(pages, {_NAME_WEIGHT}, 1), rowid LIMIT ?",
                (match, hits),
            ).fetchall()
            return [self._hit(number, match, snippet_chars) for (number,) in found]

    def _phrase(self, term: str) -> str:
        """The term, or if no page has it, its stem: the stemmer knows English endings only."""
        known = "SELECT 1 FROM pages WHERE pages MATCH ? LIMIT 1"
        if len(term) < 5 or any(map(str.isdigit, term)):
            return f'"{term}"'
        if self._database.execute(known, (f'"{term}"',)).fetchone():
            return f'"{term}"'
        # English is covered, so a word that may be English keeps more of its letters.
        return f'"{term[: max(len(term) - 2, 5 if term.isascii() else 4)]}"*'

    def _hit(self, number: int, match: str, room: int) -> Hit:
        path, text = self._pages[number]
        if len(text.strip()) <= room:
            return Hit(path, text.strip(), None)
        passages = _passages(text, min(room, _PASSAGE_CHARS))
        # An index of this page alone, so that a snippet does not depend on earlier searches.
        self._database.execute("INSERT INTO passages (passages) VALUES ('delete-all')")
        self._database.executemany(
            "INSERT INTO passages (rowid, body) VALUES (?, ?)", enumerate(map(_spaced, passages))
        )
        ranked = "SELECT rowid FROM passages WHERE passages MATCH ? ORDER BY rank, rowid LIMIT 1"
        (best,) = self._database.execute(ranked, (match,)).fetchone() or (0,)
        start, end = _widen(passages, best, room)
        snippet = "".join(passages[start:end]).lstrip()
        line = "".join(passages[:end]).count("\n") - snippet.count("\n") + 1
        before = "… " if start > 0 else ""
        after = " …" if end < len(passages) else ""
        return Hit(path, before + snippet.rstrip() + after, line)


def _passages(text: str, longest: int) -> list[str]:
    """The text in lines and sentences; a longer one is cut at a space if it has any."""
    some = f".{{1,{longest - 2}}}"
    return re.findall(rf"(?s){some}?(?:\n|[.!?] |[。！？।]|\Z)|{some}\s|{some}", text)


def _widen(passages: list[str], best: int, room: int) -> tuple[int, int]:
    """The run of passages around the best that fits, with two after it for each one before."""
    start, end = best, best + 1
    room -= len(passages[best])
    while True:
        after = end < len(passages) and len(passages[end]) <= room
        before = start > 0 and len(passages[start - 1]) <= room
        if after and (not before or end - best <= 2 * (best - start + 1)):
            room -= len(passages[end])
            end += 1
        elif before:
            start -= 1
            room -= len(passages[start])
        else:
            return start, end


def _title(text: str) -> str:
    first = text.lstrip()[:200].partition("\n")[0]
    return first if first.startswith("#") else ""


def _spaced(text: str) -> str:
    return " ".join(terms(text))
