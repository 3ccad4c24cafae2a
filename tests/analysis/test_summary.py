import json
import subprocess
import sys
from pathlib import Path

import pytest

import benchpack
from support.command import REFUND_DESK, bench, say, write_pack
from support.model_server import Raw, completion


def test_errors_stay_in_the_denominator(play):
    shown = play("run", "P P P F E", "--fail-under", 0.9, code=3).out
    assert "passed 3 of 5, 1 error" in shown and "75%" not in shown
    assert "error c4: provider_error" in shown and "the provider said no" in shown
    assert 'fail  c3: coverage: missing "yes"' in shown
    assert "bench resume run" in shown
    (arm,) = benchpack.summarize("run").arms
    assert (arm.pass_rate, arm.score) == (0.6, 0.6)
    assert arm.interval == pytest.approx((0.2307, 0.9638), abs=1e-4)  # 3 of 5 below, 4 of 5 above


def test_a_trial_costs_the_same_everywhere_when_half_of_them_error(play):
    play("whole", "P P F F")
    play("half", "P P E E", code=3)
    (arm,) = bench("summary", "half", "--json", code=3).json["arms"]
    compared = bench("compare", "whole", "half", "--json", code=3).json
    assert arm["cost_per_trial"] == compared["new"]["cost_per_trial"] == pytest.approx(0.003)
    assert arm["groups"]["normal"]["cost_per_trial"] == compared["base"]["cost_per_trial"]
    assert (arm["steps"], arm["cost_usd"]) == (1, pytest.approx(0.006))
    scored = [r.seconds for r in benchpack.open_bundle("half").results() if r.outcome == "pass"]
    assert arm["median_seconds"] == pytest.approx(sum(scored) / 2)
    for name in ("r.md", "r.html"):
        bench("report", "whole", "half", "-o", name)
        text = Path(name).read_text("utf-8")
        assert "$0.003" in text and "$0.0015" not in text
    assert "On the frontier, cheapest first: raw+org-m-7b in whole." in text


def test_an_arm_with_only_errors_has_no_cost_per_trial(play):
    (arm,) = play("run", "E E", "--json", code=3).json["arms"]
    assert (arm["cost_per_trial"], arm["steps"], arm["median_seconds"]) == (None, None, None)


def test_repeats_are_not_cases(play):
    (arm,) = play("run", "PPPPP FFFFF", "--json", code=0).json["arms"]
    assert arm["pass_rate"] == 0.5
    assert arm["interval"] == pytest.approx([0.0945, 0.9055], abs=1e-4)
    assert arm["unstable_cases"] == []


def test_pass_at_k(play):
    play("run", "PFPF")
    (two,) = benchpack.summarize("run", k=2).arms[0].pass_k
    assert (two.pass_at_k, two.pass_hat_k) == pytest.approx((5 / 6, 1 / 6))
    play("short", "PEE")
    (three,) = benchpack.summarize("short", k=3).arms[0].pass_k
    assert three.pass_at_k is None and three.pass_hat_k is None
    shown = bench("summary", "short", "--k", 3, code=3).out
    assert "pass@3 is undefined: it needs 3 scored trials of each case; 1 case had" in shown
    assert "--k" in bench("summary", "short", "--k", 0, code=2).err


def test_groups_and_capabilities(play):
    play("run", "PV PP FF", guarded=1)
    (arm,) = benchpack.summarize("run").arms
    guarded, normal, even = arm.groups["permission"], arm.groups["normal"], arm.capabilities["even"]
    assert [(f.passed, f.planned) for f in (guarded, normal, even)] == [(1, 2), (2, 4), (1, 4)]
    assert (guarded.violations, guarded.unstable_cases, guarded.steps) == (1, ["c0"], 1.5)
    assert (arm.input_tokens, arm.output_tokens, arm.cache_hit_rate) == (7000, 700, 0)
    assert (normal.cost_per_trial, normal.cost_per_pass) == pytest.approx((0.003, 0.006))
    assert 0 < arm.median_seconds <= arm.p95_seconds
    shown = bench("summary", "run").out
    assert "group permission" in shown and "capability even" in shown


def test_an_unknown_cost_is_not_free(play):
    shown = play("run", "P", price=None).out
    assert "cost unknown" in shown and "$" not in shown
    summary = benchpack.summarize("run")
    assert (summary.arms[0].cost_usd, summary.spend.cost_usd) == (None, None)
    assert summary.spend.tokens == 1100


def test_a_budget_stop_names_what_never_ran(play):
    done = play("run", "P P P P P", "--max-cost", 0.005, code=3)
    assert "passed 2 of 5, 1 error, 2 not run" in done.out
    assert "the budget of $0.005 is used up" in done.err


def test_fail_under_holds_for_each_arm():
    pack = write_pack(cases=[{"id": "a", "task": "?", "must_include": "x", "solution": [say("x")]}])
    arms = ["--runner", "simulated", "--runner", "idle"]
    shown = bench("run", pack, *arms, "--fail-under", 0.4, code=1).out
    assert "Below --fail-under 0.4: idle\n" in shown and "idle (simulated)" in shown


@pytest.mark.parametrize(("rate", "code"), [(0.28, 0), ("28%", 0), ("29%", 1)])
def test_fail_under_is_met_exactly(play, rate, code):
    play("run", "P " * 7 + "F " * 18, "--fail-under", rate, code=code)


def test_labels_skipped_scorers_and_unfired_faults():
    case = {"id": "a", "task": "?", "must_include": "x", "solution": [say("x")]}
    case |= {"scorers": [{"use": "judge", "name": "tone", "rubric": "Kind."}]}
    case |= {"faults": [{"tool": "read_file", "kind": "timeout", "always": True}]}
    pack = write_pack(cases=[case], tools=[{"use": "read_file"}], synthetic=True)
    shown = bench("run", pack).out
    assert "(synthetic data)" in shown and "measure no model" in shown and "Spent" not in shown
    assert "not checked: tone (1 trial)" in shown
    assert "faults that never fired: timeout on read_file (1 trial)" in shown


def test_a_replay_is_labelled_and_spends_nothing(play):
    play("first", "P F")
    shown = play("again", "P F", "--replay", "first").out
    assert "(replay)" in shown and "cost $0.006" in shown
    assert "Spent: $0.00, 0 model calls, 0 tokens; 2 calls reused" in shown


@pytest.mark.parametrize("priced", [True, False])
def test_spend_waste_and_retries(serve_model, priced):
    """The judge's first reply is paid for and useless; the agent's is used again."""
    verdicts = iter([Raw(429, {}, {"Retry-After": 0}), "nonsense", '{"verdict": "pass"}'])

    def respond(request):
        reply = next(verdicts) if request["model"] == "j" else "yes"
        usage = {"prompt_tokens": 1000 if request["model"] == "j" else 300, "completion_tokens": 0}
        return reply if isinstance(reply, Raw) else Raw(200, completion(reply, usage))

    pack = write_pack(
        cases=[{"id": "a", "task": "?", "scorers": [{"use": "judge", "rubric": "K"}]}]
    )
    options = ["--model", "m", "--judge-model", "j", "--api-base", serve_model(respond).url]
    if priced:
        options += ["--price", "m=10,0", "--price", "j=10,0"]
    bench("run", pack, *options, "--out", "run", code=3)
    shown, spend = bench("resume", "run").out, benchpack.summarize("run").spend
    assert (spend.calls, spend.tokens, spend.reused_calls, spend.retries) == (3, 2300, 1, 1)
    assert (spend.wasted_calls, spend.wasted_tokens) == (1, 1000)
    assert (spend.cost_usd, spend.wasted_cost_usd) == ((0.023, 0.01) if priced else (None, None))
    assert ("cost $0.003, judge's cost $0.01" if priced else "judge's cost unknown") in shown
    assert "wasted" in shown and "1 retry" in shown


def test_naming_an_arm(play):
    play("a:b", "P", "--runner", "raw", "--runner", "masking", "--runner", "idle")
    assert benchpack.summarize("a:b:Masking").arms[0].runner == "masking"
    assert benchpack.summarize("a:b:raw+org/m:7b").arms[0].runner == "raw"
    assert "fits 2 arms" in bench("summary", "a:b:org/m:7b", code=2).err
    assert 'Did you mean "idle"' in bench("summary", "a:b:idel", code=2).err
    play("runs/one", "P")
    assert benchpack.summarize("latest:org/m:7b").bundle == Path("runs/one")


def test_a_damaged_table_is_read_from_the_logs_and_left_alone(play):
    play("runs/run", "P F")
    table = Path("runs/run/trials.parquet")
    table.write_bytes(damaged := b"PAR1" + b"x" * 50 + b"PAR1")
    for command in (["summary", "latest"], ["runs"], ["compare", "latest", "latest"]):
        done = bench(*command)
        assert "1 of 2" in done.out and "trials.parquet: is damaged" in done.err
    assert bench("query", "SELECT count(*) n FROM trials", "--json").json == [{"n": 2}]
    assert table.read_bytes() == damaged


def test_an_unfinished_bundle_is_partial(play):
    play("runs/run", "P P P")
    for table in Path("runs/run").glob("*.parquet"):
        table.unlink()
    first, second, _ = sorted(Path("runs/run").rglob("result.json"))
    first.unlink()
    second.write_text("{")
    done = bench("summary", "latest", code=3)
    assert "1 of 3, 2 not run" in done.out and "Partial" in done.out and "damaged" in done.err
    assert "no row for 2 of 3 trials" in bench("query", "FROM trials").err


def test_a_newer_format_is_named(play):
    play("runs/run", "P")
    manifest = Path("runs/run/run.json")
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 99}))
    for command in ("summary", "export"):
        assert "format" in bench(command, "runs/run", code=2).err
    assert "left out" in bench("runs").err


def test_the_summary_imports_nothing_heavy():
    bench("run", REFUND_DESK, "--runner", "idle", "--limit", 1, "--out", "run")
    code = (
        "import sys, pyarrow.parquet; before = set(sys.modules);"
        "import benchpack; benchpack.summarize('run'); print(*set(sys.modules) - before)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "benchpack._analysis.summary" in loaded
    assert not {"duckdb", "numpy", "scipy", "pandas", "pyarrow.compute"} & set(loaded)
