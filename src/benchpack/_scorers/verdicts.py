"""Short ways to a Score."""

from collections.abc import Iterable, Sequence

from benchpack._base.text import listed, one_line
from benchpack._spec.results import Score


def graded(value: float, evidence: str, pitfalls: Sequence[str] = ()) -> Score:
    """A pass at 1; below it a fail with partial credit, which names the pitfalls it equals."""
    if value >= 1:
        return Score(value=1, verdict="pass", evidence=evidence)
    if pitfalls:
        evidence += f"; same as the pitfall {quoted(pitfalls)}"
    return Score(value=float(value), verdict="fail", evidence=evidence, pitfalls=list(pitfalls))


def errored(evidence: str) -> Score:
    return Score(value=None, verdict="error", evidence=evidence)


def quoted(items: Iterable[str]) -> str:
    return listed(f'"{one_line(item, 60)}"' for item in items)


def excerpt(text: str) -> str:
    return f'"{one_line(text.strip())}"' if text.strip() else "nothing"
