"""Typed answers: a field of a case's form, and the `submit` tool that a form becomes."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    JsonValue,
    model_serializer,
    model_validator,
)

from benchpack._base.strict_json import read_json
from benchpack._base.values import is_number
from benchpack._spec.base import Strict, Text, Texts, as_list
from benchpack._spec.messages import ToolInfo

if TYPE_CHECKING:
    from benchpack._spec.case import Case
    from benchpack._spec.events import ToolResult

SUBMIT = "submit"  # the tool
ANSWER = "answer"  # the scorer
EXPECTATIONS = ("expect", "expect_sql", "expect_state")
QUOTE_CHARS = 600
_EXAMPLE = "{type: integer, description: The total., expect: 380}"
_COMBINERS = {"allOf", "anyOf", "oneOf", "not", "if"}
_SUBMIT_DESCRIPTION = (
    "Hand in your answer. Give every field; give null for one that you could not find out, "
    "and never guess. If you call this again, the last call counts. Then reply to the user."
)


class AnswerField(Strict):
    """A JSON Schema, which the agent sees, and what is expected, which it does not."""

    model_config = ConfigDict(extra="allow")

    # Not JsonValue, which would lose how a number was spelled: 007 may be meant as text.
    expect: Any = Field(None, description="The right value; null if it cannot be known.")
    expect_sql: Text | None = Field(None, description="A query of the data that gives it.")
    expect_state: Text | None = Field(None, description="A query of the end state that gives it.")
    accept: Annotated[tuple[Any, ...], BeforeValidator(as_list)] = Field(
        (), description="Other right values."
    )
    abs: float = Field(0, ge=0, description="The difference allowed in a number.")
    rel: float = Field(0, ge=0, description="The same as a share of the right value: 0.01 is 1%.")
    ordered: bool = Field(False, description="An array's items must come in the expected order.")
    cite: Texts | None = Field(None, description="Pages of which one must be quoted; [] for any.")

    @model_validator(mode="before")
    @classmethod
    def _is_a_mapping(cls, given: Any) -> Any:
        if not isinstance(given, dict | AnswerField):
            raise ValueError(f"must describe a field\nWrite it as {_EXAMPLE}.")
        return given

    @model_serializer
    def written(self) -> dict[str, Any]:
        """Only the keys that were given, so that `expect: null` differs from no `expect`."""
        given = {key: value for key, value in self if key in self.model_fields_set}
        return {
            key: list(value) if isinstance(value, tuple) else value
            for key, value in sorted((given | self.json_schema).items())
        }

    @property
    def json_schema(self) -> dict[str, Any]:
        return self.model_extra or {}

    @property
    def expectations(self) -> list[str]:
        """The keys that say what is right. A loaded field has one at most."""
        queries = [key for key in EXPECTATIONS[1:] if getattr(self, key)]
        return ["expect", *queries] if "expect" in self.model_fields_set else queries

    @property
    def scored(self) -> bool:
        return bool(self.expectations)


def _a_form(given: Any) -> Any:
    if not isinstance(given, dict):
        raise ValueError(f"must name the fields of a form\nWrite it as {{total: {_EXAMPLE}}}.")
    return given


Form = Annotated[dict[Text, AnswerField], BeforeValidator(_a_form)]


def types_of(schema: Any) -> list[str]:
    """The types that a schema names; none if it leaves that open."""
    types = as_list(schema.get("type")) if isinstance(schema, dict) else None
    return types if isinstance(types, list) else []


def as_typed(value: Any, schema: Any) -> JsonValue:
    """A var is always text, and YAML reads 007 as a number: the field's type says what is meant."""
    schema = schema if isinstance(schema, dict) else {}
    if isinstance(value, list):
        return [as_typed(item, schema.get("items")) for item in value]
    if isinstance(value, dict):
        known = schema.get("properties")
        known = known if isinstance(known, dict) else {}
        return {key: as_typed(item, known.get(key)) for key, item in value.items()}
    types = [each for each in types_of(schema) if each != "null"]
    if is_number(value) and types == ["string"]:
        return str(value)
    if isinstance(value, str) and types and "string" not in types:
        with suppress(ValueError):
            if isinstance(read := read_json(value), int | float):
                return read
    plain: JsonValue = json.loads(json.dumps(value))  # a number, without its spelling
    return plain


def submit_tool(fields: Mapping[str, AnswerField]) -> ToolInfo:
    """No field is required: a shared form has fields that a case does not ask about."""
    properties = {name: _parameter(field) for name, field in fields.items()}
    parameters = {"type": "object", "properties": properties, "additionalProperties": False}
    return ToolInfo(SUBMIT, _SUBMIT_DESCRIPTION, parameters)


def is_submission(call: "ToolResult", case: "Case") -> bool:
    """In a case with no form, a tool of this name is the pack's own."""
    return bool(case.answer) and call.tool == SUBMIT


def _parameter(field: AnswerField) -> dict[str, Any]:
    value = _or_null(field.json_schema)
    if field.cite is None:
        return value
    described = {"description": value.pop("description")} if "description" in value else {}
    quote = (
        f"The sentence of that page that holds the value, word for word; {QUOTE_CHARS} "
        "characters at most."
    )
    properties = {
        "value": value,
        "page": {"type": ["string", "null"], "description": "The id of a page that you retrieved."},
        "quote": {"type": ["string", "null"], "description": quote},
    }
    return described | {
        "type": ["object", "null"],
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _or_null(schema: Mapping[str, Any]) -> dict[str, Any]:
    widened = dict(sorted(schema.items()))
    if schema.keys() & _COMBINERS:
        described = {"description": widened.pop("description")} if "description" in schema else {}
        return described | {"anyOf": [widened, {"type": "null"}]}
    if (types := types_of(widened)) and "null" not in types:
        widened["type"] = [*types, "null"]
    if None not in schema.get("enum", [None]):
        widened["enum"] = [*schema["enum"], None]
    return widened
