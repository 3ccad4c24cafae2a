"""A pack with long tool outputs, and a model that works through it step by step."""

import json
from pathlib import Path

import benchpack
from support.command import write_pack
from support.model_server import calls

TASK = "Study the notes, «every» line of them, and say done."
NOTES = "".join(f"line {number}: {'detail ' * 8}\n" for number in range(1, 401))
ID = {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]}


def long_pack(**case):
    return write_pack(
        files={"notes.txt": NOTES},
        system="You are careful.",
        limits={"steps": 400},
        data=[{"path": "notes.txt"}],
        state="CREATE TABLE log (n INTEGER)" if case.pop("writes", False) else None,
        tools=[
            {"use": "read_file"},
            {"use": "ask_user"},
            {"name": "look", "description": "Look.", "parameters": ID, "returns": "found " * 400},
            *case.pop("more_tools", []),
        ],
        cases=[{"id": "long", "task": TASK, "must_include": ["done"], **case}],
    )


def looks(rounds, per_round=1):
    return [
        calls(*(("look", {"n": step * per_round + n}) for n in range(per_round)))
        for step in range(rounds)
    ]


def reads(rounds, lines=40):
    ranges = ({"offset": 1 + step * 7, "limit": lines + step % 5 * 20} for step in range(rounds))
    return [calls(("read_file", {"path": "notes.txt", **each})) for each in ranges]


def agent(steps, summary="Looked at many things."):
    """Takes the steps in order, whatever it is shown. A step may be a function of the request."""
    steps = iter(steps)

    def respond(request):
        step = next(steps, "done") if request.get("tools") else summary
        return step(request) if callable(step) else step

    return respond


def preset(context, name="mine", **keys):
    Path(f"{name}.yaml").write_text(json.dumps({"kind": "raw", "context": context, **keys}))
    return f"{name}.yaml"


def run(pack, runner, server, **options):
    return benchpack.run(pack, runner=runner, model="test", api_base=server.url, **options)


def prompts(server):
    """The agent's prompts, without the summariser's."""
    return [request["messages"] for request in server.requests if request.get("tools")]


def outputs(prompt):
    return [message["content"] for message in prompt if message["role"] == "tool"]
