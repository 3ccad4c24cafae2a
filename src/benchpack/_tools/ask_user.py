"""The tool through which an agent asks the scripted user."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import Field

from benchpack._spec.messages import ToolInfo
from benchpack._spec.tool_output import ToolOutput
from benchpack._tools.base import BuiltIn, arguments, text
from benchpack._workspace.workspace import Workspace


class AskUser(BuiltIn):
    """Ask the user a question and get the case's next reply."""

    standard = ToolInfo(
        "ask_user",
        "Ask the user a question and wait for the reply.",
        arguments("question", question=text("What to ask.")),
    )

    name: Literal["ask_user"] | None = Field(None, description="This tool cannot be renamed.")

    async def call(self, args: Mapping[str, Any], workspace: Workspace) -> ToolOutput:
        raise RuntimeError("Only the gateway, which holds the user's replies, answers ask_user.")
