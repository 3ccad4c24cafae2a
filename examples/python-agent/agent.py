"""An agent as an async function on the gateway."""

from benchpack import Brief, Gateway, Message


async def agent(brief: Brief, gateway: Gateway) -> str:
    messages = brief.messages()
    while True:
        message = (await gateway.complete(messages)).message
        messages.append(message)
        if message.tool_calls:
            results = await gateway.call_tools(message.tool_calls)
            messages += [result.message for result in results]
        elif (reply := await gateway.end_turn(message.content)) is None:
            return message.content
        else:
            messages.append(Message("user", reply))
