"""From a reference to a checked pack, or to all that is wrong with it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from benchpack._base import limits
from benchpack._base.errors import BenchError, Problem, bad_input, did_you_mean
from benchpack._base.files import lies_in
from benchpack._base.text import fold_name
from benchpack._packs import variables as variants
from benchpack._packs.case_files import RawCase, read_cases, too_many_cases
from benchpack._packs.pack import Pack
from benchpack._packs.references import check_case
from benchpack._packs.tools import build_tools
from benchpack._registry import Located, locate
from benchpack._scorers import build_scorer
from benchpack._spec.base import Flaw, KeyPath
from benchpack._spec.case import Case
from benchpack._spec.document import Document, raise_problems, read_document
from benchpack._spec.pack import PACK_FILE, DataItem, PackFile
from benchpack._spec.scope import Scope

_PACK_STAND_INS = {"name": "unnamed", "version": "0.0.0", "cases": []}
_USUAL_GROUPS = ("normal", "boundary", "tool-failure", "permission")
_CASE_STAND_INS = {"id": "?", "task": "?"}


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
    tools, names = build_tools(spec.tools, document, scope)
    scope = replace(scope, tools=None if "tools" in broken else names)
    _check_shared_scorers(spec, document, scope)
    reader = _CaseReader(document, spec, scope, broken, variables)
    cases = reader.read(located)
    raise_problems(document, reader.elsewhere)
    return Pack(cases, variant, spec, located, data, tools, scope, dict(given or {}))


def read_variants(located: Located) -> list[Pack]:
    """The pack in each of its variants, the default first. No data is fetched."""
    packs, problems = [read_pack(located)], []
    for name in (name for name in packs[0].spec.variants if name != packs[0].variant):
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


class _CaseReader:
    def __init__(
        self,
        document: Document,
        spec: PackFile,
        scope: Scope,
        broken: set[str],
        variables: Mapping[str, str],
    ) -> None:
        self.document = document
        self.spec = spec
        self.scope = scope
        self.broken = broken
        self.variables = variables
        self.elsewhere = Document("", None)  # collects the problems of a cases file
        self.groups = {fold_name(name): name for name in _USUAL_GROUPS}

    def read(self, located: Located) -> tuple[Case, ...]:
        cases: dict[str, Case] = {}
        try:
            for number, (source, path, raw) in enumerate(self._raw_cases(located), 1):
                self._add(cases, source, path, raw, number)
                if source is not self.document:
                    self.elsewhere.problems += source.problems
                    source.problems.clear()
        except BenchError as error:
            self.elsewhere.problems += error.problems
        if not (cases or self.elsewhere.problems or self.document.problems):
            self.document.report([Flaw(("cases",), "there are no cases", "Add at least one.")])
        return tuple(cases.values())

    def _raw_cases(self, located: Located) -> Iterator[RawCase]:
        name = self.spec.cases
        if not isinstance(name, str):
            inline = [] if "cases" in self.broken else self.document.data["cases"]
            if len(inline) > limits.CASES:
                raise too_many_cases(self.document.name)
            yield from ((self.document, ("cases", i), raw) for i, raw in enumerate(inline))
            return
        place = self.document.place(("cases",))
        if name not in located.files:
            fix = did_you_mean(name, located.files, "Its files")
            raise BenchError(Problem(place, f'the pack has no file "{name}"', fix))
        if lies_in(name, self.scope.data or ()):
            cause = f'"{name}" lies in the data, where the agent could read the answers'
            self.document.problems.append(Problem(place, cause, "Move it out of there."))
        for source, path, raw in read_cases(located.folder / name, self.elsewhere.problems):
            yield source, path, variants.fill(raw, self.variables, source, path)

    def _add(
        self, cases: dict[str, Case], source: Document, path: KeyPath, raw: object, number: int
    ) -> None:
        named = isinstance(raw, dict) and isinstance(raw.get("id"), str | int | float)
        label = f'case "{raw["id"]}"' if isinstance(raw, dict) and named else f"case {number}"
        case, broken = source.salvage(Case, raw, path, label, _CASE_STAND_INS)
        if case is None:
            return
        # "Normal" and "normal " must not split the report, so the first spelling serves all.
        if (
            group := self.groups.setdefault(fold_name(case.group), case.group.strip())
        ) != case.group:
            case = case.model_copy(update={"group": group})
        source.report(check_case(case, self.spec, self.scope, broken | self.broken), path, label)
        # Ids become folder names, and some systems ignore letter case.
        if "id" not in broken and cases.setdefault(case.id.casefold(), case) is not case:
            flaw = Flaw(("id",), "an earlier case has this id", "Give each case its own id.")
            source.report([flaw], path, label)
