"""The workload file, which is DuckAgent's JSON, and its translation into conversations."""

from pathlib import Path
from typing import Annotated, Literal, get_args

from pydantic import Field, ValidationError

from benchpack._base import limits
from benchpack._base.errors import BenchError, Problem
from benchpack._base.text import read_text
from benchpack._context import Entry, Form
from benchpack._simulator.workload import Conversation, Missable, Need, Step, Turn
from benchpack._spec.base import KeyPath, Strict
from benchpack._spec.document import display_path, parse_json
from benchpack._spec.explain import explain

FIXED_TOKENS = 4620
CALL_OVERHEAD_TOKENS = 28
MARKER_TOKENS = 8
_PROBLEMS_SHOWN = 10

NeedName = Literal[
    "none",
    "global_conclusion",
    "continuation_handle",
    "exact_evidence",
    "raw_content",
    "local_detail",
]
_MISSABLE: dict[str, Missable] = {name: name for name in get_args(Missable)}
Tokens = Annotated[int, Field(ge=0, le=10**9)]
Weight = Annotated[float, Field(ge=0, le=10**9)]


class Outputs(Strict):
    raw: Tokens
    exact_excerpt: Tokens
    summary: Tokens
    handle: Tokens


class Call(Strict):
    name: str = ""
    capability: str
    purpose_tokens: Tokens
    args_tokens: Tokens
    outputs: Outputs
    preserve: Literal["working_evidence", "reference", "none"] = "none"
    recovery_tokens: dict[NeedName, Tokens] = Field(default_factory=dict)


class Event(Strict):
    label: str = ""
    source_loop_offset: int = Field(1, ge=1)
    dependency: NeedName = "exact_evidence"
    probability: float = Field(1, ge=0, le=1)
    recovery_tokens: Tokens | None = None


class Loop(Strict):
    name: str = ""
    user_tokens: Tokens
    assistant_final_tokens: Tokens
    pause_seconds: Weight = 0
    tool_calls: list[Call] = Field(default_factory=list)
    dependency_probabilities: dict[NeedName, Weight] = Field(default_factory=dict)
    final_dependency_probabilities: dict[NeedName, Weight] = Field(default_factory=dict)
    raw_dependency_events: list[Event] = Field(default_factory=list)


class Workload(Strict):
    name: str
    description: str = ""
    loops: list[Loop] = Field(min_length=1)


class WorkloadFile(Strict):
    description: str = ""
    workloads: list[Workload] = Field(min_length=1)


def read_workloads(path: Path) -> list[Conversation]:
    name = display_path(path)
    data = parse_json(read_text(path, limits.WORKLOAD_BYTES), name)
    try:
        return list(map(conversation, WorkloadFile.model_validate(data).workloads))
    except ValidationError as error:
        flaws = [flaw for flaw, _ in explain(error, WorkloadFile, data)]
    # These files are often one long line, so the place is the path to the value.
    problems = [Problem(_place(name, f.path), f.cause, f.fix) for f in flaws[:_PROBLEMS_SHOWN]]
    if len(flaws) > _PROBLEMS_SHOWN:
        problems.append(Problem("", f"and {len(flaws) - _PROBLEMS_SHOWN:,} more problems"))
    raise BenchError(*problems)


def _place(name: str, path: KeyPath) -> str:
    steps = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path)
    return f"{name}: {steps[1:]}" if steps else name


def conversation(workload: Workload) -> Conversation:
    turns = [_turn(workload.loops, number) for number in range(len(workload.loops))]
    return Conversation(workload.name, FIXED_TOKENS, turns)


def _turn(loops: list[Loop], number: int) -> Turn:
    loop = loops[number]
    steps: list[Step] = []
    for call in [*loop.tool_calls, None]:
        if call:
            output = call.purpose_tokens + call.args_tokens + CALL_OVERHEAD_TOKENS
            entries = [Entry("assistant", (output,)), _result(call)]
        else:
            output = loop.assistant_final_tokens
            entries = [Entry("assistant", (output,))]
        steps.append(Step(output, entries, 0 if steps else loop.pause_seconds))

    def needs(weights: dict[NeedName, float]) -> list[Need]:
        whole = sum(weights.values()) or 1
        found = (_need(loops, number, name, weight / whole) for name, weight in weights.items())
        return list(filter(None, found))

    recalled = (
        _need(loops, source, event.dependency, event.probability, event.recovery_tokens)
        for event in loop.raw_dependency_events
        if (source := number - event.source_loop_offset) >= 0
    )
    return Turn(
        Entry("user", (loop.user_tokens,)),
        steps,
        frozenset(n for n, c in enumerate(loop.tool_calls) if c.preserve == "working_evidence"),
        needs_at_start=list(filter(None, recalled)),
        needs_at_end=needs(loop.final_dependency_probabilities),
        needs_once_stored=needs(loop.dependency_probabilities),
    )


def _result(call: Call) -> Entry:
    size = call.outputs
    sizes = {
        Form.KEEP: size.raw,
        Form.EXCERPT: size.exact_excerpt + size.handle,
        Form.PREVIEW: size.summary + size.handle,
        Form.HANDLE: size.handle,
        Form.DROP: MARKER_TOKENS,
    }
    evidence = call.capability == "read_file" and call.preserve == "working_evidence"
    return Entry("result", tuple(min(size.raw, tokens) for tokens in sizes.values()), evidence)


def _need(
    loops: list[Loop], turn: int, name: NeedName, probability: float, tokens: int | None = None
) -> Need | None:
    """None when it cannot be missed, or when the loop has nothing to read again for it."""
    if name not in _MISSABLE or not probability:
        return None
    calls = loops[turn].tool_calls
    files = [call for call in calls if call.capability == "read_file"]
    if tokens is None and name == "raw_content":
        tokens = max((call.outputs.raw for call in calls), default=0)
    elif tokens is None:
        tokens = max((call.recovery_tokens.get(name, 0) for call in calls), default=0)
    if not tokens:
        return None
    ranged = max(map(_range_tokens, files), default=tokens) if name == "raw_content" else tokens
    whole_file = max((call.outputs.raw for call in files), default=0)
    return Need(_MISSABLE[name], turn, probability, tokens, ranged, whole_file)


def _range_tokens(call: Call) -> int:
    exact = max(call.outputs.exact_excerpt, call.recovery_tokens.get("exact_evidence", 0))
    return min(call.outputs.raw, exact + call.outputs.handle)
