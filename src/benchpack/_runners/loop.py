"""The tool loop, with or without a context policy."""

from collections.abc import Sequence

from pydantic import Field

from benchpack._context.policy import Context, KeepAll
from benchpack._gateway import Brief, Gateway
from benchpack._runners.base import Runner
from benchpack._runners.history import History, PlannedHistory
from benchpack._spec.messages import Message


class ToolLoop(Runner):
    """Calls the model, runs the tools that it asks for, and appends both to the history."""

    context: Context | None = Field(None, description="The context policy and its options.")

    def other_models(self) -> Sequence[str]:
        summariser = self.context.summary_model if self.context else None
        return [summariser] if summariser else []

    async def run(self, brief: Brief, gateway: Gateway) -> str:
        history = (
            PlannedHistory(brief, gateway, self.context or KeepAll(), self.window)
            if self.context or self.window
            else History(brief, gateway)
        )
        while True:
            message = await history.ask()
            if message.tool_calls:
                await history.call_tools(message.tool_calls)
            elif (reply := await gateway.end_turn(message.content)) is None:
                return message.content
            else:
                history.add(Message("user", reply))
