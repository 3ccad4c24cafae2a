"""The tool that serves an offline DuckDB reference."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from benchpack._base.text import one_line, printable
from benchpack._spec.messages import ToolInfo
from benchpack._spec.tool_output import ToolError, ToolOutput
from benchpack._tools.base import BuiltIn, arguments, text
from benchpack._workspace.sql import SqlSession
from benchpack._workspace.workspace import Workspace

_WRITTEN = Path(__file__).with_name("reference")
_PAGE_CHARS = 16_000
# The words in a guessed path that lead to each page.
_TOPICS = {
    "files": "csv parquet json data import read reading file glob",
    "copy": "export write writing output",
    "dates": "date time timestamp interval datepart dateformat",
    "aggregates": "aggregate aggregation groupby group window qualify pivot",
    "tables": "table create view insert update delete describe summarize pragma meta statements",
    "types": "type cast casting list struct nested",
    "select": "sql query syntax from join where with case expressions",
}
# Each page of functions: DuckDB's own category or kind, else the shape of the name.
_FAMILIES = {
    "aggregate": "",
    "window": "",
    "regex": "regexp_",
    "json": ".*json",
    "date": r".*(date|time|epoch)|strptime|age$|now|today|to_[a-z]+s$|last_day|julian|era$|"
    "(iso)?(year|quarter|month|week|day|hour|minute|(milli|micro|nano)?second|decade|century|dow)",
    "list": "list|array",
    "map": "map|struct|union|enum|element_at|cardinality",
    "string": "split_part",
    "numeric": r"(abs|ceil|ceiling|floor|round|trunc|sign|sqrt|cbrt|exp|ln|log\d*|pow|power|pi|"
    "a?(sin|cos|tan|cot)[h2]?|degrees|radians|gcd|lcm|factorial|isnan|isinf|isfinite|random|"
    "greatest|least|even|l?gamma)$",
    "other": "",
}
_FUNCTIONS = r"""
    SELECT function_name, function_type, categories, coalesce(description, ''), examples,
        list_transform(parameters, lambda name, i:
            CASE WHEN regexp_full_match(name, 'col\d+') THEN coalesce(parameter_types[i], name)
            ELSE name END)
    FROM duckdb_functions()
    WHERE function_type != 'pragma' AND schema_name = 'main'
        AND regexp_full_match(function_name, '[a-z]\w*') AND NOT starts_with(function_name, 'icu_')
    ORDER BY ALL
"""


@dataclass
class _Function:
    name: str
    family: str | None  # None for one that is found by name only
    signatures: list[str]
    description: str = ""
    example: str = ""


class ReadDocs(BuiltIn):
    """Read an offline DuckDB reference, starting from its index page."""

    standard = ToolInfo(
        "read_docs",
        "Read the DuckDB SQL reference. Start with the page 'index', which lists the others.",
        arguments(path=text("A page, such as index, files or functions/strftime.")),
    )

    async def call(self, args: Mapping[str, Any], workspace: Workspace) -> ToolOutput:
        path = str(args.get("path") or "")[:500]
        page = await _find(path, workspace)
        if page is None:
            raise ToolError(f"No page '{one_line(printable(path))}'.\n\n{_written()['index']}")
        return ToolOutput(page, self.handle(args))


@cache
def _written() -> dict[str, str]:
    return {file.stem: file.read_text(encoding="utf-8") for file in _WRITTEN.glob("*.md")}


async def _find(path: str, workspace: Workspace) -> str | None:
    """Models guess paths from DuckDB's web site, so the nearest page answers."""
    words = re.findall(r"\w+", re.sub(r"\.(md|html?|txt)$", "", path.strip().lower()))
    filler = ("duckdb", "docs", "stable", "current", "overview", "index", "readme")
    words = [word for word in words if word not in filler]
    if words in ([], ["functions"], ["sql", "functions"]):
        return _written()["index"]
    if "functions" not in words and words[-1] in _written():
        return _written()[words[-1]]
    part = int(words.pop()) if len(words) > 1 and words[-1].isdecimal() else 1
    with workspace.while_waiting():
        functions = await workspace.resources.once("functions", lambda: _functions(workspace))
    name = words[-1]
    family = {"text": "string", "char": "string", "math": "numeric"}.get(name, name.rstrip("s"))
    if "functions" in words and family in _FAMILIES:
        return _family_page(family, functions, part)
    topic = _topic(words)
    if name in functions and ("functions" in words or "_" in name or not _topic([name])):
        return _function_page(functions[name])
    return _written()[topic] if topic else None


def _topic(words: list[str]) -> str | None:
    for word in reversed("_".join(words).split("_")):
        for page, cues in _TOPICS.items():
            if not {word, word.rstrip("s")}.isdisjoint([page, *cues.split()]):
                return page
    return None


async def _functions(workspace: Workspace) -> dict[str, _Function]:
    session = SqlSession(workspace.pool, workspace.resources.new_folder())
    try:
        rows: list[Any] = (await session.run(_FUNCTIONS)).rows
    finally:
        await session.close()
    functions: dict[str, _Function] = {}
    for name, kind, categories, description, examples, parameters in rows:
        family = _family(name, [kind, *categories], described=bool(description))
        function = functions.setdefault(name, _Function(name, family, []))
        signature = f"{name}({', '.join(parameters)})"
        if signature not in function.signatures:
            function.signatures.append(signature)
        if description and not function.description:
            function.description, function.example = description, "".join(examples[:1])
            function.family = family
            function.signatures.sort(key=lambda each: each != signature)
    return functions


def _family(name: str, labels: list[str], *, described: bool) -> str | None:
    if labels[0] in ("table", "table_macro"):
        return None
    for label in labels:
        if label in _FAMILIES and not name.startswith("regexp_"):
            return label
    shaped = (family for family, shape in _FAMILIES.items() if shape and re.match(shape, name))
    return next(shaped, "other" if described else None)


def _function_page(function: _Function) -> str:
    example = f"Example: {function.example}" if function.example else ""
    signatures = "\n".join(function.signatures[:20])
    parts = [f"# {function.name}", signatures, function.description, example]
    return "\n\n".join(filter(None, parts))


def _family_page(family: str, functions: Mapping[str, _Function], part: int) -> str | None:
    parts = [""]
    for function in functions.values():
        if function.family == family:
            line = f"- {function.signatures[0]} {one_line(function.description, 160)}".rstrip()
            if len(parts[-1]) + len(line) > _PAGE_CHARS:
                parts.append("")
            parts[-1] += line + "\n"
    if not 1 <= part <= len(parts):
        return None
    more = f" This list goes on in functions/{family}/{part + 1}." if part < len(parts) else ""
    return f"# Functions: {family}\n\n{parts[part - 1]}\nRead functions/NAME for an example.{more}"
