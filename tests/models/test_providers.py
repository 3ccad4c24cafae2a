"""Every shipped runner against every provider's strict mock, through each client that applies."""

import itertools

import pytest
import yaml

import benchpack
from support.command import ROOT, write_pack
from support.providers import ROUTES, Turn
from support.runners import write_preset

PRESETS = {
    path.stem: preset
    for path in sorted((ROOT / "runners").glob("*.yaml"))
    if (preset := yaml.safe_load(path.read_text()))["kind"] not in ("idle", "simulated")
}
APPEND_ONLY = {"raw", "langchain"}
# Four rounds pass the presets' thresholds, so the fifth is made on an edited history and goes back.
ROUNDS, CALLS = 5, 6
LOOK = {
    "name": "look",
    "description": "Look.",
    "parameters": {
        "type": "object",
        "properties": {"n": {"type": "integer"}, "optional": {"type": "string"}},
        "required": ["n"],
    },
    "returns": "found " * 400,
}


def small_windowed(name):
    """The shipped preset, with a window that this case fills if its strategy depends on one."""
    preset = PRESETS[name]
    policy = preset.get("context", {}).get("policy")
    windows = {"preview": 6000, "snapshot": 14000, "guarded": 6000, "deepagents": 16000}
    window = windows.get(policy or name)
    return write_preset(name=name, **preset, window=window) if window else name


def looks_then_answers():
    """For one trial after another. It keeps count itself, since an edited history does not."""
    steps = itertools.cycle(range(ROUNDS + 1))

    def reply(prompt):
        if not prompt.tools:
            return "Looked at many things."
        if (step := next(steps)) == ROUNDS:
            return "It is done."
        looks = [("look", {"n": step * CALLS + n}) for n in range(CALLS)]
        return Turn("Looking." * (step % 2), looks, thinking="" if step == 1 else f"Step {step}.")

    return reply


def edited(trial):
    prompts = [each.messages for each in trial.prompts() if each.call.purpose == "agent"]
    return any(now[: len(before)] != before for before, now in itertools.pairwise(prompts[:-1]))


@pytest.mark.parametrize(("name", "client"), ROUTES)
def test_every_runner_finishes_and_nothing_is_refused_or_lost(provider, name, client):
    mock = provider(name, looks_then_answers())
    mock.context_length = 100_000  # Ollama's, as its warning advises
    case = {"id": "long", "task": "Look around, and say done.", "must_include": ["done"]}
    pack = write_pack(system="You are careful.", tools=[LOOK], cases=[case], limits={"steps": 20})
    runners = [small_windowed(preset) for preset in PRESETS]
    bundle = benchpack.run(pack, runner=runners, concurrency=1, **mock.options(client))
    if name == "responses":  # an address of the user's is first tried as chat completions
        assert "use /v1/responses" in mock.refusals.pop(0)
    assert mock.refusals == []
    assert set(mock.lapses) == set()
    results = {result.arm.partition("+")[0]: result for result in bundle.results()}
    assert {preset: each.outcome for preset, each in results.items()} == dict.fromkeys(
        PRESETS, "pass"
    )
    editors = {
        preset for preset, each in results.items() if edited(bundle.trial("long", arm=each.arm))
    }
    assert editors == set(PRESETS) - APPEND_ONLY
