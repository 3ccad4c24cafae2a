"""A registry's index. Entries are checked as they are used, so a big one opens quickly."""

import json
from dataclasses import dataclass
from typing import Any

from benchpack._base.errors import bad_input
from benchpack._base.text import decode
from benchpack._spec.document import Document, parse_json
from benchpack._spec.registry import REGISTRY_FORMAT, RegistryEntry, RegistryIndex

EMPTY_INDEX = b'{"format": %d, "packs": {}}\n' % REGISTRY_FORMAT


def version_order(version: str) -> tuple[Any, ...]:
    """SemVer precedence."""
    numbers, _, label = version.partition("-")
    parts = [(0, int(part)) if part.isdecimal() else (1, part) for part in label.split(".")]
    return [int(number) for number in numbers.split(".")], not label, parts


@dataclass(frozen=True)
class Release:
    name: str
    version: str
    entry: RegistryEntry

    @property
    def folder(self) -> str:
        """Its path in a registry."""
        return f"taskpacks/{self.name}/{self.version}"

    @property
    def listing(self) -> str:
        return f"{self.folder}.sha256"

    def describe(self) -> dict[str, Any]:
        entry = self.entry.model_dump(include=set(RegistryEntry.model_fields))
        return {"name": self.name, "version": self.version, **entry}

    def __str__(self) -> str:
        return f"{self.name}@{self.version}"


class Index:
    def __init__(self, content: bytes, place: str) -> None:
        self.place = place
        self._data = parse_json(decode(content), place)
        if not (isinstance(self._data, dict) and isinstance(self._data.get("packs"), dict)):
            fix = f"It should look like: {EMPTY_INDEX.decode().strip()}"
            self._checked({})  # a newer format explains more than its shape does
            raise bad_input(place, "is not the index of a registry", fix)
        self._packs: dict[str, Any] = self._data["packs"]
        self._releases: dict[str, list[Release]] = {}
        self._checked({})

    def _checked(self, packs: dict[str, Any]) -> RegistryIndex:
        data = self._data | {"packs": packs} if isinstance(self._data, dict) else self._data
        return Document(self.place, data).parse(RegistryIndex)

    def names(self) -> list[str]:
        return sorted(self._packs)

    def releases(self, name: str) -> list[Release]:
        """Oldest first."""
        if name not in self._packs:
            return []
        if name not in self._releases:
            entries = self._checked({name: self._packs[name]}).packs[name]
            versions = sorted(entries, key=version_order)
            self._releases[name] = [Release(name, each, entries[each]) for each in versions]
        return self._releases[name]

    def find(self, name: str, version: str) -> Release | None:
        return next((each for each in self.releases(name) if each.version == version), None)

    def put(self, release: Release) -> None:
        self._releases.pop(release.name, None)
        versions = self._packs.get(release.name, {})
        versions[release.version] = release.entry.model_dump(mode="json", exclude_none=True)
        self._packs[release.name] = {
            key: versions[key] for key in sorted(versions, key=version_order)
        }

    def remove(self, name: str) -> None:
        self._packs.pop(name, None)
        self._releases.pop(name, None)

    def render(self) -> bytes:
        data = self._data | {"packs": dict(sorted(self._packs.items()))}
        return (json.dumps(data, indent=2, ensure_ascii=False) + "\n").encode()
