"""YAML 1.2 to plain data, with the place of every key and value.

It is built from the parser's events, so that nesting and alias expansion are bounded
before they cost anything.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate
from typing import Any, Self

from ruamel.yaml import YAML
from ruamel.yaml import events as ev
from ruamel.yaml.error import YAMLError

from benchpack._base import limits
from benchpack._base.errors import BenchError, Problem, bad_input
from benchpack._base.text import one_line, well_formed, wrong_wrapping
from benchpack._spec.base import KeyPath

Position = tuple[int, int]
Positions = dict[KeyPath, tuple[Position, Position]]  # of the key, and of the value

_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_INTEGER = re.compile(r"[-+]?[0-9]{1,300}")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+\.?[0-9]*)([eE][-+]?[0-9]{1,2})?")
_OLD_LINE_BREAK = re.compile("[\x85\u2028\u2029]")  # the two parsers differ on these
_NO_BREAK_SPACE = re.compile(r"^[ -]*(\w+:)?\xa0")
# Valid YAML that does not say what its writer meant: plain text, and what follows it.
_LOST_NUMBER = re.compile(r" #\d")
_CUT_AMOUNT = re.compile(r"(?<=\d),\d{3}(?!\d)(?P<more> \w)?")
_SYNTAX_FIXES = {
    "'\\t'": "Indent with spaces, not tabs.",
    "mapping values": 'Quote text that contains ": ", and check the indentation.',
    "escape": "Use single quotes around text with backslashes.",
}


class _KeepsSpelling:
    """A number that remembers how it was written, for a field that wants text: 1.10, 007."""

    spelling: str

    @classmethod
    def parse(cls, spelling: str) -> Self:
        number = cls(spelling)  # type: ignore[call-arg]
        number.spelling = spelling
        return number

    def __str__(self) -> str:
        return self.spelling


class SpelledInt(_KeepsSpelling, int):
    pass


class SpelledFloat(_KeepsSpelling, float):
    pass


def parse_yaml(text: str, name: str) -> tuple[Any, Positions, list[Problem]]:
    """The data, its positions, and the problems that did not stop the reading."""
    if wrapped := wrong_wrapping(text):
        raise bad_input(name, *wrapped)
    if len(text) > limits.YAML_VALUES and fewest_values(text) > limits.YAML_VALUES:
        raise _too_many_values(name)
    # The C parser is many times faster, but refuses some of YAML 1.2 and explains errors less well.
    if not _OLD_LINE_BREAK.search(text):
        with suppress(YAMLError, UnicodeError):
            return _Builder(YAML(typ="safe").parse(text), text, name).result()
    builder = _Builder(YAML(typ="safe", pure=True).parse(text), text, name)
    try:
        return builder.result()
    except YAMLError as error:
        raise BenchError(*builder.problems, _syntax_problem(error, text, name)) from None


def fewest_values(text: str) -> int:
    """A lower bound on a file's values, counted in C in a twentieth of the time of reading it.

    The scanner has more tokens than the parser has events: one more for each item of a list, two
    for each pair of a mapping and a third for its comma, and one for each anchor, tag or marker.
    """
    from _ruamel_yaml import CParser

    brackets = re.sub(r"[^\[\]{}]+", "", text)
    depths = [0, *accumulate(1 if bracket in "[{" else -1 for bracket in brackets)]
    if max(depths) - min(depths) > limits.NESTING:  # which would take the scanner very long
        return 0
    try:
        surplus: int = CParser(text).raw_scan() - CParser(text).raw_parse()
    except (YAMLError, UnicodeError):
        return 0
    most_pairs = text.count(":") + text.count("?")
    most_others = sum(map(text.count, ("&", "!", "%", "---", "...")))
    # The root is a value too, and a document's two events need no token.
    return surplus + 3 - most_pairs - min(most_pairs, text.count(",")) - most_others


def _too_many_values(place: str) -> BenchError:
    cause = f"the file has more than {limits.YAML_VALUES:,} values"
    return bad_input(place, cause, "Keep the cases in a .jsonl file, and data under data.")


def _syntax_problem(error: Exception, text: str, name: str) -> Problem:
    mark = getattr(error, "problem_mark", None)
    cause = getattr(error, "problem", None) or str(error).splitlines()[0]
    if (context := getattr(error, "context_mark", None)) and mark and context.line != mark.line:
        cause += f" ({getattr(error, 'context', '')} from line {context.line + 1})"
    fixes = (fix for sign, fix in _SYNTAX_FIXES.items() if sign in cause)
    fix = next(fixes, "Check the indentation, quotes and brackets here and on the line above.")
    near = text.split("\n", mark.line + 1)[max(mark.line - 1, 0) : mark.line + 1] if mark else []
    if any(map(_NO_BREAK_SPACE.search, near)):
        fix = "Replace the no-break spaces here or on the line above with plain ones."
    place = f"{name}:{mark.line + 1}:{mark.column + 1}" if mark else name
    return Problem(place, f"not valid YAML: {cause}", fix)


def _position(event: Any) -> Position:
    return event.start_mark.line + 1, event.start_mark.column + 1


def _text(event: Any) -> str:
    """JSON writes an emoji as two escapes, which the parser leaves apart."""
    if event.value.isascii():
        return str(event.value)
    return well_formed(
        event.value.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    )


def _scalar(event: Any) -> Any:
    text = _text(event)
    if event.style or str(event.tag).endswith(":str"):
        return text
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if _INTEGER.fullmatch(text):
        return int(text) if str(int(text)) == text else SpelledInt.parse(text)
    return SpelledFloat.parse(text) if len(text) < 200 and _FLOAT.fullmatch(text) else text


class _Builder:
    def __init__(self, events: Iterator[Any], text: str, name: str) -> None:
        self.events = events
        self.text = text
        self.name = name
        self.positions: Positions = {}
        self.problems: list[Problem] = []
        self.anchors: dict[str, tuple[Any, int, int]] = {}  # with size and height
        self.size = 0  # values so far, with aliases expanded
        self.aliased = 0
        self.deepest = 0  # within the value being read

    def result(self) -> tuple[Any, Positions, list[Problem]]:
        return self.document(), self.positions, self.problems

    def document(self) -> Any:
        data = None
        for event in self.events:
            if isinstance(event, ev.DocumentStartEvent):
                first = next(self.events)
                if data is None:
                    data = self.value(first, (), _position(first))
                elif not (isinstance(first, ev.ScalarEvent) and first.value == ""):
                    raise self.refuse(event, "a second YAML document starts", 'Remove the "---".')
        return data

    def place(self, event: Any) -> str:
        return "{}:{}:{}".format(self.name, *_position(event))

    def refuse(self, event: Any, cause: str, fix: str) -> BenchError:
        return bad_input(self.place(event), cause, fix)

    def value(self, event: Any, path: KeyPath, key_position: Position) -> Any:
        self.positions[path] = key_position, _position(event)
        if isinstance(event, ev.AliasEvent):
            return self.alias(event, path)
        if len(self.positions) > limits.YAML_VALUES:
            raise _too_many_values(self.place(event))
        outside, self.deepest = self.deepest, 0
        self.reach(event, len(path))
        if event.tag and not str(event.tag).startswith("tag:yaml.org,2002:"):
            raise self.refuse(event, f"tags such as {event.tag} are not read", "Quote the text.")
        before = self.size
        if isinstance(event, ev.ScalarEvent):
            value = _scalar(event)
            if not event.style:
                self.check_plain(event, value)
            self.size += len(event.value) // 100
        elif isinstance(event, ev.SequenceStartEvent):
            value = [
                self.value(item, (*path, index), _position(item))
                for index, item in enumerate(self.until(ev.SequenceEndEvent))
            ]
        else:
            value = self.mapping(path)
        self.size += 1
        if event.anchor:
            self.anchors[event.anchor] = value, self.size - before, self.deepest - len(path)
        self.deepest = max(self.deepest, outside)
        return value

    def reach(self, event: Any, depth: int) -> None:
        self.deepest = max(self.deepest, depth)
        if depth > limits.NESTING:
            raise self.refuse(event, f"is nested deeper than {limits.NESTING}", "Flatten it.")

    def check_plain(self, event: Any, value: Any) -> None:
        end, is_text = event.end_mark.index, isinstance(value, str)
        if is_text and _LOST_NUMBER.match(self.text, end):
            cause = f'" #" starts a comment, so the text ends after "{one_line(value[-30:])}"'
            fix = 'Quote the text, or put a space after the "#" of a comment.'
        elif (cut := _CUT_AMOUNT.match(self.text, end)) and (is_text or cut["more"]):
            cause = f'the comma ends the item after "{one_line(event.value[-30:])}"'
            fix = "Quote the text, or put a space after a comma between items."
        else:
            return
        self.problems.append(Problem(self.place(event), cause, fix))

    def until(self, end: type) -> Iterator[Any]:
        while not isinstance(event := next(self.events), end):
            yield event

    def alias(self, event: Any, path: KeyPath) -> Any:
        if event.anchor not in self.anchors:
            fix = f'Define &{event.anchor} above it, or quote text that starts with "*".'
            raise self.refuse(event, f"unknown alias *{event.anchor}", fix)
        value, size, height = self.anchors[event.anchor]
        self.reach(event, len(path) + height)
        self.size += size
        self.aliased += size
        if self.aliased > limits.ALIAS_VALUES:
            cause = f"aliases expand to more than {limits.ALIAS_VALUES:,} values"
            raise self.refuse(event, cause, "Use fewer aliases of aliases.")
        return value

    def mapping(self, path: KeyPath) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for event in self.until(ev.MappingEndEvent):
            if not isinstance(event, ev.ScalarEvent):
                fix = 'Quote text that starts with a bracket, as in "{{name}}".'
                raise self.refuse(event, "a key must be plain text", fix)
            key = _text(event)
            if key in own:
                line = self.positions[(*path, key)][0][0]
                cause = f'"{key}" appears twice, on lines {line} and {_position(event)[0]}'
                self.problems.append(Problem(self.place(event), cause, "Merge the two."))
            value = self.value(next(self.events), (*path, key), _position(event))
            if key != "<<" or event.style:
                own[key] = value
                continue
            for source in value if isinstance(value, list) else [value]:
                if not isinstance(source, dict):
                    raise self.refuse(event, '"<<" merges mappings only', "Give it a mapping.")
                merged = source | merged
        return merged | own
