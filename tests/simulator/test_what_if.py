import json

import pytest

import benchpack
from support.command import REFUND_DESK, bench, call, say, write_pack
from support.long_work import agent, long_pack, looks, preset, reads, run
from support.model_server import Raw, calls

WORK = [*looks(6, per_round=2), *reads(8), "Shall I go on?", *reads(5, 90), "More?", *looks(14)]
USER = [{"say": "Yes."}, {"say": "A little."}]


def rows(bundle, *arguments):
    return bench("simulate", "--bundle", bundle, "--json", *arguments).json["rows"]


def agent_tokens(bundle):
    model_calls = bundle.table("model_calls").to_pylist()
    return sum(each["input_tokens"] for each in model_calls if each["purpose"] == "agent")


@pytest.mark.parametrize(
    "runner",
    [
        "raw",
        "summarization",
        "masking",
        "immediate-summary",
        {"context": "snapshot", "window": 14_000},
        {"context": "guarded", "window": 9000},
        {"context": {"policy": "guarded", "reread": "file", "threshold": 0.4}, "window": 16_000},
    ],
    ids=str,
)
def test_the_runs_own_policy_gives_the_recorded_tokens(runner, serve_model):
    runner = runner if isinstance(runner, str) else preset(**runner)
    bundle = run(long_pack(user=USER), runner, serve_model(agent(WORK)))
    (row,) = rows(bundle.path, "--policy", runner)

    trial = bundle.trial("long")
    assert row["recorded_prompt_tokens"] == agent_tokens(bundle)
    assert row["prompt_tokens"] == pytest.approx(agent_tokens(bundle), rel=0.001)
    assert (row["turns"], row["requests"]) == (3, trial.steps)
    assert row["compactions"] == len(trial.model_calls) - trial.steps
    assert (row["tokens_saved"] > 0) == (runner != "raw")
    assert row["cost_usd"] is row["recovery_reads"] is None


def test_intent_is_a_labelled_estimate(serve_model):
    bundle = run(long_pack(user=USER), "intent", serve_model(agent(WORK)))
    (row,) = rows(bundle.path, "--policy", "intent")
    assert row["estimate"] and row["requests"] == bundle.trial("long").steps
    assert row["prompt_tokens"] == pytest.approx(agent_tokens(bundle), rel=0.1)
    assert "intent (estimate)" in bench("simulate", "--bundle", bundle.path).out


def test_failed_summaries_are_replayed_as_failed(serve_model):
    server = serve_model(agent(WORK, Raw(400, {"error": {"message": "no"}})))
    bundle = run(long_pack(user=USER), "summarization", server)
    (row,) = rows(bundle.path, "--policy", "summarization")
    assert row["prompt_tokens"] == pytest.approx(agent_tokens(bundle), rel=0.001)


@pytest.mark.parametrize("other", ["masking", "immediate-summary"])
def test_a_raw_run_foretells_a_run_under_another_policy(other, serve_model):
    pack = long_pack(user=USER)
    raw, real = (run(pack, name, serve_model(agent(WORK))) for name in ("raw", other))
    (row,) = rows(raw.path, "--policy", other)
    assert agent_tokens(real) < 0.7 * agent_tokens(raw)
    assert row["prompt_tokens"] == pytest.approx(agent_tokens(real), rel=0.05)


def test_by_default_each_arm_is_priced_as_it_ran_and_under_the_usual_policies(serve_model):
    bundle = run(long_pack(), preset("masking"), serve_model(agent(looks(2))), price="test=2,10,2")
    found = bench("simulate", "--bundle", f"{bundle.path}:mine+test", "--json").json
    own, *others = found["rows"]
    assert (own["arm"], own["policy"], own["profile"]) == ("mine+test", "mine", "test")
    assert own["cost_usd"] == pytest.approx(next(bundle.results()).cost_usd, rel=0.001)
    assert {"raw", "guarded-mid"} < {row["policy"] for row in others}
    assert "would act the same" in found["assumptions"][0]
    assert "mine+test" in bench("simulate", "--bundle", f"{bundle.path}:other", code=2).err


def test_a_simulated_run_can_be_priced_and_an_idle_one_cannot():
    pack = long_pack(solution=[call("look", n=1), say("done")])
    played, idle = (benchpack.run(pack, runner=name).path for name in ("simulated", "idle"))
    (row,) = rows(played, "--profile", "gpt-5", "--policy", "raw")
    assert row["cost_usd"] > 0 and row["prompt_tokens"] > 600
    assert "themselves simulated" in bench("simulate", "--bundle", played).out
    assert "no trial to simulate" in bench("simulate", "--bundle", idle, code=2).err


def test_a_dry_run_gives_a_lower_bound_that_is_near(serve_model, tmp_path):
    steps = [("look", {"n": n}) for n in range(5)]
    pack = long_pack(solution=[*(call(tool, **args) for tool, args in steps), say("done")])
    server = serve_model(agent(map(calls, steps)))
    options = "--model", "test", "--api-base", server.url, "--price", "test=2,10"

    def least(*more):
        return bench("run", pack, *options, "--dry-run", "--json", *more).json["estimate"]

    once, thrice = least(), least("--repeats", 3)
    assert not server.requests and not (tmp_path / "runs").exists()
    spent = next(run(pack, "raw", server, price="test=2,10").results()).cost_usd
    assert 0.9 * spent < once["cost_usd"] < spent
    assert thrice["cost_usd"] == pytest.approx(3 * once["cost_usd"])


def test_a_dry_run_never_shows_an_unknown_price_as_free():
    shown = bench("run", REFUND_DESK, "--model", "unlisted", "--dry-run").out
    assert "unknown" in shown and "--price" in shown and "$" not in shown


def test_a_dry_run_does_not_call_a_packs_python(tmp_path):
    code = f"def touch():\n    open({json.dumps(str(tmp_path / 'touched'))}, 'w').close()\n"
    pack = write_pack(
        files={"tools.py": code},
        tools=[{"name": "touch", "description": "Touch.", "python": "tools.py:touch"}],
        cases=[
            {"id": "a", "task": "Go.", "must_include": "ok", "solution": [call("touch"), say("ok")]}
        ],
    )
    estimate = bench("run", pack, "--model", "gpt-5", "--dry-run", "--json").json["estimate"]
    assert estimate["arms"][0]["requests"] == 2 and not (tmp_path / "touched").exists()
