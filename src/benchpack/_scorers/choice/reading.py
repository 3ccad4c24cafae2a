"""Which labels an answer chooses.

Each mention of an option becomes one character, so that the patterns here see only the answer's
shape. A sentence states a choice when a list of labels stands where an answer would.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

from benchpack._scorers.choice import words as w
from benchpack._scorers.choice.labels import is_letter
from benchpack._scorers.choice.markup import MARK, plain_lines

MOST_OPTIONS = 1000
_FIRST = 0xE100
_LABEL = f"[{chr(_FIRST)}-{chr(_FIRST + MOST_OPTIONS)}]"
_REACH = 200  # characters on either side of a label that can bear on it

_ITEM = rf"{MARK}?(?:{w.OPTION} ?)?(?:[(\[【] ?)?{_LABEL}(?: ?[)\]】])?"
_LIST = rf"{_ITEM}(?: ?[,;、&+]? ?(?:{w.AND} ?)?{_ITEM})*+"
_LISTS = re.compile(_LIST)
_LABELS = re.compile(_LABEL)
_ONLY_LIST = re.compile(rf"{_LIST}[.,。]?")
_ENTRY = re.compile(rf"\|? ?(?:\w+ )?{_ITEM}")
_SENTENCE_END = re.compile(rf"(?<=[.!?])(?<!^{_LABEL}\.) |(?<=。)")
_OFFERED = re.compile(rf"\(?{_LABEL}(?: ?(?:[/,]|{w.OR}) ?{_LABEL})+\)?(?= ?:)")

# What stands before the list.
_CLAUSE_END = re.compile(r"[,;](?! ?$)")
_GAP = rf"(?: ?(?:{w.FILLER}|{w.OPTION}))* ?$"
_AFTER_SIGN = re.compile(rf"(?:[:=→]|[-=]>){_GAP}")
_AFTER_VERB = re.compile(rf"{w.IS}{_GAP}")
_AFTER_NAME = re.compile(rf"{w.ANSWER} ?[-–—]?{_GAP}")
_AFTER_ASIDE = re.compile(rf"\w+, ?$|(?i:so |therefore |thus |hence |only )?{_GAP}")
_NAMED = re.compile(f"{w.ANSWER}|{w.RIGHT} {w.OPTION}")
_WITHHELD = re.compile(f"{w.NOT}|{w.OR}(?= ?(?:{MARK}|$))|^{w.OR} {w.ANSWER}|{w.DOUBT}|[❌✗✘]")

# What follows it.
_ENDS = re.compile(rf"{w.POLITE}?(?: ?(?:$|[.,;:!。(—–]|- |{w.BECAUSE})| it\b)")
_PRAISED = re.compile(rf" ?(?:{w.IS}|が)(?: ?{w.FILLER})* ?{w.RIGHT}")
_DISMISSED = re.compile(rf"\W*(?:(?:it |this |that |which )?{w.IS} ?)?{w.NOT}(?: ?{w.RIGHT})?\W*$")
_REASON = re.compile(f"{w.BECAUSE}|{w.NOT}")
_WAVERS = re.compile(f"{w.OR}|{w.DOUBT}|{w.SECOND_THOUGHT}")
_IN_A_NAME = re.compile(rf"\b(?!{w.OPTION}|{w.OR})[A-Z][a-z]+ {_LABEL}(?![):] ?\w)")  # Vitamin C
_DISCUSSES = re.compile(rf"^{_ITEM}[:.)]|, but\b")


class _Firmness(IntEnum):
    IN_PROSE = 1  # "The claim is true."
    SET_APART = 2  # opens or closes the answer, alone or after a colon
    NAMED = 3  # "Answer: B", a box, an <answer>


@dataclass(frozen=True)
class _Statement:
    sentence: int
    labels: frozenset[str]
    firmness: _Firmness


@dataclass(frozen=True)
class Reading:
    chosen: tuple[str, ...] = ()
    doubt: str = ""  # why nothing counts as chosen


def read_choice(answer: str, options: Mapping[str, str], *, several: bool) -> Reading:
    """`options` maps each label to its text, which may be empty."""
    labels = list(options)
    lines = _gathered(list(map(_Mentions(options, several).shape, plain_lines(answer))))
    sentences = list(_sentences(lines))
    statements = [
        statement
        for number, (text, at_edge, in_review) in enumerate(sentences)
        for statement in _statements(number, text, at_edge, in_review)
    ]

    def named(marks: frozenset[str]) -> tuple[str, ...]:
        return tuple(labels[ord(mark) - _FIRST] for mark in sorted(marks))

    if not statements:
        seen = named(_labels_in("".join(lines)))
        what = f"mentions {', '.join(sorted(seen))} but states no choice"
        return Reading(doubt=what if seen else "names no option")
    firmest = max(each.firmness for each in statements)
    *earlier, last = (each for each in statements if each.firmness == firmest)
    # A named answer may be corrected after more thought; two in a row are a hedge.
    rivals = [
        each.labels
        for each in earlier
        if firmest < _Firmness.NAMED or last.sentence - each.sentence < 2
    ]
    rivals += [_labels_in(text) for text, _, _ in sentences[last.sentence + 1 :] if _reopens(text)]
    if others := frozenset().union(*rivals) - last.labels:
        first, second = ", ".join(named(last.labels)), ", ".join(named(others))
        return Reading(doubt=f"offers {second} as well as {first}")
    if any(_DISMISSED.match(text) for text, _, _ in sentences[last.sentence + 1 :][:1]) and all(
        map(is_letter, labels)
    ):
        return Reading(doubt=f"takes back {', '.join(named(last.labels))}")
    return Reading(named(last.labels))


class _Mentions:
    """Turns each label, and each option's text, into that option's character."""

    def __init__(self, options: Mapping[str, str], several: bool) -> None:
        self._several = several
        self._marks: dict[str, str] = {}
        for index, text in enumerate(options.values()):
            self._marks.setdefault(_spelling(text), chr(_FIRST + index))
        self._marks |= {_spelling(label): chr(_FIRST + i) for i, label in enumerate(options)}
        self._marks.pop("", None)
        self._letters = {label.lower() for label in options if is_letter(label)}
        either = "|".join(map(_whole, sorted(self._marks, key=len, reverse=True)))
        self._pattern = re.compile(either or "(?!)", re.IGNORECASE)

    def shape(self, line: str) -> str:
        if self._several:
            line = _RUN.sub(self._spread, line)
        return _REPEATED.sub(r"\1", self._pattern.sub(self._mark, line))

    def _spread(self, run: re.Match[str]) -> str:
        """AC is A, C."""
        letters = run[0].lower()
        in_order = all(a < b for a, b in pairwise(letters)) and self._letters.issuperset(letters)
        return ", ".join(run[0]) if in_order else run[0]

    def _mark(self, found: re.Match[str]) -> str:
        text, line = found[0], found.string
        before = line[max(found.start() - 3, 0) : found.start()]
        if _is_a_word(text, before, line[found.end() : found.end() + 20]):
            return text
        return self._marks.get(text.lower(), text)


_RUN = re.compile(r"\b[A-Z]{2,8}\b")
# A label with its own text, in either order: "B) Paris", "Paris (B)".
_REPEATED = re.compile(rf"\(?({_LABEL})\)?[.:,]? ?[-–—]? ?(?:\((?:{w.OPTION} )?\1\)|\1)")
_GOES_ON = re.compile(rf" (?!{w.AND}|{w.OR}|{w.IS}|{w.BECAUSE}|it\b)[^\W\dA-Z]")
_JOINS = re.compile(r" \(?[A-ZА-Я]")


def _is_a_word(text: str, before: str, after: str) -> bool:
    """ "A good guess", "I think" and the "y" of "A y C" name no option."""
    if not is_letter(text):  # "Yes, no doubt"
        return text.islower() and bool(_GOES_ON.match(after))
    if text.islower():
        return bool(_GOES_ON.match(after) or _JOINS.match(after))
    opens = not before or before.endswith((". ", ": ", "! ", "? "))
    return (text == "I" or (text == "A" and opens)) and bool(_GOES_ON.match(after))


def _spelling(text: str) -> str:
    return " ".join(plain_lines(text) or [text]).lower().rstrip(".")


def _whole(spelling: str) -> str:
    if re.match(f"[{w.UNSPACED}]", spelling):
        return rf"(?:(?<!\w)|(?<=[是为は])){re.escape(spelling)}(?={w.POLITE}|(?!\w))"
    return rf"(?<!{w.LETTER})(?<!\w['’.-]){re.escape(spelling)}(?!{w.LETTER}|['’.-]{w.LETTER})"


def _gathered(lines: list[str]) -> list[str]:
    """Lines that hold only labels are one list, which belongs to a heading just above it."""
    groups: list[list[str]] = []
    for line in lines:
        above = groups[-1][-1] if groups else ""
        heading = above.endswith(":") or (len(above) < 30 and _AFTER_NAME.search(above))
        if _ONLY_LIST.fullmatch(line) and (heading or _ONLY_LIST.fullmatch(above)):
            groups[-1][-1] = above.rstrip(".。")
            groups[-1].append(line)
        else:
            groups.append([line])
    return [" ".join(group) for group in groups]


def _sentences(lines: list[str]) -> Iterator[tuple[str, bool, bool]]:
    """Each sentence, whether it opens or closes the answer, and whether it is in a review."""
    split = [[each for each in _SENTENCE_END.split(line) if each] for line in lines]
    entries = [bool(_ENTRY.match(line)) and not _ONLY_LIST.fullmatch(line) for line in lines]
    led_by = {_LABELS.findall(line)[0] for line, e in zip(lines, entries, strict=True) if e}
    for row, sentences in enumerate(split):
        for column, text in enumerate(sentences):
            last = row == len(split) - 1 and column == len(sentences) - 1
            in_review = entries[row] and len(led_by) > 1
            yield text, last or row == column == 0, in_review


def _statements(number: int, text: str, at_edge: bool, in_review: bool) -> Iterator[_Statement]:
    text = _OFFERED.sub("", text)
    for found in _LISTS.finditer(text):
        head = text[max(found.start() - _REACH, 0) : found.start()]
        tail = text[found.end() : found.end() + _REACH]
        labels = _labels_in(found[0])
        firmness = _firmness(head, found[0], tail)
        placed = firmness == _Firmness.NAMED or (at_edge and not in_review)
        if firmness and placed and not _undone(head, tail, labels):
            yield _Statement(number, labels, firmness)


def _firmness(head: str, listed: str, tail: str) -> _Firmness | None:
    clause = _CLAUSE_END.split(head)[-1]
    if _WITHHELD.search(clause):
        return None
    if _PRAISED.match(tail):
        return _Firmness.NAMED if _NAMED.search(tail[:40]) else _Firmness.IN_PROSE
    if not (_ENDS.match(tail) or (listed.endswith(")") and not _WAVERS.match(tail.lstrip()))):
        return None
    after_sign, after_verb = _AFTER_SIGN.search(clause), _AFTER_VERB.search(clause)
    if MARK in listed or _AFTER_NAME.search(clause):
        return _Firmness.NAMED
    if (after_sign or after_verb) and _NAMED.search(clause[-40:]):
        return _Firmness.NAMED
    if _LABELS.search(clause):  # said of another option: "A: true"
        return None
    if after_sign or _AFTER_ASIDE.fullmatch(head):
        return _Firmness.SET_APART
    return _Firmness.IN_PROSE if after_verb else None


def _undone(head: str, tail: str, labels: frozenset[str]) -> bool:
    """Whether the rest of its sentence makes it a question, a hedge or one entry of a review."""
    if tail.rstrip(")").endswith("?"):
        return True
    if not tail.startswith(",") and _DISMISSED.match(tail):
        return True
    if _labels_in(head) - labels and _WAVERS.search(head) and not _REASON.search(head):
        return True
    # Another option in the same breath is a hedge, unless it comes within a reason or a denial.
    return bool(_labels_in(_IN_A_NAME.sub("", _REASON.split(tail)[0])) - labels)


def _reopens(sentence: str) -> bool:
    """Whether a later sentence holds out an option, and does not merely discuss one."""
    return bool(_WAVERS.search(sentence[:_REACH])) and not (
        _REASON.search(sentence) or _DISCUSSES.search(sentence)
    )


def _labels_in(text: str) -> frozenset[str]:
    return frozenset(_LABELS.findall(text))
