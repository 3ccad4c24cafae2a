from pathlib import Path

import pytest

import benchpack
from support.command import bench
from support.long_work import run
from support.lookup import lookup_pack
from support.model_server import Raw
from support.runners import only, write_preset


def play(source, **pack):
    Path("agent.py").write_text(source)
    preset = write_preset("python", target="agent:agent")
    return only(benchpack.run(lookup_pack(system="Sys.", **pack), runner=preset))[0]


@pytest.mark.parametrize(
    ("head", "answer"),
    [
        ("async def agent(brief, gateway)", "brief.task + gateway.tools[0].name"),
        ("async def agent(gateway, *, brief)", "brief.task + gateway.tools[0].name"),
        ("async def agent(b, g, /, retries=3)", "b.task + g.tools[0].name"),
        ("async def agent(task, door)", "task + (await door.call_tool('lookup')).tool"),
        ("async def agent(prompt: str, door, **more)", "prompt + door.tools[0].name"),
        ("def agent(question)", "question + 'lookup'"),
        ("def agent(system, task)", "task + system.replace('Sys.', 'lookup')"),
    ],
)
def test_arguments_go_by_name_and_then_by_position(head, answer):
    assert play(f"{head}:\n    return {answer}").answer == "Case 0?lookup"


def test_usage_that_did_not_pass_the_gateway_is_unknown():
    result = play("async def agent(task): return '42'")
    assert (result.outcome, result.input_tokens, result.cost_usd) == ("pass", None, None)


@pytest.mark.parametrize(
    ("source", "stop", "reason"),
    [
        ("async def agent(task): 1 / 0", "agent_crash", "ZeroDivisionError"),
        ("def agent(task): raise SystemExit(3)", "agent_crash", "SystemExit(3)"),
        ("def agent(task): return 42", "agent_crash", "returned int"),
        ("import time\ndef agent(task): time.sleep(5)", "time_limit", "limit"),
    ],
)
def test_a_broken_agent_costs_its_trial_only(source, stop, reason):
    result = play(source, limits={"seconds": 0.3 if stop == "time_limit" else 60})
    assert (result.outcome, result.stop_reason) == ("fail", stop) and reason in result.reason


def test_what_an_agent_prints_stays_out_of_the_json():
    Path("agent.py").write_text("print('imported')\nasync def agent(task): print('thinking')")
    done = bench(
        "run", lookup_pack(), "--runner", write_preset("python", target="agent:agent"), "--json"
    )
    assert "thinking" in done.err and Path(done.json["bundle"]).is_dir()


def test_a_summary_that_the_provider_refuses_is_not_the_agents_crash(serve_model):
    source = "async def agent(b, g): await g.complete(b.messages(), purpose='summary')"
    Path("agent.py").write_text(source)
    preset = write_preset("python", target="agent:agent")
    result, _ = only(run(lookup_pack(), preset, serve_model(lambda _: Raw(400, "no"))))
    assert (result.outcome, result.stop_reason) == ("error", "provider_error")


def test_the_target_is_sought_beside_the_preset_then_here_then_as_installed(monkeypatch):
    def answer(target):
        preset = write_preset("python", folder="presets", target=target)
        return only(benchpack.run(lookup_pack(), runner=preset))[0].answer

    monkeypatch.syspath_prepend("nowhere")  # restores the path afterwards
    assert answer("builtins:ascii") == "'Case 0?'"
    Path("mine.py").write_text("def agent(task): return 'here'")
    assert answer("mine:agent") == "here"
    Path("presets/mine.py").write_text("def agent(task): return 'beside'")
    assert answer("mine.py:agent") == "beside"
    Path("own_agents").mkdir()
    Path("own_agents/__init__.py").write_text("WORD = 'package'")
    Path("own_agents/one.py").write_text("from . import WORD\ndef agent(task): return WORD")
    assert answer("own_agents.one:agent") == "package"


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("agent:agnet", 'Did you mean "agent"?'),
        ("absent.py:agent", "no file absent.py"),
        ("agent", "is not a target"),
        ("agent:agent", 'parameter "third" that nothing fills'),
    ],
)
def test_a_bad_target_is_refused_before_the_run(target, message):
    Path("agent.py").write_text("async def agent(first, second, third): ...")
    preset = write_preset("python", target=target)
    assert message in bench("run", lookup_pack(), "--runner", preset, code=2).err
