"""Choosing a variant, and filling {{name}} from its vars."""

import itertools
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from benchpack._base.errors import bad_input, did_you_mean
from benchpack._spec.base import Flaw, KeyPath
from benchpack._spec.document import Document
from benchpack._spec.pack import DataItem

_PLACEHOLDER = re.compile(r"\{\{\s*([A-Za-z_]\w*)\s*\}\}")
_MOST_ITEMS = 100_000


def _mapping(value: Any) -> dict[str, Any]:
    """A part that is not checked yet; if it has the wrong type, the models will say so."""
    return value if isinstance(value, dict) else {}


def choose_variant(document: Document, wanted: str | None) -> str | None:
    """The one asked for, else the default, else the pack's own data and vars, else the first."""
    pack = document.data
    variants = _mapping(pack.get("variants"))
    known = did_you_mean(wanted or str(pack.get("default_variant")), variants, "Its variants")
    if wanted is not None and wanted not in variants:
        raise bad_input("--variant", f'the pack has no variant "{wanted}"', known)
    if (default := pack.get("default_variant")) is not None and str(default) not in variants:
        document.report([Flaw(("default_variant",), f'unknown variant "{default}"', known)])
    elif default is not None:
        return wanted or str(default)
    own = _mapping(pack.get("vars")).keys()
    lacks_vars = any(_mapping(_mapping(v).get("vars")).keys() - own for v in variants.values())
    lacks_data = not pack.get("data") and any(_mapping(v).get("data") for v in variants.values())
    return wanted or (next(iter(variants)) if lacks_vars or lacks_data else None)


def variables_of(pack: Any, variant: str | None, given: Mapping[str, str]) -> dict[str, str]:
    chosen = _mapping(_mapping(pack.get("variants")).get(variant or ""))
    declared = _mapping(pack.get("vars")) | _mapping(chosen.get("vars"))
    for name in given:
        if name not in declared:
            fix = did_you_mean(name, declared, "Its vars")
            raise bad_input("--var", f'the pack has no var "{name}"', fix)
    return {name: str(value) for name, value in (declared | dict(given)).items()}


def fill_pack(document: Document, variant: str | None, variables: Mapping[str, str]) -> None:
    """Fill all but the vars themselves and the parts that this variant does not use."""
    pack = document.data
    chosen = _mapping(_mapping(pack.get("variants")).get(variant or ""))
    unused = {"vars", "variants", "data"} if "data" in chosen else {"vars", "variants"}
    for key in pack.keys() - unused:
        pack[key] = fill(pack[key], variables, document, (key,))
    if variant and "data" in chosen:
        chosen["data"] = fill(chosen["data"], variables, document, ("variants", variant, "data"))


def fill(
    value: Any,
    variables: Mapping[str, str],
    document: Document,
    path: KeyPath = (),
    later: Collection[str] = (),
) -> Any:
    """A pack with no vars is left alone, so that braces in its text stay text."""
    if not variables:
        return value
    if isinstance(value, list):
        return [fill(v, variables, document, (*path, i), later) for i, v in enumerate(value)]
    if isinstance(value, dict):
        later = [*later, *_mapping(value.get("each"))]
        return {k: fill(v, variables, document, (*path, k), later) for k, v in value.items()}
    if not isinstance(value, str):
        return value

    def replace(match: re.Match[str]) -> str:
        name = match[1]
        if name not in variables and name not in later:
            fix = did_you_mean(name, variables, "The pack's vars")
            document.report([Flaw(path, f"unknown var {match[0]}", fix)])
        return match[0] if name in later else variables.get(name, match[0])

    return _PLACEHOLDER.sub(replace, value)


def expand(item: DataItem, document: Document, path: KeyPath) -> Iterator[DataItem]:
    """One item for each combination of the values under `each`."""
    if not item.each:
        yield item
        return
    template = item.model_dump(exclude={"each"})
    for number, values in enumerate(itertools.product(*item.each.values())):
        if number == _MOST_ITEMS:
            raise bad_input(document.place(path), f"makes over {_MOST_ITEMS:,} files", "Use fewer.")
        filled = fill(template, dict(zip(item.each, values, strict=True)), document, path)
        if built := document.build(DataItem, filled, path):
            yield built
