"""Whether a field's value is the expected one, and which value a query's rows stand for."""

from typing import Any

from pydantic import JsonValue

from benchpack._base.numbers import close
from benchpack._base.text import count
from benchpack._base.values import as_number, data_key, is_number
from benchpack._scorers.phrases import same_text
from benchpack._spec.answer import AnswerField, as_typed, types_of
from benchpack._workspace.sql import Rows


class WrongRows(ValueError):
    """A query's rows are no value of the field. Its text goes on from the query's key."""


def same(actual: Any, expected: Any, field: AnswerField, *, is_row: bool = False) -> bool:
    """The expected value's type decides. `is_row` is an array within an array, which is ordered."""
    if expected is None or isinstance(expected, bool):
        return actual is expected
    if isinstance(expected, int | float):
        number = as_number(actual)
        return number is not None and close(number, expected, field.abs, field.rel)
    if isinstance(expected, str):
        text = str(actual) if is_number(actual) else actual
        return isinstance(text, str) and (
            data_key(text) == data_key(expected) or same_text(text, expected)
        )
    if isinstance(expected, dict):
        return (
            isinstance(actual, dict)
            and actual.keys() == expected.keys()
            and all(same(actual[key], item, field) for key, item in expected.items())
        )
    if not isinstance(actual, list):
        return False
    if field.ordered or is_row:
        pairs = zip(actual, expected, strict=False)
        return len(actual) == len(expected) and all(
            same(a, b, field, is_row=True) for a, b in pairs
        )
    return _same_set(actual, expected, field)


def _same_set(actual: list[Any], expected: list[Any], field: AnswerField) -> bool:
    given, wanted = _distinct(actual), _distinct(expected)
    if (field.abs or field.rel) and len(given) != len(wanted):
        return False  # or one number could stand for two that lie near it
    return all(
        any(same(given[key], item, field, is_row=True) for item in wanted.values())
        for key in given.keys() - wanted.keys()
    ) and all(
        any(same(item, wanted[key], field, is_row=True) for item in given.values())
        for key in wanted.keys() - given.keys()
    )


def _distinct(items: list[Any]) -> dict[str, Any]:
    return {repr(item): item for item in items}


def value_of(result: Rows, field: AnswerField) -> JsonValue:
    """Rows fill an array. Any other field takes one row, and is null without one."""
    schema = field.json_schema
    types, item_types = types_of(schema), types_of(schema.get("items"))
    if result.more:
        raise WrongRows("gives too many rows")
    if "array" not in types:
        values = _row_values(result, types)
        if len(values) > 1:
            raise WrongRows(f"gives {count(len(values), 'row')}, and the field holds one value")
        return as_typed(values[0], schema) if values else None
    match result.rows:
        case [[list() | None as whole]] if "array" not in item_types:  # such as list(id)
            return as_typed(whole or [], schema)
    return as_typed(_row_values(result, item_types), schema)


def check_columns(result: Rows, field: AnswerField) -> None:
    types = types_of(field.json_schema)
    item_types = types_of(field.json_schema.get("items")) if "array" in types else types
    _row_values(Rows(result.columns, [], more=False), item_types)


def _row_values(result: Rows, types: list[str]) -> list[JsonValue]:
    several = len(result.columns) > 1
    if several and types and not {"object", "array"} & set(types):
        raise WrongRows(f"gives {len(result.columns)} columns, and the field takes one")

    def value(row: list[JsonValue]) -> JsonValue:
        if not several and isinstance(row[0], list | dict):
            return row[0]
        if "array" in types:
            return row
        named = several or "object" in types
        return dict(zip(result.columns, row, strict=True)) if named else row[0]

    return [value(row) for row in result.rows]
