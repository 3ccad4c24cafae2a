"""The `json` scorer: a JSON file or answer against expected values, key by key."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import cast

from pydantic import Field, JsonValue

from benchpack._base.strict_json import json_spans
from benchpack._base.values import Tolerance, as_number, find_key, same_value, show_value
from benchpack._scorers.base import PackData, Scoring
from benchpack._scorers.deliverables import Unreadable, parse_json, text_of
from benchpack._scorers.files.grading import (
    Expecting,
    conclude,
    pitfalls_resembled,
    require_columns,
    unknown_names,
    unreadable_score,
)
from benchpack._spec.base import Flaw, RelativePath
from benchpack._spec.results import FieldScore, Score
from benchpack._spec.scope import Scope
from benchpack._spec.trial import Trial
from benchpack._workspace.sql import SqlError

Keys = tuple[str, ...]
_FENCED = re.compile(r"^ *```[^`\n]*\n(.*?)^ *```", re.DOTALL | re.MULTILINE)
_ALTERNATIVES_SHOWN = 4


@dataclass(frozen=True)
class _Leaf:
    keys: Keys
    expected: JsonValue
    actual: JsonValue
    present: bool
    right: bool


class JsonFile(Expecting):
    """Each expected key counts equally; other keys are ignored. Any row of the SQL may be met."""

    file: RelativePath | None = Field(None, description="By default, the final answer.")

    def reads(self) -> Sequence[str]:
        return [self.file] if self.file else []

    def check(self, scope: Scope) -> Iterator[Flaw]:
        if self.expect == {}:
            yield Flaw(("expect",), "is empty, so any object would pass", "Give it a key.")
        elif self.expect is not None:
            yield from (
                Flaw(("exact",), *each) for each in unknown_names(self.exact, _names(self.expect))
            )

    async def prepare(self, data: PackData) -> JsonValue:
        if self.expect_sql is None:
            return None
        result = await data.query(self.expect_sql)
        if not result.rows:
            raise SqlError("The query gives no row. It must give one with a column for each key.")
        records: list[JsonValue] = [dict(zip(result.columns, r, strict=True)) for r in result.rows]
        require_columns([], result.columns)
        require_columns(self.exact, _names(records[0]))
        return records

    async def score(self, trial: Trial, scoring: Scoring) -> Score:
        accepted = cast(list[JsonValue], scoring.prepared) if self.expect_sql else [self.expect]
        try:
            text = text_of(trial.files, self.file) if self.file else trial.answer
            leaves = self._compare(text, accepted)
        except Unreadable as error:
            wanted = {_name(keys): show_value(value) for keys, value in _leaves(accepted[0])}
            return unreadable_score(error, trial, scoring, self.file, wanted)
        fields = [_field(leaf, accepted) for leaf in leaves]
        faults = [f"{f.name}: expected {f.expected}, got {f.actual}" for f in fields if not f.value]
        wrong = {leaf.keys: leaf.actual for leaf in leaves if leaf.present and not leaf.right}

        def shared(text: str) -> list[Keys]:
            return [
                leaf.keys
                for leaf in self._compare(text, accepted)
                if leaf.keys in wrong
                and leaf.present
                and not leaf.right
                and same_value(wrong[leaf.keys], _typed(leaf.actual), self._tolerance(leaf.keys))
            ]

        return conclude(
            1 - len(faults) / len(fields),
            faults,
            "as expected: " + ", ".join(f"{field.name} {field.actual}" for field in fields[:12]),
            fields,
            pitfalls_resembled(scoring, self.file, shared) if wrong else [],
        )

    def _compare(self, text: str, accepted: list[JsonValue]) -> list[_Leaf]:
        """Against the alternative that fits best."""
        actual = parse_json(text, self.file) if self.file else _json_in(text, accepted[0])
        if isinstance(accepted[0], dict) and isinstance(actual, list) and len(actual) == 1:
            actual = actual[0]  # how DuckDB and pandas write one row
        fits = (
            [self._leaf(actual, keys, value) for keys, value in _leaves(expected)]
            for expected in accepted
        )
        return max(fits, key=lambda leaves: sum(1 for leaf in leaves if leaf.right))

    def _leaf(self, document: JsonValue, keys: Keys, expected: JsonValue) -> _Leaf:
        for key in keys:
            if not isinstance(document, dict) or (found := find_key(document, key)) is None:
                return _Leaf(keys, expected, None, present=False, right=False)
            document = document[found]
        right = same_value(document, expected, self._tolerance(keys))
        return _Leaf(keys, expected, document, present=True, right=right)

    def _tolerance(self, keys: Keys) -> Tolerance:
        return self.tolerance(_name(keys), *keys)


def _leaves(value: JsonValue, keys: Keys = ()) -> Iterator[tuple[Keys, JsonValue]]:
    if isinstance(value, dict) and value:
        for key, item in value.items():
            yield from _leaves(item, (*keys, key))
    else:
        yield keys, value


def _name(keys: Keys) -> str:
    return ".".join(keys) or "value"


def _names(value: JsonValue) -> list[str]:
    return list({name: None for keys, _ in _leaves(value) for name in (_name(keys), *keys)})


def _typed(value: JsonValue) -> JsonValue:
    number = as_number(value)
    return value if number is None else number


def _field(leaf: _Leaf, accepted: list[JsonValue]) -> FieldScore:
    others = [value for each in accepted for keys, value in _leaves(each) if keys == leaf.keys]
    # A value that another row allows is wrong beside the rest, so only this row's is shown.
    if leaf.right or any(same_value(leaf.actual, other) for other in others):
        others = [leaf.expected]
    shown = list(dict.fromkeys(map(show_value, others)))[:_ALTERNATIVES_SHOWN]
    actual = show_value(leaf.actual) if leaf.present else "nothing"
    return FieldScore(
        name=_name(leaf.keys), value=leaf.right, expected=" or ".join(shown), actual=actual
    )


def _json_in(answer: str, like: JsonValue) -> JsonValue:
    """The whole answer, else its last code block that is JSON, else the last JSON in its prose."""
    for text in (answer, *reversed(_FENCED.findall(answer)), *reversed(_spans(answer, like))):
        try:
            return parse_json(text, "the answer")
        except Unreadable:
            continue
    raise Unreadable("the answer holds no JSON")


def _spans(answer: str, like: JsonValue) -> list[str]:
    spans = []
    for source, value in json_spans(answer):
        # A citation such as [1] is not the answer.
        first = value[0] if isinstance(value, list) and value else value
        if isinstance(like, list) == isinstance(value, list) or isinstance(first, dict):
            spans.append(source)
    return spans
