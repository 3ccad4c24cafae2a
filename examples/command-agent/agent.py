"""An agent as a program, on the official mcp and openai clients. It does not import benchpack."""

import asyncio
import json
import os
import sys
from pathlib import Path

from mcp import Client
from openai import AsyncOpenAI

# The program starts once for each turn, and its scratch folder lasts for the whole trial.
HISTORY = Path(os.environ["BENCH_SCRATCH"], "messages.json")


def conversation() -> list[dict]:
    if reply := os.environ["BENCH_REPLY"]:
        return [*json.loads(HISTORY.read_text()), {"role": "user", "content": reply}]
    task = {"role": "user", "content": sys.stdin.read()}
    system = os.environ["BENCH_SYSTEM"]
    return [{"role": "system", "content": system}, task] if system else [task]


def as_function(tool) -> dict:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.input_schema}
    return {"type": "function", "function": function}


async def run_tool(server: Client, call) -> dict:
    try:
        arguments = json.loads(call.function.arguments)
    except ValueError:
        arguments = None
    if isinstance(arguments, dict):
        text = (await server.call_tool(call.function.name, arguments)).content[0].text
    else:
        text = "Error: the arguments must be a JSON object."
    return {"role": "tool", "tool_call_id": call.id, "content": text}


async def main() -> None:
    messages = conversation()
    # The OpenAI client finds OPENAI_BASE_URL and OPENAI_API_KEY by itself.
    async with AsyncOpenAI() as openai, Client(os.environ["BENCH_MCP_URL"]) as server:
        tools = [as_function(tool) for tool in (await server.list_tools()).tools]
        while True:
            completion = await openai.chat.completions.create(
                model=os.environ["BENCH_MODEL"], messages=messages, tools=tools
            )
            message = completion.choices[0].message
            messages.append(message.model_dump(exclude_none=True))
            if not message.tool_calls:
                break
            messages += [await run_tool(server, call) for call in message.tool_calls]
    HISTORY.write_text(json.dumps(messages))
    print(message.content or "")


asyncio.run(main())
