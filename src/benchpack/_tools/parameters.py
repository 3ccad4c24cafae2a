"""Checks on a declared tool's parameters, made when the pack loads."""

import re
from collections.abc import Iterator
from typing import Any

from benchpack._base.errors import did_you_mean
from benchpack._base.json_schema import schema_mistake
from benchpack._spec.base import Flaw

_TYPES = ("string", "integer", "number", "boolean", "array", "object", "null")
# Text, quoted names and comments are matched only to be passed over.
_SQL_PARAMETER = re.compile(
    r"""\b[eE]'(?:[^'\\]|\\.)*'|'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/"""
    r"|(?P<tag>\$\w*\$).*?(?P=tag)|(?<![\w$])\$(?P<name>\w+)",
    re.DOTALL,
)


def schema_flaws(schema: dict[str, Any]) -> Iterator[Flaw]:
    if schema.get("type", "object") != "object":
        fix = 'Write "type: object" and put each argument under "properties".'
        yield Flaw(("parameters", "type"), "the parameters are not an object", fix)
    elif flaws := list(_invalid(schema)):
        yield from flaws
    elif "properties" not in schema and (stray := _bare_properties(schema)):
        fix = f'Write "type: object" and put "{stray[0]}" under "properties".'
        yield Flaw(("parameters", stray[0]), f'"{stray[0]}" is no JSON Schema keyword', fix)
    else:
        known = schema.get("properties", {})
        for index, name in enumerate(schema.get("required", ())):
            if name not in known:
                cause = f'the required "{name}" is not among the properties'
                fix = did_you_mean(name, known, "Properties")
                yield Flaw(("parameters", "required", index), cause, fix)


def sql_flaws(sql: str, known: list[str]) -> Iterator[Flaw]:
    used = {match["name"] for match in _SQL_PARAMETER.finditer(sql) if match["name"]}
    for name in sorted(used):
        if name.lower() not in map(str.lower, known):
            fix = did_you_mean(name, known, "Parameters")
            yield Flaw(("sql",), f"${name} is not a parameter of this tool", fix)


def _invalid(schema: dict[str, Any]) -> Iterator[Flaw]:
    if mistake := schema_mistake(schema):
        path, cause, fix = mistake
        yield Flaw(("parameters", *path), cause, fix)
    for reference in _references(schema):
        if not _resolves(reference, schema):
            cause = f'the reference "{reference}" leads nowhere in this schema'
            yield Flaw(("parameters",), cause, 'Define it under "$defs" and write "#/$defs/NAME".')


def _references(node: Any) -> Iterator[str]:
    if isinstance(node, list):
        for item in node:
            yield from _references(item)
    elif isinstance(node, dict):
        for key, value in node.items():
            if key == "$ref" and isinstance(value, str):
                yield value
            elif key in ("properties", "$defs") and isinstance(value, dict):  # keys are names
                yield from _references(list(value.values()))
            elif key not in ("default", "enum"):  # these hold data
                yield from _references(value)


def _resolves(reference: str, schema: dict[str, Any]) -> bool:
    from referencing import Registry
    from referencing.exceptions import Unresolvable
    from referencing.jsonschema import DRAFT202012

    try:
        Registry().resolver_with_root(DRAFT202012.create_resource(schema)).lookup(reference)
    except Unresolvable:
        return False
    return True


def _bare_properties(schema: dict[str, Any]) -> list[str]:
    """Arguments written at the top, where JSON Schema would pass over them in silence."""
    keywords = ("additionalProperties", "propertyNames", "unevaluatedProperties", "not")
    return [
        key
        for key, value in schema.items()
        if key not in (*keywords, "type")
        and (value.get("type") if isinstance(value, dict) else value) in _TYPES
    ]
