"""Agent work as sizes: the form that is played, DuckAgent's JSON for it, and built-in workloads."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Annotated, Literal, get_args

from pydantic import Field, ValidationError

from benchpack._base import limits
from benchpack._base.errors import BenchError, Problem, bad_input, did_you_mean
from benchpack._base.text import read_text
from benchpack._context import Entry, Form
from benchpack._spec.base import KeyPath, Strict
from benchpack._spec.document import display_path, parse_json
from benchpack._spec.explain import explain

Missable = Literal["exact_evidence", "raw_content", "local_detail"]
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
DEFAULT_TURNS = 200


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
class WorkStep:
    """One request, and what joins the history after it."""

    output_tokens: int
    entries: Sequence[Entry]
    pause_seconds: float = 0  # since the request before
    density: float = 1  # as the live run measured it before this request


@dataclass(frozen=True, slots=True)
class WorkTurn:
    user: Entry
    steps: Sequence[WorkStep]
    working_evidence: frozenset[int] = frozenset()  # by position among the turn's results
    needs_at_start: Sequence[Need] = ()
    needs_at_end: Sequence[Need] = ()
    needs_once_stored: Sequence[Need] = ()


@dataclass(frozen=True, slots=True)
class Conversation:
    name: str
    fixed_tokens: int
    turns: Sequence[WorkTurn]
    tools: int = 10  # how many the agent is offered
    has_intents: bool = False  # its tools and calls carry the intent runner's notes
    # A recorded trial is planned in our estimate of tokens and billed in its provider's count.
    scale: float = 1
    summaries: Sequence[int | None] = ()  # their recorded sizes, in order; None for a failed one
    fitted: int = 0  # the longest prompt that the model is known to have taken


# The workload file.


class OutputSizes(Strict):
    raw: Tokens
    exact_excerpt: Tokens
    summary: Tokens
    handle: Tokens


class LoopCall(Strict):
    name: str = ""
    capability: str
    purpose_tokens: Tokens
    args_tokens: Tokens
    outputs: OutputSizes
    preserve: Literal["working_evidence", "reference", "none"] = "none"
    recovery_tokens: dict[NeedName, Tokens] = Field(default_factory=dict)


class DependencyEvent(Strict):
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
    tool_calls: list[LoopCall] = Field(default_factory=list)
    dependency_probabilities: dict[NeedName, Weight] = Field(default_factory=dict)
    final_dependency_probabilities: dict[NeedName, Weight] = Field(default_factory=dict)
    raw_dependency_events: list[DependencyEvent] = Field(default_factory=list)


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


def _turn(loops: list[Loop], number: int) -> WorkTurn:
    loop = loops[number]
    steps: list[WorkStep] = []

    def add_step(output: int, *results: Entry) -> None:
        pause = 0 if steps else loop.pause_seconds
        steps.append(WorkStep(output, [Entry("assistant", (output,)), *results], pause))

    for call in loop.tool_calls:
        add_step(call.purpose_tokens + call.args_tokens + CALL_OVERHEAD_TOKENS, _result(call))
    add_step(loop.assistant_final_tokens)

    def needs(weights: dict[NeedName, float]) -> list[Need]:
        whole = sum(weights.values()) or 1
        found = (_need(loops, number, name, weight / whole) for name, weight in weights.items())
        return list(filter(None, found))

    recalled = (
        _need(loops, source, event.dependency, event.probability, event.recovery_tokens)
        for event in loop.raw_dependency_events
        if (source := number - event.source_loop_offset) >= 0
    )
    return WorkTurn(
        Entry("user", (loop.user_tokens,)),
        steps,
        frozenset(n for n, c in enumerate(loop.tool_calls) if c.preserve == "working_evidence"),
        needs_at_start=list(filter(None, recalled)),
        needs_at_end=needs(loop.final_dependency_probabilities),
        needs_once_stored=needs(loop.dependency_probabilities),
    )


def _result(call: LoopCall) -> Entry:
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


def _range_tokens(call: LoopCall) -> int:
    exact = max(call.outputs.exact_excerpt, call.recovery_tokens.get("exact_evidence", 0))
    return min(call.outputs.raw, exact + call.outputs.handle)


# The built-in workloads are synthetic, drawn from a seed. Their sizes and chances are guesses.


def _call(random: Random, capability: str, low: int, high: int) -> LoopCall:
    # Sizes of files and logs spread over ratios, not differences.
    raw = round(low * (high / low) ** random.random())
    is_file = capability == "read_file"
    excerpt = min(raw, random.randint(800, 1600))
    return LoopCall(
        capability=capability,
        purpose_tokens=random.randint(10, 40),
        args_tokens=random.randint(20, 80),
        outputs=OutputSizes(
            raw=raw, exact_excerpt=excerpt, summary=220, handle=random.randint(30, 60)
        ),
        preserve="working_evidence" if is_file else "reference",
        recovery_tokens={
            "local_detail": min(raw, 1000),
            "exact_evidence": excerpt if is_file else 0,
        },
    )


def _calls(random: Random, capability: str, most: int, low: int, high: int) -> list[LoopCall]:
    return [_call(random, capability, low, high) for _ in range(random.randint(1, most))]


def _loop(
    random: Random,
    calls: list[LoopCall],
    *,
    exact: float,
    detail: float,
    raw: float,
    reach: int = 8,
) -> Loop:
    """A loop whose results are needed with these chances: now, next, and up to `reach` later."""
    chances: dict[NeedName, float] = {
        "exact_evidence": exact,
        "local_detail": detail,
        "raw_content": raw,
    }
    events = [
        DependencyEvent(
            source_loop_offset=random.randint(1, reach), dependency=need, probability=chance / 2
        )
        for need, chance in chances.items()
    ]
    chances["none"] = 1 - sum(chances.values())
    return Loop(
        user_tokens=random.randint(40, 240),
        assistant_final_tokens=random.randint(200, 900),
        pause_seconds=round(random.lognormvariate(4, 1.2)),  # about one in 13 outlasts a cache
        tool_calls=calls,
        final_dependency_probabilities=chances,
        dependency_probabilities={**chances, "global_conclusion": 1},
        raw_dependency_events=events,
    )


def _long_development(random: Random) -> Loop:
    calls = _calls(random, "search", 2, 500, 6000) + _calls(random, "read_file", 7, 1500, 20_000)
    calls += _calls(random, "run", 2, 1000, 30_000)
    return _loop(random, calls, exact=0.45, detail=0.2, raw=0.05)


def _wide_loops(random: Random) -> Loop:
    kinds = random.choices(["read_file", "search"], [3, 1], k=random.randint(20, 40))
    calls = [_call(random, kind, 1500, 12_000) for kind in kinds]
    return _loop(random, calls, exact=0.5, detail=0.2, raw=0.05, reach=3)


def _log_marathon(random: Random) -> Loop:
    return _loop(random, _calls(random, "run", 4, 8000, 60_000), exact=0, detail=0.45, raw=0.05)


def _chat(random: Random) -> Loop:
    calls = _calls(random, "read_file", 1, 800, 5000) if random.random() < 0.3 else []
    return _loop(random, calls, exact=0.15, detail=0.1, raw=0.02)


def _exact_revisits(random: Random) -> Loop:
    calls = _calls(random, "read_file", 4, 3000, 12_000)
    return _loop(random, calls, exact=0.7, detail=0.1, raw=0.1, reach=20)


def _reread_oscillation(random: Random) -> Loop:
    calls = _calls(random, "read_file", 1, 150_000, 400_000)
    return _loop(random, calls, exact=0.25, detail=0, raw=0.65, reach=2)


BUILT_IN: dict[str, Callable[[Random], Loop]] = {
    "long-development": _long_development,
    "wide-loops": _wide_loops,
    "log-marathon": _log_marathon,
    "chat": _chat,
    "exact-revisits": _exact_revisits,
    "reread-oscillation": _reread_oscillation,
}


def built_in(name: str, turns: int = DEFAULT_TURNS, seed: int = 0) -> Conversation:
    random = Random(f"{name}/{seed}")
    return conversation(Workload(name=name, loops=[BUILT_IN[name](random) for _ in range(turns)]))


def find_workloads(names: Sequence[str], turns: int | None, seed: int) -> list[Conversation]:
    """Built-in workloads of that many turns, and files' workloads cut to that many."""
    found = []
    for name in dict.fromkeys(names):
        path = Path(name)
        if name in BUILT_IN:
            found.append(built_in(name, turns or DEFAULT_TURNS, seed))
        elif path.exists() or path.suffix:
            found += [replace(each, turns=each.turns[:turns]) for each in read_workloads(path)]
        else:
            fix = did_you_mean(name, BUILT_IN, "Give a JSON file, or one of")
            raise bad_input("--workload", f'unknown workload "{name}"', fix)
    return found
