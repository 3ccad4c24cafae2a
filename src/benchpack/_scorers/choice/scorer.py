"""The `choice` scorer: its keys, and its verdict."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from benchpack._base.errors import did_you_mean
from benchpack._base.text import fold
from benchpack._scorers.base import Scoring, excerpt, graded
from benchpack._scorers.choice.labels import implied_labels
from benchpack._scorers.choice.reading import MOST_OPTIONS, Reading, read_choice
from benchpack._scorers.text import TextScorer
from benchpack._spec.base import Flaw, Text
from benchpack._spec.results import Score
from benchpack._spec.scope import Scope
from benchpack._spec.trial import Trial

_Written = str | float | bool
_END_SHOWN = 100


def _spelled(value: Any) -> Any:
    """YAML reads true and 1 as no text."""
    return str(value).lower() if isinstance(value, bool | int | float) else value


def _as_labels(value: Any) -> Any:
    return [_spelled(each) for each in (value if isinstance(value, list | tuple) else [value])]


def _as_options(value: Any) -> Any:
    if isinstance(value, dict):
        return {_spelled(label): _spelled(text) for label, text in value.items()}
    if isinstance(value, list) and not any(isinstance(each, list | dict) for each in value):
        return dict.fromkeys(_as_labels(value), "")
    raise ValueError("must list the labels\nWrite [A, B, C], or {A: Paris, B: Rome}.")


class Choice(TextScorer):
    """The text chooses this option, or just these, and no other."""

    expect: Annotated[
        tuple[Text, ...],
        BeforeValidator(_as_labels, json_schema_input_type=_Written | list[_Written]),
    ] = Field(min_length=1, max_length=100, description="The right label, or all the right ones.")
    options: (
        Annotated[
            dict[Text, str],
            Field(min_length=2, max_length=MOST_OPTIONS),
            BeforeValidator(
                _as_options, json_schema_input_type=list[_Written] | dict[str, _Written]
            ),
        ]
        | None
    ) = Field(None, description="All the labels, or each label with its text.")

    def check(self, scope: Scope) -> Iterator[Flaw]:
        yield from super().check(scope)
        if self.options is None:
            return
        known = set(map(fold, self.options))
        if len(known) < len(self.options):
            yield Flaw(("options",), "two labels differ only in case or spacing", "Rename one.")
        for label in self.expect:
            if fold(label) not in known:
                fix = did_you_mean(label, self.options, "The labels are")
                yield Flaw(("expect",), f'"{label}" is not among the options', fix)

    async def score_text(self, text: str, trial: Trial, scoring: Scoring) -> Score:
        reading, wanted = self._read(text), f"expected {', '.join(self.expect)}"
        if set(map(fold, reading.chosen)) == set(map(fold, self.expect)):
            return graded(1, f"{wanted}, got {', '.join(reading.chosen)}")
        end = text.strip()
        shown = f"ends {excerpt(end[-_END_SHOWN:])}" if end[_END_SHOWN:] else f"says {excerpt(end)}"
        got = f"got {', '.join(reading.chosen)}" if reading.chosen else f"but it {reading.doubt}"
        like = self.pitfalls_like(text, scoring, lambda each: self._read(each).chosen)
        return graded(0, f"{wanted}, {got}; {self.source} {shown}", like)

    def _read(self, text: str) -> Reading:
        options = self.options or dict.fromkeys(implied_labels(self.expect), "")
        return read_choice(text, options, several=len(self.expect) > 1)
