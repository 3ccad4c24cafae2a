"""A bare tool loop over one client library; writes one JSON line per finished case.

Usage: bare.py {aiohttp,httpx,openai,litellm} --url URL --cases C --out DIR
"""

import argparse
import asyncio
import json
from contextlib import asynccontextmanager
from pathlib import Path

MODEL = "mock"
RESULT = (Path(__file__).parent / "result.txt").read_text()
SCHEMA = {"type": "object", "properties": {"query": {"type": "string"}}, "required": ["query"]}
TOOLS = [
    {
        "type": "function",
        "function": {"name": "lookup", "description": "Look something up.", "parameters": SCHEMA},
    }
]


@asynccontextmanager
async def aiohttp_client(url):
    import aiohttp

    async with aiohttp.ClientSession(raise_for_status=True) as session:

        async def chat(**body):
            async with session.post(f"{url}/chat/completions", json=body) as reply:
                return await reply.json()

        yield chat


@asynccontextmanager
async def httpx_client(url):
    import httpx

    async with httpx.AsyncClient(timeout=60) as client:

        async def chat(**body):
            return (
                (await client.post(f"{url}/chat/completions", json=body)).raise_for_status().json()
            )

        yield chat


@asynccontextmanager
async def openai_client(url):
    import openai

    async with openai.AsyncOpenAI(base_url=url, api_key="mock") as client:

        async def chat(**body):
            return (await client.chat.completions.create(**body)).model_dump(exclude_none=True)

        yield chat


@asynccontextmanager
async def litellm_client(url):
    import litellm

    async def chat(model, **body):
        reply = await litellm.acompletion(
            model=f"openai/{model}", api_base=url, api_key="mock", **body
        )
        return reply.model_dump(exclude_none=True)

    yield chat


CLIENTS = {
    "aiohttp": aiohttp_client,
    "httpx": httpx_client,
    "openai": openai_client,
    "litellm": litellm_client,
}


async def run_case(chat, index):
    messages = [{"role": "user", "content": f"Case {index}: what is the answer?"}]
    usage = []
    for _ in range(1000):
        reply = await chat(model=MODEL, messages=messages, tools=TOOLS)
        message = reply["choices"][0]["message"]
        messages.append(message)
        usage.append(reply["usage"])
        if not message.get("tool_calls"):
            break
        for call in message["tool_calls"]:
            query = json.loads(call["function"]["arguments"])["query"]
            messages.append(
                {"role": "tool", "tool_call_id": call["id"], "content": (query + RESULT)[:1024]}
            )
    return {
        "id": index,
        "passed": "42" in (message.get("content") or ""),
        "messages": messages,
        "usage": usage,
    }


async def main(args):
    cases, passed = iter(range(args.cases)), []
    with (args.out / "results.jsonl").open("w", buffering=1) as log:
        async with CLIENTS[args.client](args.url) as chat:

            async def worker():
                for index in cases:
                    record = await run_case(chat, index)
                    log.write(json.dumps(record) + "\n")
                    passed.append(record["passed"])

            await asyncio.gather(*(worker() for _ in range(args.concurrency)))
    print(f"passed {sum(passed)}/{args.cases}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("client", choices=CLIENTS)
    parser.add_argument("--url", required=True)
    parser.add_argument("--cases", type=int, default=1)
    parser.add_argument("--concurrency", type=int, default=64)
    parser.add_argument("--out", type=Path, required=True)
    asyncio.run(main(parser.parse_args()))
