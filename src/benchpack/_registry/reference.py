"""What `name`, `name@1.2.0`, `name@^1.2` and `name@sha256:...` select."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from benchpack._base.errors import bad_input
from benchpack._registry.index import Release
from benchpack._spec.pack import VERSION_PATTERN

_FORMS = "Write name, name@1.2.0, a range such as name@^1.2, name@sha256:DIGEST, or a folder."


@dataclass(frozen=True)
class Reference:
    name: str
    wanted: str  # empty for the newest version

    @classmethod
    def parse(cls, text: str) -> "Reference":
        name, at, wanted = (part.strip().lower() for part in text.partition("@"))
        if not name or (at and not wanted) or len(text) > 300:
            raise bad_input(text[:300], "does not name a pack", _FORMS)
        if wanted.startswith("sha256:") and not re.fullmatch(r"sha256:[0-9a-f]{12,64}", wanted):
            raise bad_input(text, "a digest has 64 hexadecimal digits", "Give at least 12 of them.")
        return cls(name, "" if wanted == "latest" else re.sub(r"^=*v?(?=\d)", "", wanted))

    @property
    def is_version(self) -> bool:
        return bool(re.fullmatch(VERSION_PATTERN, self.wanted))

    @property
    def is_exact(self) -> bool:
        return self.is_version or self.wanted.startswith("sha256:")

    def matching(self, releases: Sequence[Release]) -> Iterator[Release]:
        """Those of `releases`, oldest first, that fit: yanked or not, and the best first."""
        newest = reversed(releases)
        if self.is_version:
            return (each for each in newest if each.version == self.wanted)
        if self.is_exact:
            return (each for each in newest if each.entry.digest.startswith(self.wanted))
        if not self.wanted:
            return iter(sorted(newest, key=lambda each: "-" in each.version))
        from semantic_version import NpmSpec, Version

        # People also write ranges as pip does: ">= 1.2, < 2".
        spaced = " ".join(self.wanted.replace(",", " ").split())
        try:
            allowed = NpmSpec(re.sub(r"(?<=[<>=^~]) ", "", spaced))
        except (ValueError, AttributeError):
            raise bad_input(self, f'"{self.wanted}" is no version or range', _FORMS) from None
        return (each for each in newest if allowed.match(Version(each.version)))

    def __str__(self) -> str:
        return f"{self.name}@{self.wanted}" if self.wanted else self.name
