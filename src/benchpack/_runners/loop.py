"""The plain tool loop."""

from benchpack._gateway import Brief, Gateway
from benchpack._runners.base import Runner
from benchpack._spec.messages import Message


class ToolLoop(Runner):
    """Calls the model, runs the tools that it asks for, and appends both to the history."""

    async def run(self, brief: Brief, gateway: Gateway) -> str:
        history = brief.messages()
        while True:
            message = (await gateway.complete(history)).message
            history.append(message)
            if message.tool_calls:
                history += [each.message for each in await gateway.call_tools(message.tool_calls)]
            elif (reply := await gateway.end_turn(message.content)) is None:
                return message.content
            else:
                history.append(Message("user", reply))
