"""From a reference to a checked pack, or to all that is wrong with it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from benchpack._base.errors import BenchError, bad_input, did_you_mean
from benchpack._packs import variants
from benchpack._packs.cases import CaseReader
from benchpack._packs.pack import Pack
from benchpack._registry import Located, locate
from benchpack._scorers import build_scorer
from benchpack._spec.base import Flaw, KeyPath
from benchpack._spec.document import Document, raise_problems, read_document
from benchpack._spec.pack import PACK_FILE, DataItem, PackFile, ToolEntry
from benchpack._spec.scope import Scope
from benchpack._tools import TOOLS, DeclaredTool, Tool

_PACK_STAND_INS = {"name": "unnamed", "version": "0.0.0", "cases": []}


def load(
    pack: str | Path,
    *,
    variant: str | None = None,
    vars: Mapping[str, object] | None = None,
    registry: str | Path | None = None,
) -> Pack:
    """Load `name`, `name@version` or a folder. None of its code runs, and no data is fetched."""
    located = locate(str(pack), None if registry is None else str(registry))
    return read_pack(located, variant, {name: str(value) for name, value in (vars or {}).items()})


def read_pack(
    located: Located, variant: str | None = None, given: Mapping[str, str] | None = None
) -> Pack:
    document = read_document(located.folder / PACK_FILE)
    if not isinstance(document.data, dict):
        fix = "It needs name, version and cases; `bench new` writes one to start from."
        raise bad_input(document.place(), "is not a pack", fix)
    variant = variants.choose_variant(document, variant)
    variables = variants.variables_of(document.data, variant, given or {})
    variants.fill_pack(document, variant, variables)
    # Cases are checked one by one, so that a broken one hides nothing about the others.
    inline = document.data.get("cases")
    head: object = document.data | ({"cases": []} if isinstance(inline, list) else {})
    spec, broken = document.salvage(PackFile, head, (), "", _PACK_STAND_INS)
    if spec is None or "spec" in broken:
        newer = [each for each in document.problems if "newer than" in each.cause]
        raise BenchError(*newer or document.problems)
    data = tuple(_data_items(spec, variant, document, located))
    paths = None if broken & {"data", "variants"} else [item.path for item in data]
    scope = Scope(located.folder, None, paths, bool(spec.state) or "state" in broken)
    tools, names = _build_tools(spec.tools, document, scope)
    scope = replace(scope, tools=None if "tools" in broken else names)
    _check_shared_scorers(spec, document, scope)
    reader = CaseReader(document, spec, scope, broken, variables)
    cases = reader.read(located)
    raise_problems(document, reader.cases_file)
    return Pack(cases, variant, spec, located, data, tools, scope, dict(given or {}))


def read_variants(located: Located) -> list[Pack]:
    """The pack in each of its variants, the default first. No data is fetched."""
    packs, problems = [read_pack(located)], []
    for name in packs[0].spec.variants:
        if name == packs[0].variant:
            continue
        try:
            packs.append(read_pack(located, name))
        except BenchError as error:
            problems += [replace(p, cause=f'variant "{name}": {p.cause}') for p in error.problems]
    if problems:
        raise BenchError(*problems)
    return packs


def _data_items(
    spec: PackFile, variant: str | None, document: Document, located: Located
) -> Iterator[DataItem]:
    listed = spec.data
    base: KeyPath = ("data",)
    if (chosen := spec.variants.get(variant or "")) and chosen.data is not None:
        listed, base = chosen.data, ("variants", variant or "", "data")
    seen: set[str] = set()
    for index, template in enumerate(listed):
        for item in variants.expand(template, document, (*base, index)):
            document.report(_check_item(item, located, seen), (*base, index, "path"))
            seen.add(item.path.casefold())
            yield item


def _check_item(item: DataItem, located: Located, seen: set[str]) -> Iterator[Flaw]:
    if item.path.casefold() in seen:
        yield Flaw((), f'"{item.path}" is listed twice', "Remove one.")
    if item.url or item.sql:
        return
    own = [name for name in located.files if f"{name}/".startswith(f"{item.path}/")]
    if not own:
        fix = did_you_mean(item.path, located.files, "Its files")
        yield Flaw((), f'the pack has no file or folder "{item.path}"', fix)
    if PACK_FILE in own:
        yield Flaw((), f"{PACK_FILE} holds the answers, so it cannot be data", "Remove this item.")


def _check_shared_scorers(spec: PackFile, document: Document, scope: Scope) -> None:
    for phrase, entry in spec.rules.items():
        document.report(build_scorer(entry, scope)[1], ("rules", phrase), f'rule "{phrase}"')
    for name, entry in spec.criteria.items():
        document.report(build_scorer(entry, scope)[1], ("criteria", name), f'criterion "{name}"')
    for index, entry in enumerate(spec.scorers):
        document.report(build_scorer(entry, scope)[1], ("scorers", index))


def _build_tools(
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
