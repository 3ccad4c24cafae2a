"""The tool through which an agent hands in a typed answer."""

from collections.abc import Mapping
from typing import Any

from pydantic import InstanceOf

from benchpack._spec.messages import ToolInfo
from benchpack._spec.tool_output import ToolOutput
from benchpack._tools.base import Tool
from benchpack._workspace.workspace import Workspace


class Submit(Tool):
    """It only acknowledges: the gateway has checked the form, and the scorer reads the log."""

    form: InstanceOf[ToolInfo]

    def info(self) -> ToolInfo:
        return self.form

    async def call(self, args: Mapping[str, Any], workspace: Workspace) -> ToolOutput:
        return ToolOutput("Your answer is recorded.")
