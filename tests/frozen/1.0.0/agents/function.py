from benchpack import Message


async def agent(brief, gateway):
    messages = brief.messages()
    while True:
        message = (await gateway.complete(messages)).message
        messages.append(message)
        if message.tool_calls:
            messages += [result.message for result in await gateway.call_tools(message.tool_calls)]
        elif (reply := await gateway.end_turn(message.content)) is None:
            return message.content
        else:
            messages.append(Message("user", reply))
