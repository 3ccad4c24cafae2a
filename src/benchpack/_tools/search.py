"""The tool that searches a folder of text files."""

import asyncio
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

from pydantic import Field

from benchpack._base.errors import bad_input
from benchpack._base.files import lies_in
from benchpack._base.limits import TOOL_OUTPUT_CHARS
from benchpack._base.text import read_text
from benchpack._spec.base import Flaw, RelativePath
from benchpack._spec.messages import ToolInfo
from benchpack._spec.scope import Scope
from benchpack._spec.tool_output import ToolError, ToolOutput
from benchpack._tools.base import BuiltIn, arguments, text
from benchpack._tools.files import is_text
from benchpack._workspace.workspace import Workspace

if TYPE_CHECKING:
    from benchpack._tools.search_index import SearchIndex


class Search(BuiltIn):
    """Ranked full-text search over a folder of text files."""

    standard = ToolInfo(
        "search",
        "Search the documents by keywords. Hits come best first, each with its page id in "
        "brackets, its path and the passage that matches.",
        arguments("query", query=text("Words that the page is likely to contain.")),
    )

    corpus: RelativePath | None = Field(
        None, description="The folder of `data` to search. Without it, all text files of `data`."
    )
    hits: int = Field(5, ge=1, le=100, description="The most pages in one result.")
    snippet_chars: int = Field(600, ge=20, le=50_000, description="The most text shown per hit.")

    def check(self, scope: Scope) -> Iterator[Flaw]:
        if self.corpus:
            yield from scope.check_data(("corpus",), self.corpus)
        elif scope.data is not None and not scope.data:
            yield Flaw((), "there is nothing to search", 'List a folder of text under "data".')

    async def call(self, args: Mapping[str, Any], workspace: Workspace) -> ToolOutput:
        if not args["query"].strip():
            raise ToolError("The query is empty. Give some words to search for.")
        files = workspace.resources.inputs
        with workspace.while_waiting():  # for the run's one index, and for a turn at it
            index = await workspace.resources.once(
                ("search", self.corpus), lambda: asyncio.to_thread(self._index, files)
            )
            hits = await asyncio.to_thread(
                index.search, args["query"], self.hits, self.snippet_chars
            )
        parts: list[str] = []
        pages = []
        room = TOOL_OUTPUT_CHARS - 100
        for hit in hits:
            page = PurePosixPath(hit.path).stem
            place = f"{hit.path}, from line {hit.line}" if hit.line else hit.path
            part = f"[{page}] {place}\n{hit.snippet}"
            room -= len(part) + 2
            if room < 0:
                parts.append("[More pages match. Narrow the query to see them.]")
                break
            parts.append(part)
            pages.append(page)
        return ToolOutput("\n\n".join(parts) or "No results.", self.handle(args), pages=pages)

    def _index(self, files: Mapping[str, Path]) -> "SearchIndex":
        from benchpack._tools.search_index import SearchIndex

        pages = {
            path: read_text(file)
            for path, file in files.items()
            if (not self.corpus or lies_in(path, [self.corpus])) and is_text(file)
        }
        if not pages:
            fix = "Set the search tool's corpus to a folder of text files under data."
            raise bad_input(self.corpus or "data", "holds no text file to search", fix)
        return SearchIndex(pages)
