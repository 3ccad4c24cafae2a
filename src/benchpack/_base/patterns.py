"""A pack's regular expressions, bounded in size and in time."""

import re
import time
from itertools import islice
from typing import Any

from benchpack._base import limits
from benchpack._base.text import one_line

_OWN_SHARE = 0.9
_PIECE = re.compile(
    r"\\.|\[\^?\]?(?:\\.|[^\]\\])*+\]|\{(?P<times>\d{1,12})(?:,\d*)?\}|.", re.DOTALL
)


def matches(pattern: str, text: str, most: int | None = None) -> list[str]:
    """Of each match, the first group that took part, or else all of it."""
    found = _search(pattern, text, most)
    return [
        next((group for group in each.groups() if group is not None), each[0]) for each in found
    ]


def _search(pattern: str, text: str, most: int | None) -> list[Any]:
    """The library's time-out counts other threads' work too, so it is raised until ours is up."""
    import regex

    allowed = limits.REGEX_SECONDS
    while True:
        started = time.thread_time()
        try:
            return list(islice(regex.finditer(pattern, text, timeout=allowed), most))
        except TimeoutError:
            if time.thread_time() - started >= limits.REGEX_SECONDS * _OWN_SHARE:
                break
            allowed *= 2
    cause = f"/{one_line(pattern, 80)}/ ran for more than {limits.REGEX_SECONDS:g} seconds"
    raise TimeoutError(f"{cause}. Remove its nested repeats.")


def refusal(pattern: str) -> str | None:
    """Why a pattern cannot be used: a cause, and a fix on the next line."""
    import regex

    if _unrolled_size(pattern) > limits.REGEX_PIECES:
        cause = f"is longer than {limits.REGEX_PIECES:,} characters with its repeats written out"
        return f"{cause}\nUse smaller counts in braces, or + and *."
    try:
        regex.compile(pattern)
    except (regex.error, RecursionError, OverflowError) as error:
        fix = "Put a backslash before a character that is meant literally."
        return f"is not a regular expression: {error}\n{fix}"
    return None


def _unrolled_size(pattern: str) -> int:
    """Compiling copies what a count repeats, so (a{2000}){2000} would take a gigabyte."""
    groups, last = [0], 0
    for piece in _PIECE.finditer(pattern):
        if piece[0] == "(":
            groups.append(0)
            continue
        if piece["times"]:
            groups[-1] -= last
            last = min(last * max(int(piece["times"]), 1), limits.REGEX_PIECES + 1)
        else:
            last = groups.pop() if piece[0] == ")" and len(groups) > 1 else 1
        groups[-1] += last
    return sum(groups)
