"""Building a pack's tools from its entries."""

from collections.abc import Sequence
from dataclasses import replace

from benchpack._base.errors import did_you_mean
from benchpack._spec.base import Flaw
from benchpack._spec.document import Document
from benchpack._spec.pack import ToolEntry
from benchpack._spec.scope import Scope
from benchpack._tools import TOOLS, DeclaredTool, Tool


def build_tools(
    entries: Sequence[ToolEntry], document: Document, scope: Scope
) -> tuple[dict[str, Tool], list[str]]:
    """The sound tools, and the names of all: a broken tool is not also an unknown one."""
    tools: dict[str, Tool] = {}
    names: list[str] = []
    for index, entry in enumerate(entries):
        path, name = ("tools", index), entry.name or entry.use or ""
        label = f'tool "{name}"' if name else "a tool"
        kind = DeclaredTool if entry.use is None else TOOLS.find(entry.use)
        if kind is None:
            fix = did_you_mean(entry.use or "", TOOLS.names(), "Built in")
            document.report([Flaw(("use",), f'unknown built-in tool "{entry.use}"', fix)], path)
            continue
        options = (entry.model_extra or {}) | ({"name": entry.name} if entry.name else {})
        if tool := document.build(kind, options, path, label):
            name = tool.info().name
            tools[name] = tool
            document.report(tool.check(replace(scope, tools=None)), path, label)
        if name and name in names:
            document.report(
                [Flaw((), "is declared twice", 'Give one another "name".')], path, label
            )
        names.append(name)
    return tools, names
