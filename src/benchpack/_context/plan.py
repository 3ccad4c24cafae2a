"""What a policy sees and edits: the size and kind of each message, and how it is shown."""

from bisect import bisect_left, insort
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

Kind = Literal["user", "assistant", "result"]


class Form(IntEnum):
    """The ways to show a tool result, from the fullest to the barest."""

    KEEP = 0
    EXCERPT = 1  # a long exact part, and a handle
    PREVIEW = 2  # a short part, and a handle
    HANDLE = 3  # only the call that fetches it again
    DROP = 4  # a placeholder, so that the call still has its result


@dataclass(frozen=True, slots=True)
class Entry:
    """One message of the history, without its text."""

    kind: Kind
    sizes: tuple[int, ...]  # tokens by Form; one size for a message that is not a result
    evidence: bool = False  # its exact text matters, as a file's does
    refetched: bool = False  # the agent asked for it a second time
    setup: int = 0  # tokens that the prompt gains, once, when such a result is first shortened


def forecast_summary(span: int) -> int:
    """The tokens that a summary of `span` tokens is expected to take."""
    return 256 + min(max(180, span // 64), 1440)


class Plan:
    """The next prompt. It starts as the last prompt plus the new messages, shown whole.

    Messages are numbered from 0, the task. No method costs more than the messages it names, so a
    policy that looks only at what it must change plans a conversation in linear time.

    Public: entries, forms, size, tokens, window, share, new, turns, start, results,
    just_refetched, show and summarise.
    """

    def __init__(self, window: int, fixed: int, *, reference: bool = False) -> None:
        self.window = window
        self.fixed = fixed  # the system prompt and the tools
        self.tokens = fixed
        self.entries: list[Entry] = []
        self.forms: list[Form] = []
        self.turns: list[int] = []  # where each user message is
        self.new = 0  # the first message that no plan has seen
        self.start = 0  # the first message after the summary
        self.summary = 0  # its tokens
        self.pinned: list[int] = []  # messages before `start` that stay word for word

        # The rest is for whoever carries the plan out.
        self.density = 1.0  # the model's tokens per token of ours
        self.changed: list[int] = []  # messages that look different since the last request
        self.wanted: int | None = None  # where the summary that was asked for ends
        self.set_up = False
        # By the simulator's reference rules the task is not kept, and a summary alone may be
        # summarised again.
        self._reference = reference
        self._results: list[list[int]] = [[] for _ in Form]
        self._requests = self._failures = self._next_summary = 0

    def share(self, fraction: float) -> int:
        """That fraction of the window, in the tokens that the plan counts."""
        return int(self.window * fraction / self.density)

    def size(self, index: int) -> int:
        return self.entries[index].sizes[self.forms[index]]

    def total(self, start: int, stop: int) -> int:
        entries, forms = self.entries, self.forms
        return sum([entries[index].sizes[forms[index]] for index in range(start, stop)])

    def results(self, start: int = 0, stop: int | None = None, *, above: Form) -> list[int]:
        """The results in that range that are shown in a fuller form than `above`, oldest first."""
        stop = len(self.entries) if stop is None else stop
        found: list[int] = []
        for shown in self._results[:above]:
            found += shown[bisect_left(shown, start) : bisect_left(shown, stop)]
        return sorted(found)

    def just_refetched(self, index: int) -> bool:
        """Whether the agent asked for this result a second time, and has yet to see it."""
        return index >= self.new and self.entries[index].refetched

    def show(self, index: int, form: Form) -> None:
        entry, before = self.entries[index], self.forms[index]
        if entry.kind != "result" or index < self.start:
            raise ValueError(f"message {index} is not a tool result in the prompt")
        shown = self._results[before]
        del shown[bisect_left(shown, index)]
        insort(self._results[form], index)
        self.forms[index] = form
        if growth := entry.sizes[form] - entry.sizes[before]:
            self.tokens += growth
            self.changed.append(index)
            if entry.setup and form < Form.DROP and not self.set_up:
                self.set_up = True
                self.fixed += entry.setup
                self.tokens += entry.setup

    def summarise(self, stop: int) -> bool:
        """Ask for one summary in place of the messages before `stop`, and say if it will be tried.

        It is made when the policy returns. The cut moves back so that no call is parted from its
        results, and the task and the latest user message are kept beside the summary.
        """
        stop = min(stop, len(self.entries) - 1)
        while stop > self.start and self.entries[stop].kind == "result":
            stop -= 1
        earliest = self.start if self._reference else self.start + 1
        if stop < earliest or self._requests < self._next_summary:
            return False
        span = self.span(stop)
        if forecast_summary(span) >= span:
            return False
        self.wanted = stop
        return True

    def span(self, stop: int) -> int:
        """The tokens that a summary up to `stop` would replace, an earlier summary included."""
        kept = self.pins(stop)
        pinned = sum(map(self.size, self.pinned)) - sum(map(self.size, kept))
        return self.summary + pinned + self.total(self.start, stop)

    def pins(self, stop: int) -> list[int]:
        wanted = {self.turns[-1]} if self._reference else {0, self.turns[-1]}
        return sorted(index for index in wanted if index < stop)

    def add(self, entry: Entry) -> None:
        if entry.kind == "result":
            self._results[Form.KEEP].append(len(self.entries))
        elif entry.kind == "user":
            self.turns.append(len(self.entries))
        self.entries.append(entry)
        self.forms.append(Form.KEEP)
        self.tokens += entry.sizes[0]

    def settle_summary(self, tokens: int | None) -> bool:
        """Put in the summary that was asked for, unless it failed (None) or is no shorter."""
        assert self.wanted is not None
        stop, self.wanted = self.wanted, None
        span = self.span(stop)
        if tokens is None or tokens >= span:
            # A summariser that keeps failing must not cost a wait at every step.
            self._next_summary = self._requests + 2**self._failures
            self._failures += 1
            return False
        self._failures = 0
        self.tokens += tokens - span
        self.summary, self.pinned, self.start = tokens, self.pins(stop), stop
        for shown in self._results:
            del shown[: bisect_left(shown, stop)]
        return True

    def sent(self) -> None:
        self.new = len(self.entries)
        self.changed.clear()
        self._requests += 1
