"""What a tool's or scorer's options may refer to, for checking them when a pack loads."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from benchpack._base.errors import did_you_mean
from benchpack._spec.base import Flaw, KeyPath
from benchpack._spec.case import Case


@dataclass(frozen=True)
class Scope:
    """No check may import or run the pack's Python: loading a pack is always safe."""

    folder: Path
    tools: Collection[str] | None  # None when the pack's own list is too broken to tell
    data: Collection[str] | None  # the paths of its data items, each a file or a folder
    has_state: bool
    case: Case | None = None  # None for tools, and for rules and scorers of the whole pack

    def check_tool(self, path: KeyPath, name: str) -> Iterator[Flaw]:
        if self.tools is not None and name not in self.tools:
            fix = did_you_mean(name, self.tools, "This pack declares")
            yield Flaw(path, f'unknown tool "{name}"', fix)

    def check_data(self, path: KeyPath, name: str) -> Iterator[Flaw]:
        """`name` must be a data item, lie in one, or be a folder that holds some."""
        if self.data is not None and not any(
            item == name
            or item.startswith(name + "/")
            or (name.startswith(item + "/") and (self.folder / name).exists())
            for item in self.data
        ):
            fix = did_you_mean(name, self.data, 'Under "data" the pack lists')
            yield Flaw(path, f'"{name}" is not part of the data', fix)
