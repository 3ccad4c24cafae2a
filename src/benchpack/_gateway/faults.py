"""Which declared fault a call meets, and what the agent then sees."""

import random
from collections import Counter
from collections.abc import Sequence

from benchpack._spec.case import Fault, FaultKind

_TEXTS: dict[FaultKind, str] = {
    "timeout": "Error: {tool} timed out after 30 seconds with no response.",
    "empty": "(no results)",
    "error": "Error: {tool} failed with an internal error (500).",
    "malformed": '{{"result": [{{"id": "\ufffd\ufffd", "val',
    "rate_limit": "Error: {tool} is rate limited (429). Try again.",
    "forbidden": "Error: access to {tool} is forbidden (403).",
}


class Faults:
    def __init__(self, faults: Sequence[Fault], seed: str) -> None:
        self._faults = faults
        self._seed = seed
        self._calls: Counter[str] = Counter()

    def next_for(self, tool: str) -> Fault | None:
        """Counts a call that would reach the tool."""
        self._calls[tool] += 1
        number = self._calls[tool]
        for index, fault in enumerate(self._faults):
            if fault.tool == tool and (
                fault.always
                or number in fault.calls
                or (fault.rate and self._draw(index, number) < fault.rate)
            ):
                return fault
        return None

    def _draw(self, index: int, number: int) -> float:
        return random.Random(f"{self._seed}/{index}/{number}").random()


def fault_text(fault: Fault) -> str:
    return _TEXTS[fault.kind].format(tool=fault.tool) if fault.message is None else fault.message
