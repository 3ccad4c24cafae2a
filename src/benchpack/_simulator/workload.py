"""Agent work as sizes, in the form that the simulator plays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from benchpack._context import Entry

Missable = Literal["exact_evidence", "raw_content", "local_detail"]


@dataclass(frozen=True, slots=True)
class Need:
    """A chance that later work needs the results of a turn, and what is read if they are gone."""

    kind: Missable
    turn: int
    probability: float
    result_tokens: int
    range_tokens: int
    file_tokens: int  # 0 if the turn read no file


@dataclass(frozen=True, slots=True)
class Step:
    """One request, and what joins the history after it."""

    output_tokens: int
    entries: Sequence[Entry]
    pause_seconds: float = 0  # since the request before
    density: float = 1  # as the live run measured it before this request


@dataclass(frozen=True, slots=True)
class Turn:
    user: Entry
    steps: Sequence[Step]
    working_evidence: frozenset[int] = frozenset()  # by position among the turn's results
    needs_at_start: Sequence[Need] = ()
    needs_at_end: Sequence[Need] = ()
    needs_once_stored: Sequence[Need] = ()


@dataclass(frozen=True, slots=True)
class Conversation:
    name: str
    fixed_tokens: int
    turns: Sequence[Turn]
    tools: int = 10  # how many the agent is offered
    has_intents: bool = False  # its tools and calls carry the intent runner's notes
    # A recorded trial is planned in our estimate of tokens and billed in its provider's count.
    scale: float = 1
    summaries: Sequence[int | None] = ()  # their recorded sizes, in order; None for a failed one
    fitted: int = 0  # the longest prompt that the model is known to have taken
