"""What `bench show` tells of a pack."""

from typing import Any

from benchpack._packs import load
from benchpack._registry.catalog import OnlyYanked


def describe(reference: str, variant: str | None, registry: str | None) -> dict[str, Any]:
    try:
        pack = load(reference, variant=variant, registry=registry)
    except OnlyYanked as error:
        pack = load(str(error.best), variant=variant, registry=registry)
    located = pack.located
    return {
        "name": pack.name,
        "version": pack.version,
        "description": pack.description,
        "digest": pack.digest,
        "yanked": False,
        "unproven": any(case.solution is None for case in pack.cases),
        "waivers": {case.id: case.waive for case in pack.cases if case.waive},
        **(located.release.describe() if located.release else {}),
        "registry": located.registry,
        "versions": [each.version for each in located.releases],
        "yanked_versions": [each.version for each in located.releases if each.entry.yanked],
        "license": pack.spec.license,
        "folder": pack.folder,
        "files": located.files,
        "variant": pack.variant,
        "variants": list(pack.spec.variants),
        "synthetic": pack.synthetic,
        "data": [item.path for item in pack.data],
        "tools": list(pack.tools),
        "code": sorted(set(pack.code())),
        "cases": [{"id": case.id, "group": case.group, "task": case.task} for case in pack.cases],
    }
