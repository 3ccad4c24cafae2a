"""The labels that an answer may choose among, where a pack does not list them all."""

import unicodedata
from collections.abc import Iterable, Sequence

from benchpack._base.text import fold

# Answers that imply their opposite. Any other pair is given as `options`.
_PAIRS = """
    yes/no true/false valid/invalid correct/incorrect ja/nein wahr/falsch richtig/falsch oui/non
    vrai/faux sí/no sì/no verdadero/falso vero/falso sim/não verdadeiro/falso ja/nee ja/nej tak/nie
    да/нет evet/hayır 是/否 对/错 正确/错误 はい/いいえ 예/아니요 نعم/لا
"""
PAIRS = [tuple(pair.split("/")) for pair in _PAIRS.split()]


def is_letter(label: str) -> bool:
    """Of an alphabet that has capitals; one Chinese character is a word."""
    return len(label) == 1 and label.lower() != label.upper()


def pair_of(label: str, beside: Iterable[str] = ()) -> tuple[str, ...]:
    """The known pair that has this label, at best one whose other half is in `beside`."""
    seen = set(beside)
    pairs = [pair for pair in PAIRS if fold(label) in pair]
    return next((pair for pair in pairs if seen.issuperset(pair)), pairs[0] if pairs else ())


def implied_labels(expected: Sequence[str]) -> list[str]:
    """The expected labels, and the others of their sort."""
    others: Iterable[str]
    if all(map(is_letter, expected)):
        others = _alphabet(expected[0].upper())
    elif all(label.isdecimal() for label in expected):
        others = map(str, range(21))
    else:
        others = [half for label in expected for half in pair_of(label)]
    own = set(map(fold, expected))
    return [*expected, *(label for label in others if fold(label) not in own)]


def _alphabet(capital: str) -> list[str]:
    script = unicodedata.name(capital[0], "").partition(" ")[0]
    near = map(chr, range(max(ord(capital[0]) - 32, 0), ord(capital[0]) + 32))
    return [c for c in near if c.isupper() and unicodedata.name(c, "").startswith(script)]
