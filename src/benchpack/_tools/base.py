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
    from benchpack._workspace.workspace import Workspace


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
