"""Synthetic workloads, drawn from a seed. Their sizes and chances are our own guesses."""

from collections.abc import Callable
from random import Random

from benchpack._simulator.workload import Conversation
from benchpack._simulator.workload_file import (
    Call,
    Event,
    Loop,
    NeedName,
    Outputs,
    Workload,
    conversation,
)

DEFAULT_TURNS = 200


def _call(random: Random, capability: str, low: int, high: int) -> Call:
    # Sizes of files and logs spread over ratios, not differences.
    raw = round(low * (high / low) ** random.random())
    is_file = capability == "read_file"
    excerpt = min(raw, random.randint(800, 1600))
    return Call(
        capability=capability,
        purpose_tokens=random.randint(10, 40),
        args_tokens=random.randint(20, 80),
        outputs=Outputs(raw=raw, exact_excerpt=excerpt, summary=220, handle=random.randint(30, 60)),
        preserve="working_evidence" if is_file else "reference",
        recovery_tokens={"local_detail": min(raw, 1000), "exact_evidence": is_file * excerpt},
    )


def _calls(random: Random, capability: str, most: int, low: int, high: int) -> list[Call]:
    return [_call(random, capability, low, high) for _ in range(random.randint(1, most))]


def _loop(
    random: Random, calls: list[Call], *, exact: float, detail: float, raw: float, reach: int = 8
) -> Loop:
    """A loop whose results are needed with these chances: now, next, and up to `reach` later."""
    chances: dict[NeedName, float] = {
        "exact_evidence": exact,
        "local_detail": detail,
        "raw_content": raw,
    }
    events = [
        Event(source_loop_offset=random.randint(1, reach), dependency=need, probability=chance / 2)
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
