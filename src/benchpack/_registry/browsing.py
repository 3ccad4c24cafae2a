"""What the registries in use hold."""

from dataclasses import dataclass

from benchpack._base.text import fold
from benchpack._registry.catalog import catalogs
from benchpack._registry.reference import Reference


@dataclass(frozen=True)
class ListedPack:
    name: str
    version: str  # what the bare name selects; the newest, if all are yanked
    description: str
    digest: str
    yanked: bool
    unproven: bool
    versions: list[str]
    yanked_versions: list[str]
    registry: str


def list_packs(search: str = "", registry: str | None = None) -> list[ListedPack]:
    """The packs whose name and description hold every word of `search`."""
    words = fold(search).split()
    packs = []
    for catalog in catalogs(registry):
        for name in catalog.index.names():
            releases = catalog.index.releases(name)
            if not releases:
                continue
            ranked = list(Reference(name, "").matching(releases))
            best = next((each for each in ranked if not each.entry.yanked), ranked[0])
            text = fold(f"{name} {best.entry.description}")
            if all(word in text for word in words):
                listed = ListedPack(
                    name=name,
                    version=best.version,
                    description=best.entry.description,
                    digest=best.entry.digest,
                    yanked=best.entry.yanked,
                    unproven=best.entry.unproven,
                    versions=[each.version for each in releases],
                    yanked_versions=[each.version for each in releases if each.entry.yanked],
                    registry=catalog.label,
                )
                packs.append(listed)
    return packs
