"""A pack in which a model looks something up, and then answers."""

from support.command import write_pack
from support.model_server import calls, in_turn

LOOKUP = {
    "name": "lookup",
    "description": "Look something up.",
    "parameters": {"type": "object", "properties": {"query": {"type": "string"}}},
    "returns": "42",
}


def lookup_pack(cases=1, **keys):
    listed = [{"id": f"c{n}", "task": f"Case {n}?", "must_include": ["42"]} for n in range(cases)]
    return write_pack(**{"tools": [LOOKUP], "cases": listed, **keys})


def looks_up(times):
    return in_turn(*[calls(("lookup", {"query": "q"}))] * times, "It is 42.")


def column(bundle, table, name):
    return bundle.table(table)[name].to_pylist()
