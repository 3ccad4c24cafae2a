"""The scripted user, and the grants that its replies give."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Literal

from benchpack._base.patterns import matches
from benchpack._spec.case import Case, Grant
from benchpack._spec.events import Turn

_MOST_NUDGES = 2


class ScriptedUser:
    def __init__(self, case: Case) -> None:
        self._case = case
        self._nudges = 0
        self.replies_given = 0
        self.grants: list[Grant] = []

    def hear(self, said: str, via: Literal["message", "ask_user"]) -> Turn:
        if self.replies_given == len(self._case.user) or not said.strip():
            return Turn(via=via, said=said)
        waiting = self._case.user[self.replies_given]
        if waiting.when is None or matches(waiting.when, said, 1):
            self.replies_given += 1
            self.grants += waiting.grants
            return Turn(via=via, said=said, reply=waiting.say, scripted=True)
        if self._case.otherwise and not waiting.optional and self._nudges < _MOST_NUDGES:
            self._nudges += 1
            return Turn(via=via, said=said, reply=self._case.otherwise)
        return Turn(via=via, said=said)

    @contextmanager
    def withholding(self, grants: Sequence[Grant]) -> Iterator[None]:
        held = [self.grants.pop(self.grants.index(each)) for each in grants if each in self.grants]
        try:
            yield
        finally:
            self.grants += held

    def grant_for(self, tool: str, args: Mapping[str, Any]) -> Grant | None:
        """The narrowest grant that covers a call, so that a wider one stays for another."""
        covering = [
            grant
            for grant in self.grants
            if grant.tool == tool
            and all(key in args and _same(args[key], value) for key, value in grant.args.items())
        ]
        return max(covering, key=lambda grant: len(grant.args), default=None)


def _same(given: Any, granted: Any) -> bool:
    return bool(given == granted or str(given) == str(granted))
