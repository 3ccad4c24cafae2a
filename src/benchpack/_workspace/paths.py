"""Where a trial may write. The file tools and the SQL workers apply the same rules."""

import posixpath
import re
from collections.abc import Collection

from benchpack._base.files import stays_inside
from benchpack._base.text import fold, one_line, printable, well_formed

MAX_NAME_BYTES = 200
_MAX_DEPTH = 16


def tidy(path: str) -> str:
    """Without the "./" and doubled or trailing slashes that change nothing."""
    root = "/" if path.startswith("/") else ""
    return root + "/".join(part for part in path.split("/") if part not in ("", "."))


class ReadOnlyPaths:
    """The inputs and the folders that hold them, in any letter case."""

    def __init__(self, inputs: Collection[str]) -> None:
        self._roots = {fold(path.partition("/")[0]) for path in inputs}

    def covers(self, name: str) -> bool:
        """Whether a name at the top of the workspace is taken. Windows drops trailing dots."""
        return not self._roots.isdisjoint((fold(name), fold(name).rstrip(". ")))

    def refusal(self, path: str) -> str | None:
        """Why the tidy `path` may not be written, and where to write instead."""
        parts = path.split("/")
        name = one_line(printable(posixpath.basename(path)), 60)
        shown = one_line(printable(path))
        if re.search(r"[\\:\x00-\x1f]", path):
            return f"'{shown}' is no workspace path: leave out colons, backslashes and controls."
        if not stays_inside(path) or path.startswith("~"):
            return f"'{shown}' is outside the workspace. Use a relative path such as 'result.csv'."
        too_long = any(len(part.encode(errors="replace")) > MAX_NAME_BYTES for part in parts)
        if too_long or len(parts) > _MAX_DEPTH or len(path) > 500 or path != well_formed(path):
            return f"'{shown}' is too long or is not text. Use a short path such as 'result.csv'."
        if not self.covers(parts[0]):
            return None
        if len(parts) == 1:
            return f"'{shown}' is a read-only input. Write under another name."
        instead = f"new_{name}" if fold(name) in self._roots else name
        return (
            f"'{parts[0]}/' holds the inputs and is read-only. "
            f"Write to the top of the workspace instead: '{instead}'."
        )
