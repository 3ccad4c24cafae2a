"""From an answer in JSON, tags, LaTeX or Markdown to plain lines."""

import json
import re
import unicodedata
from collections.abc import Iterator
from typing import Any

from benchpack._base.strict_json import json_spans
from benchpack._scorers.choice.words import ANSWER

MARK = "\ue000"  # stands before what the markup sets apart as the answer

_PRIVATE = re.compile("[\ue000-\uf8ff\u200b-\u200f\u2060\ufeff\ufe0f]")
_STYLE = re.compile(r"\\(?:text|math|operatorname|bold)[a-z]*\s*\{([^{}]*)\}")
_BOX = re.compile(r"\\(?:boxed|fbox)\s*\{([^{}]*)\}|\[\[([^\[\]]*)\]\]")
_HTML = re.compile(r"</?(?:b|i|u|em|strong|code|span|mark)>", re.IGNORECASE)
_ELEMENT = re.compile(r"<([\w-]{1,40})(?: [^<>]{0,200})?>([^<]*)</\1>")
_TAG = re.compile(r"</?[\w-]{1,40} ?/?>")
_FENCE = re.compile(r"^ *(?:```|~~~)\w* *$", re.MULTILINE)
_BULLET = re.compile(r"^(?:[#>]+ *|[-+•] +)+")
_DECORATION = re.compile(r"\\[()\[\],; ]|[*`$\"“”„«»「」『』{}✅✔✓]|(?<!\w)['‘_]++|['’_]++(?!\w)")
_STRUCK = re.compile(r"~~[^~\n]*~~")
_NAMES_ANSWER = re.compile(ANSWER, re.IGNORECASE)


def plain_lines(answer: str) -> list[str]:
    text = _without_json(answer)
    text = _PRIVATE.sub("", unicodedata.normalize("NFKC", text))
    text = _STYLE.sub(r"\1", _STYLE.sub(r"\1", _STRUCK.sub("", text)))
    text = _BOX.sub(lambda box: f" {MARK}{(box[1] or box[2] or '').strip()}", text)
    text = _ELEMENT.sub(_element, _HTML.sub("", text))
    text = _DECORATION.sub("", _FENCE.sub("", _TAG.sub("\n", text)))
    lines = (_BULLET.sub("", " ".join(line.split())) for line in text.splitlines())
    return [line for line in lines if any(map(str.isalnum, line))]


def _element(element: re.Match[str]) -> str:
    name, content = element[1].replace("_", " "), element[2].strip()
    return f" {MARK}{content}\n" if _NAMES_ANSWER.search(name) else f"\n{name}: {content}\n"


def _without_json(text: str) -> str:
    """Each object becomes `key: value` lines; if a key names the answer, only that one."""
    pieces, done = [], 0
    for source, value in json_spans(text):
        start = text.index(source, done)
        if not isinstance(value, dict):
            continue
        try:  # as pairs, so that a key given twice shows both its values
            entries = list(_entries(json.loads(source, object_pairs_hook=tuple)))
        except RecursionError:
            continue
        named = [entry for entry in entries if _NAMES_ANSWER.search(entry[0])]
        pieces += [text[done:start], *(f"{key}: {each}" for key, each in named or entries)]
        done = start + len(source)
    return "\n".join([*pieces, text[done:]])


def _entries(pairs: tuple[tuple[str, Any], ...]) -> Iterator[tuple[str, str]]:
    for key, value in pairs:
        if isinstance(value, tuple):
            yield from _entries(value)
        else:
            items = value if isinstance(value, list) else [value]
            yield key.replace("_", " "), " ".join(", ".join(map(str, items)).split())
