import json

import pytest

import benchpack
from support.command import bench, say, write_pack
from support.lookup import column
from support.model_server import Raw, calls


def refusal(status, message, **error):
    return Raw(status, {"error": {"message": message, "type": "invalid_request_error", **error}})


def capable(request):
    if "verdict" in request["messages"][0]["content"]:
        return '{"verdict": "pass"}'
    last = request["messages"][-1]
    if last["role"] == "tool":
        return last["content"]
    return calls(("get_code", {"door": "red"})) if "red door" in last["content"] else "OK"


def check(server, *options, code=0):
    return bench("check", "--model", "m", "--api-base", server.url, *options, code=code)


def statuses(outcome):
    return [probe["status"] for probe in outcome.json["probes"]]


def test_a_capable_model_passes_in_five_calls_and_its_price_and_window_are_shown(serve_model):
    server = serve_model(capable)
    shown = check(server, "--price", "m=2,10").out
    assert shown.count("  ok ") == len(server.requests) == 5
    assert "$2.00 input, $10.00 output" in shown
    assert "128,000 tokens, assumed" in shown
    assert "4417" not in server.requests[3]["messages"][2]["content"]


def test_a_wrong_key_costs_one_request_and_is_not_shown(serve_model, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "wrong-key-123456")
    server = serve_model(lambda _: refusal(401, "Incorrect API key: wrong-key-123456"))
    checked = check(server, "--json", code=1)
    assert statuses(checked) == ["failed", *["skipped"] * 4]
    assert "OPENAI_API_KEY" in checked.json["probes"][0]["fix"]
    assert "wrong-key" not in checked.out + checked.err
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("trouble", "expected"),
    [
        (lambda r: "tools" in r and "I have no tools.", "ok failed skipped skipped ok"),
        (
            lambda r: "tools" in r and refusal(400, "m does not support tools"),
            "ok failed skipped skipped ok",
        ),
        (
            lambda r: r["messages"][-1]["role"] == "tool" and refusal(400, "unknown role"),
            "ok ok failed skipped ok",
        ),
        (
            lambda r: "left out" in json.dumps(r) and refusal(400, "the prefix has changed"),
            "ok ok ok failed ok",
        ),
        (lambda r: "response_format" in r and "It passes, I think.", "ok ok ok ok failed"),
    ],
)
def test_each_lack_is_named_with_a_fix(serve_model, trouble, expected):
    checked = check(serve_model(lambda r: trouble(r) or capable(r)), "--json", code=1)
    assert statuses(checked) == expected.split()
    assert all(p["fix"] and p["detail"] for p in checked.json["probes"] if p["status"] == "failed")


@pytest.mark.parametrize(("takes", "refused"), [(["json_object", None], 1), ([None], 2)])
def test_a_judge_works_on_a_server_without_json_schema(serve_model, takes, refused):
    def respond(request):
        if request.get("response_format", {}).get("type") not in takes:
            return refusal(400, "This response_format type is unavailable now")
        assert '"verdict"' in request["messages"][0]["content"].partition("JSON Schema")[2]
        return 'Here is my verdict: {"evidence": "It greets.", "verdict": "pass"}'

    server = serve_model(respond)
    case = {"id": "c", "task": "Greet.", "solution": [say("Hello.")]}
    pack = write_pack(cases=[case], scorers=[{"use": "judge", "rubric": "It greets."}])
    bundle = benchpack.run(pack, judge_model="j", api_base=server.url, repeats=5, concurrency=1)
    assert column(bundle, "trials", "outcome") == ["pass"] * 5
    assert len(server.requests) == 5 + refused


def test_a_name_that_lost_its_prefix_comes_with_the_way_to_keep_it(serve_model):
    unknown = refusal(404, "The model does not exist", code="model_not_found")
    server = serve_model(lambda r: capable(r) if r["model"] == "openai/oss" else unknown)
    at = ("--api-base", server.url, "--json")
    failed = bench("check", "--model", "openai/oss", *at, code=1)
    assert "openai/openai/oss" in failed.json["probes"][0]["fix"]
    bench("check", "--model", "openai/openai/oss", *at)
