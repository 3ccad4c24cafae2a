"""From an expected answer, or promptfoo's assertions, to the scorers that fit."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from benchpack._authoring.importing.choices import Choices, Chosen
from benchpack._authoring.importing.columns import fill, placeholders
from benchpack._authoring.importing.records import text_of
from benchpack._base.numbers import Number, parse_number, show_number
from benchpack._base.text import estimate_tokens
from benchpack._scorers.phrases import plain

_AFTER_WORKING = re.compile(r"(?:^|\s)####[ \t]*([^\s#].*)\Z")
_A_CODE = re.compile(r"0\d|\+\d{7}|\(\d+\)\Z")  # 007, a telephone number, a list's item
_WORDS_OF_A_PHRASE = 6
_TOKENS_OF_A_PHRASE = 15
_SAME_MEANING = "The answer gives the main facts of the reference, and contradicts none of them."
# A cell that starts with anything else is the whole expected text.
_PROMPTFOO_TYPES = (
    r"i?contains|equals|regex|starts-with|grade|javascript|fn|eval|python|ruby|file|webhook|similar"
    r"|factuality|classifier|cost|latency|levenshtein|perplexity|moderation|guardrails|bleu|gleu"
    r"|meteor|pi|g-eval|f-score|finish-reason|select-best|max-score|word-count|tool-call-f1"
    r"|(?:is|i?contains|llm|model-graded|context|answer|rouge|perplexity|trace|search)-[a-z0-9-]+"
)
_ASSERTION = re.compile(rf"((?:not-)?(?:{_PROMPTFOO_TYPES}))(?:\([\d.]+\))?(?::(.*))?", re.DOTALL)
_RUBRICS = ("llm-rubric", "grade", "model-graded-closedqa", "g-eval")
_NOT_BLANK = {"use": "regex", "name": "answered", "pattern": r"\S"}


@dataclass
class Checks:
    """What a row's expectations become."""

    scorers: list[dict[str, Any]] = field(default_factory=list)
    answers: list[str] = field(default_factory=list)  # that may pass them, the best first
    not_carried: list[str] = field(default_factory=list)
    ambiguous: str = ""  # a number with two readings, and the one taken
    request: str = ""  # for the form of answer that is scored


@dataclass(frozen=True)
class NumberStyle:
    decimal_comma: bool
    certain: bool


def number_style(values: Iterable[Any], delimiter: str) -> NumberStyle:
    """The column's other numbers tell whether 1,250 has decimals."""
    comma = point = False
    for text in (value for value in values if isinstance(value, str)):
        number = parse_number(text)
        clear = number is not None and number == parse_number(text, decimal_comma=True)
        if clear and (marks := re.findall(r"[.,](?=\d)", text)):
            # A mark that is repeated groups thousands, so the other one would mark decimals.
            repeated = marks.count(marks[-1]) > 1
            if marks[-1] == ("." if repeated else ","):
                comma = True
            else:
                point = True
    if comma != point:
        return NumberStyle(comma, certain=True)
    # Spreadsheets separate cells by semicolons where the comma marks decimals.
    return NumberStyle(False, certain=not comma and delimiter != ";")


def _judged_against(reference: str) -> dict[str, Any]:
    return {"use": "judge", "rubric": _SAME_MEANING, "reference": reference}


def choice_checks(chosen: Chosen) -> Checks:
    return Checks([chosen.scorer], [chosen.answer], request=chosen.request)


def checks_for(value: Any, style: NumberStyle) -> Checks:
    if isinstance(value, dict) and isinstance(value.get("text"), list):
        value = value["text"]  # as in SQuAD
    if isinstance(value, list) and not any(isinstance(each, list | dict) for each in value):
        texts = list(dict.fromkeys(filter(plain, map(text_of, value))))
        if len(texts) > 1:
            return _any_of(texts)
        value = texts[0] if texts else None
    if isinstance(value, list | dict):
        answer = json.dumps(value, ensure_ascii=False)
        return Checks([{"use": "json", "expect": value}], [answer]) if value else Checks()
    if isinstance(value, int | float) and not isinstance(value, bool):
        return Checks([{"use": "number", "expect": value}], [show_number(value)])
    text = text_of(value)
    return _from_text(text, style) if plain(text) else Checks()


def _from_text(text: str, style: NumberStyle) -> Checks:
    final = _AFTER_WORKING.search(text)
    answer = final[1] if final else text
    number = parse_number(answer, decimal_comma=style.decimal_comma)
    if number is not None and not _A_CODE.match(answer):
        return _from_number(number, answer, text, style)
    if final and (chosen := Choices([answer]).read(answer, "")):
        return choice_checks(chosen)
    return _any_of([answer]) if _is_phrase(answer) else _any_of([text])


def _from_number(number: Number, written: str, text: str, style: NumberStyle) -> Checks:
    answers = [text, show_number(number), repr(number)]
    checks = Checks([{"use": "number", "expect": number}], answers)
    if not style.certain and number != parse_number(written, decimal_comma=True):
        checks.ambiguous = f"{written} is {show_number(number)}"
    return checks


def _any_of(texts: list[str]) -> Checks:
    if not all(map(_is_phrase, texts)):
        return Checks([_judged_against("\n\nOr: ".join(texts))], texts)
    phrases = [bare if plain(bare := text.rstrip(".。")) else text for text in texts]
    return Checks([{"use": "includes", "any" if len(texts) > 1 else "all": phrases}], texts)


def _is_phrase(text: str) -> bool:
    words = len(text.split())
    short = estimate_tokens(text) <= _TOKENS_OF_A_PHRASE or (words == 1 and text.isascii())
    return short and words <= _WORDS_OF_A_PHRASE


def promptfoo_checks(cells: list[Any], variables: Mapping[str, Any]) -> Checks:
    """promptfoo's assertions as scorers."""
    checks = Checks()
    pieces: list[str] = []
    for written, kind, value in (each for cell in cells for each in _assertions(cell)):
        values = [fill(each, variables).strip() for each in value]
        scorer = _scorer(kind, values) if values and all(map(_is_usable, values)) else None
        if scorer is None:
            checks.not_carried.append(written)
            continue
        checks.scorers.append(scorer)
        if kind in ("equals", "starts-with", "factuality", "model-graded-factuality"):
            pieces.insert(0, values[0])
        elif kind == "regex":  # if it is nearly plain text; the scorers will tell
            pieces.append(re.sub(r"^\^|\$$|\\b|\\(?=\W)", "", values[0]))
        elif "contains" in kind and not kind.startswith("not-"):
            pieces += values[:1] if kind.endswith("-any") else values
    if checks.scorers and all(scorer.get("absent") for scorer in checks.scorers):
        checks.scorers.append(dict(_NOT_BLANK))
    checks.answers = [" ".join(pieces), *pieces] if pieces else []
    return checks


def promptfoo_threshold(variables: Mapping[str, Any]) -> float | None:
    with suppress(ValueError):
        mark = float(text_of(variables.get("__threshold", variables.get("threshold"))))
        return mark if 0 < mark < 1 else None
    return None


def _assertions(cell: Any) -> Iterator[tuple[str, str, list[str]]]:
    """Each as it is written, with its type and its values."""
    if isinstance(cell, list):
        yield from (each for item in cell for each in _assertions(item))
    elif isinstance(cell, dict):
        kind, value = str(cell.get("type")), cell.get("value")
        values = value if isinstance(value, list) and kind.endswith(("-any", "-all")) else [value]
        plain_one = not isinstance(value, dict) and cell.keys() <= {"type", "value", "metric"}
        yield text_of(cell), kind if plain_one else "", [text_of(each) for each in values]
    elif text := text_of(cell):
        match = _ASSERTION.fullmatch(text)
        kind, value = (match[1], match[2] or "") if match else ("equals", text)
        yield text, kind, value.split(",") if kind.endswith(("-any", "-all")) else [value]


def _is_usable(value: str) -> bool:
    templated = placeholders(value) or "{%" in value
    return bool(plain(value)) and not templated and not value.startswith("file://")


def _scorer(kind: str, values: list[str]) -> dict[str, Any] | None:
    if kind in _RUBRICS:
        return {"use": "judge", "rubric": values[0]}
    if kind in ("factuality", "model-graded-factuality"):
        return _judged_against(values[0])
    if kind == "equals":
        return {"use": "equals", "expect": values[0]}
    if (pattern := _pattern(kind.removeprefix("not-"), values)) is None:
        return None
    if kind.startswith("not-"):
        return {"use": "regex", "pattern": pattern, "absent": True}
    return {"use": "regex", "pattern": pattern}


def _pattern(kind: str, values: list[str]) -> str | None:
    """Not `includes`, which wants whole words: promptfoo finds "algorithm" in "algorithms"."""
    import regex

    if kind == "regex":
        with suppress(regex.error, RecursionError, OverflowError):
            return str(regex.compile(values[0]).pattern)
        return None
    literals = [regex.escape(value, literal_spaces=True) for value in values]
    caseless = "(?i)" if kind.startswith("icontains") else ""
    match kind.removeprefix("i"):
        case "contains" | "contains-any":
            return caseless + "|".join(literals)
        case "contains-all":
            return caseless + r"(?s)\A" + "".join(f"(?=.*{each})" for each in literals)
        case "starts-with":
            return rf"\A{literals[0]}"
        case "equals":
            return rf"\A\s*{literals[0]}\s*\Z"
    return None
