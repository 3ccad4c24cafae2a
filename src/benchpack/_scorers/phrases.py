"""Finding a phrase in a text as a reader would."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from benchpack._base.text import fold
from benchpack._spec.base import as_list

_PLAIN = str.maketrans(
    "‘’‚‛ʼ′“”„‟«»″‐‑‒–−",
    "''''''" + '"""""""' + "-----",
    "\u00ad\u200b\u2060\ufeff\ufe0f`",
)
_EMPHASIS = re.compile(
    r"""(?<!\*) (?: \*{2,3} | (?<![a-z0-9])\* ) (?![\s*]) ([^*]++) (?<!\s) \*{1,3}
      | (?<!\w) _{1,3} (?![\s_]) ((?:[^_]|(?<=[^\W_])_(?=[^\W_]))++) (?<!\s) _{1,3} (?!\w)
      | ~~ ([^~]++) ~~""",
    re.VERBOSE,
)
_STOPS = " .!。।॥۔։።។။"
_ESCAPE = re.compile(r"\\(?=[_*$%#\[\]])")
_THOUSANDS = re.compile(r"(?<![\d,.])\d{1,3}(?:,\d{3})++(?!\d|,\d)")
# Scripts that put no space between words, and Korean, which joins its particles to them.
_UNSPACED = (
    "\u0e00-\u0eff\u0f00-\u109f\u1100-\u11ff\u1780-\u17ff\u2e80-\u9fff\uac00-\ud7af"
    "\uf900-\ufaff\U00020000-\U0003ffff"
)
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_IN_A_NUMBER_BEFORE = re.compile(r"(\d[.,]|(?<![\w.)\]])\.|(?<![\w%)\]-])-)\Z")
_IN_A_NUMBER_AFTER = re.compile(r"[.,](?!0{1,2}(?!\d))\d")


@lru_cache(maxsize=16)
def plain(text: str) -> str:
    """Without case, extra spacing, typographic variants, Markdown emphasis or digit grouping."""
    text = _ESCAPE.sub("", fold(text.translate(_PLAIN))).replace("i\u0307", "i")
    for _ in range(2):  # italics within bold
        text = _EMPHASIS.sub(lambda match: match[1] or match[2] or match[3], text)
    text = _THOUSANDS.sub(lambda match: match[0].replace(",", ""), text)
    return unicodedata.normalize("NFKC", text)


def contains(text: str, phrase: str) -> bool:
    haystack, pattern = plain(text), _pattern(phrase)
    position = 0
    while match := pattern.search(haystack, position):
        if _starts_whole(haystack, match.start()) and _ends_whole(haystack, match.end()):
            return True
        position = match.start() + 1
    return False


def same_text(text: str, phrase: str) -> bool:
    """Whether the text is the phrase, apart from any script's quotes and final stop."""
    return bool(_pattern(_bare(phrase)).fullmatch(_bare(text)))


def _bare(text: str) -> str:
    whole = plain(text)
    marks = {char for char in set(whole) if _is_quote(char)}
    return whole.lstrip("".join(marks) + " ¡").rstrip("".join(marks) + _STOPS) or whole


def _is_quote(char: str) -> bool:
    name = unicodedata.name(char, "")
    return char in "'《》〈〉【】" or "QUOTATION MARK" in name or "CORNER BRACKET" in name


@lru_cache(maxsize=4096)
def _pattern(phrase: str) -> re.Pattern[str]:
    """The phrase's characters, with what may stand between each two."""
    pieces = re.findall(r"( |(?<=\w)-(?=[^\W\d])|(?<=[^\W\d])-(?=\w))?(.)", plain(phrase))
    parts = [re.escape(pieces[0][1])] if pieces else []
    for (_, left), (gap, right) in pairwise(pieces):
        parts += [_joint(left, bool(gap), right), re.escape(right)]
    return re.compile("".join(parts))


def _joint(left: str, apart: bool, right: str) -> str:
    if left.isdecimal() and right.isdecimal():
        return " " if apart else ""
    if not (_in_word(left) and _in_word(right)):
        return "[ -]?" if apart and left.isalnum() and right.isalnum() else " ?"
    if left.isdecimal() or right.isdecimal():
        return "[ -]?"
    return "[ -]" if apart else ""


def _in_word(char: str) -> bool:
    lettered = char.isalnum() or char == "_" or unicodedata.category(char)[0] == "M"
    return lettered and not _IS_UNSPACED.match(char)


def _starts_whole(text: str, start: int) -> bool:
    if not start or not _in_word(text[start]):
        return True
    if text[start].isdecimal() and _IN_A_NUMBER_BEFORE.search(text, max(start - 2, 0), start):
        return False
    return not _in_word(text[start - 1])


def _ends_whole(text: str, end: int) -> bool:
    if end == len(text) or not _in_word(text[end - 1]):
        return True
    if text[end - 1].isdecimal() and _IN_A_NUMBER_AFTER.match(text, end):
        return False
    return not _in_word(text[end]) and text[end - 1 : end + 2] != "n't"


def _visible(phrase: str) -> str:
    if not plain(phrase):
        raise ValueError("is blank\nWrite some text here.")
    return phrase


Phrase = Annotated[str, AfterValidator(_visible)]
Phrases = Annotated[
    tuple[Phrase, ...],
    Field(min_length=1),
    BeforeValidator(as_list, json_schema_input_type=str | float | list[str | float]),
]
# Each item is a phrase, or a list of which any one will do.
Alternatives = Annotated[
    tuple[Phrases, ...],
    Field(min_length=1),
    BeforeValidator(as_list, json_schema_input_type=str | list[str | float | list[str | float]]),
]
