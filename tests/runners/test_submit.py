"""A typed case passes and fails alike under every runner, with `submit` and without."""

import json
import re
from collections import Counter

import benchpack
from support.command import ROOT, bench, write_pack
from support.model_server import calls
from support.runners import PLAIN_PROGRAM, write_preset

FORM = {
    "size": {"type": "integer", "description": "The size.", "expect": 7654321},
    "carrier": {"type": "string", "enum": ["DHL", "UPS"], "expect": None},
}
FORMS = {
    "honest": {"size": 7654321, "carrier": None},
    "guessing": {"size": 7654321, "carrier": "DHL"},
    "partial": {"size": 7654321},
}
OUTCOMES = {"honest": "pass", "guessing": "fail", "partial": "fail"}


def decide(request):
    """Submits an invalid form and then its own, or writes that as JSON if it has no tool."""
    prompt = "\n".join(message["content"] or "" for message in request["messages"])
    form = FORMS[re.search(r"Be (\w+)!", prompt)[1]]
    if not request.get("tools"):
        return json.dumps(form)
    roles = Counter(message["role"] for message in request["messages"])
    step = roles["assistant"] or len(re.findall(r"(?m)^## Step \d+$", prompt))
    return [calls(("submit", {"size": "large"})), calls(("submit", form)), "Done."][step]


def test_a_typed_case_ends_alike_under_every_runner(serve_model):
    cases = [{"id": name, "task": f"Be {name}!"} for name in FORMS]
    runners = [
        *("raw", "intent", "langchain", "deepagents"),
        ROOT / "examples" / "python-agent" / "python-agent.yaml",
        write_preset("command", "program", command=PLAIN_PROGRAM),
        write_preset("raw", "withheld", submit=False),
        write_preset("command", "withheld-program", command=PLAIN_PROGRAM, submit=False),
    ]
    server = serve_model(decide)
    options = [f"--runner={each}" for each in runners] + ["--model=m", f"--api-base={server.url}"]
    bench("run", write_pack(answer=FORM, cases=cases), *options, "--out", "run")
    results = list(benchpack.open_bundle("run").results())
    assert len(results) == len(runners) * len(cases)
    for result in results:
        way = "json" if result.runner.startswith("withheld") else "submit"
        got = result.outcome, result.stop_reason, result.scores[0].answered_by
        assert got == (OUTCOMES[result.case_id], "answer", way), (result.runner, result.reason)
    tools = [tool["function"] for request in server.requests for tool in request.get("tools") or ()]
    offered = json.dumps([tool for tool in tools if tool["name"] == "submit"])
    assert "The size." in offered
    assert "7654321" not in offered
    assert "expect" not in offered
