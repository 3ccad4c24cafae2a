"""What a tool is."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field

from benchpack._spec.base import Flaw, Strict
from benchpack._spec.messages import ToolInfo
from benchpack._spec.scope import Scope
from benchpack._spec.tool_output import ToolOutput

if TYPE_CHECKING:
    from benchpack._tools.workspace import Workspace


class Tool(Strict):
    """A kind of tool. Its fields are its keys in pack.yaml; one instance serves all trials."""

    permission: Literal["allow", "confirm", "deny"] = Field(
        "allow", description="`confirm` needs a grant from the user; `deny` is always blocked."
    )

    @abstractmethod
    def info(self) -> ToolInfo:
        """The name, description and parameters that the model sees."""

    @abstractmethod
    async def call(self, args: Mapping[str, Any], workspace: "Workspace") -> ToolOutput:
        """Run with arguments that fit the parameters. Raise ToolError for the agent to see."""

    def check(self, scope: Scope) -> Iterator[Flaw]:
        """What is wrong with these options in this pack."""
        return iter(())

    def code(self) -> Sequence[str]:
        """The `file.py:function` targets that this tool would run."""
        return ()


# The engine uses these names from `benchpack._tools`:
#
#   TOOLS = Plugins("benchpack.tools", Tool, {"read_file": "module:Class", ...})   for `use:`
#   DeclaredTool        the Tool class of an entry with no `use`
#   Both are built with `cls.model_validate(entry_without_use)`, so a built-in tool takes the
#   optional keys `name` (not ask_user) and `description`. A runner preset's `search` settings
#   are laid over the options of each `use: search` tool.
#
#   Inputs(files: Mapping[str, Path], pack_folder: Path)
#       One per run. `files` maps each path that the agent sees to a private copy in the cache
#       (folders are already flattened to files). Search indexes are kept here.
#   Workspace(inputs: Inputs, pool: SqlPool, state: str | None)
#       One per trial; cheap to make.
#       .sql                       the trial's SqlSession, made on first use
#       await .store(folder)       move what the agent wrote to folder/files/ and, if the pack has
#                                  state (even untouched), dump the end state to folder/state/
#       await .close()             release everything; safe after an error or a cancellation
#   A failure of the pack's own `state` SQL is a BenchError, never a ToolError.
