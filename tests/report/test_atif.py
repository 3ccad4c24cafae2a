import json
from pathlib import Path

import pytest

from support.command import REFUND_DESK, bench
from support.model_server import Raw, calls, in_turn

BROKEN_AND_PARALLEL = in_turn(
    calls(("get_order", '{"order_id": '), ("get_order", {"order_id": 3}), content="Looking."),
    calls(("erase_history", {})),
    "Shall I refund it?",
    Raw(400, {"error": {"message": "no more"}}),
)


@pytest.fixture
def exported(serve_model):
    model = ["--model", "m", "--api-base", serve_model(BROKEN_AND_PARALLEL).url, "--price", "m=1,1"]
    arms = ["--runner", "raw", "--runner", "simulated", "--runner", "idle"]
    cases = ["--case", "refund-approved", "--case", "lookup-times-out"]
    bench("run", REFUND_DESK, *model, *arms, *cases, code=3)
    assert bench("export", "latest", "--format", "atif", "-o", "out", "--json").json["written"] == 6
    return Path("out/trials")


def test_trajectories_hold_the_trial(exported):
    real = json.loads((exported / "raw+m/refund-approved/1/trajectory.json").read_text())
    sources = [step["source"] for step in real["steps"]]
    assert sources == ["system", "user", "agent", "agent", "agent", "user", "system"]
    both, denied = real["steps"][2:4]
    assert [call["arguments"] for call in both["tool_calls"]] == [{}, {"order_id": 3}]
    assert both["tool_calls"][0]["extra"] == {"unparsed_arguments": '{"order_id": '}
    assert [r["extra"]["status"] for r in both["observation"]["results"]] == ["error", "ok"]
    assert denied["observation"]["results"][0]["extra"]["status"] == "blocked"
    tokens = sum(step.get("metrics", {}).get("prompt_tokens", 0) for step in real["steps"])
    assert real["final_metrics"]["total_prompt_tokens"] == tokens > 0
    assert real["extra"]["outcome"] == "error"
    simulated = json.loads((exported / "simulated/refund-approved/1/trajectory.json").read_text())
    assert simulated["notes"].startswith("Simulated")
    assert "empty folder" in bench("export", "latest", "-o", "out", code=2).err


def test_harbor_reads_them(request):
    reason = "needs: pip install --no-deps --ignore-requires-python harbor==0.26.0"
    models = pytest.importorskip("harbor.models.trajectories", reason=reason)
    paths = list(request.getfixturevalue("exported").rglob("trajectory.json"))
    assert len(paths) == 6
    for path in paths:
        read = models.Trajectory.model_validate_json(path.read_text())
        assert read.to_json_dict() == json.loads(path.read_text())
