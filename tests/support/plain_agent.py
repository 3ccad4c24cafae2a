"""An agent program on the standard library. It makes a reply's calls at once, the last first."""

import json
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit


def post(url, body):
    address = urlsplit(url)
    headers = {
        "Authorization": f"Bearer {os.environ['OPENAI_API_KEY']}",
        "Content-Type": "application/json",
        "Accept": "application/json, text/event-stream",
    }
    connection = HTTPConnection(address.netloc)
    connection.request("POST", address.path, json.dumps(body), headers)
    return json.load(connection.getresponse())


def mcp(method, **params):
    request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    return post(os.environ["BENCH_MCP_URL"], request)["result"]


def run_tool(call, delay):
    time.sleep(delay)
    try:
        name, arguments = call["function"]["name"], json.loads(call["function"]["arguments"])
        text = mcp("tools/call", name=name, arguments=arguments)["content"][0]["text"]
    except ValueError:
        text = "Broken arguments."
    return {"role": "tool", "tool_call_id": call["id"], "content": text}


def main():
    history = Path("messages.json")
    if reply := os.environ["BENCH_REPLY"]:
        messages = [*json.loads(history.read_text()), {"role": "user", "content": reply}]
    else:
        system = {"role": "system", "content": os.environ["BENCH_SYSTEM"]}
        messages = [system, {"role": "user", "content": sys.stdin.read()}]
    tools = [
        {"type": "function", "function": {**tool, "parameters": tool["inputSchema"]}}
        for tool in mcp("tools/list")["tools"]
    ]
    while True:
        request = {"model": "its-own", "messages": messages, "tools": tools, "temperature": 1}
        message = post(os.environ["OPENAI_BASE_URL"] + "/chat/completions", request)
        messages.append(message := message["choices"][0]["message"])
        if not (calls := message.get("tool_calls")):
            break
        delays = [0.005 * n for n in reversed(range(len(calls)))]
        with ThreadPoolExecutor(len(calls)) as threads:
            messages += threads.map(run_tool, calls, delays)
    history.write_text(json.dumps(messages))
    print(message["content"])


if __name__ == "__main__":
    main()
