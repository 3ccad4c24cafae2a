import json
import os
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit


def post(url, **body):
    headers = {
        "Authorization": f"Bearer {os.environ['OPENAI_API_KEY']}",
        "Content-Type": "application/json",
        "Accept": "application/json, text/event-stream",
    }
    connection = HTTPConnection(urlsplit(url).netloc)
    connection.request("POST", urlsplit(url).path, json.dumps(body), headers)
    return json.load(connection.getresponse())


def mcp(method, **params):
    url = os.environ["BENCH_MCP_URL"]
    return post(url, jsonrpc="2.0", id=1, method=method, params=params)["result"]


messages = [
    {"role": "system", "content": os.environ["BENCH_SYSTEM"]},
    {"role": "user", "content": sys.stdin.read()},
]
tools = [
    {"type": "function", "function": {"name": tool["name"], "parameters": tool["inputSchema"]}}
    for tool in mcp("tools/list")["tools"]
]
while True:
    url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
    reply = post(url, model=os.environ["BENCH_MODEL"], messages=messages, tools=tools)
    messages.append(message := reply["choices"][0]["message"])
    if not message.get("tool_calls"):
        break
    for call in message["tool_calls"]:
        name, arguments = call["function"]["name"], json.loads(call["function"]["arguments"])
        text = mcp("tools/call", name=name, arguments=arguments)["content"][0]["text"]
        messages.append({"role": "tool", "tool_call_id": call["id"], "content": text})
print(message["content"])
