"""A runner preset as the simulator plays it."""

from dataclasses import dataclass

from benchpack._base.errors import BenchError, bad_input, did_you_mean
from benchpack._context import ContextPolicy
from benchpack._context.policy import KeepAll
from benchpack._context.recent import Summarization
from benchpack._runners import Runner, load_runner
from benchpack._runners.intent.runner import IntentRunner
from benchpack._runners.langchain.runner import LangChain
from benchpack._runners.loop import ToolLoop
from benchpack._simulator.intent import IntentEstimate

REFERENCE_POLICIES = (
    "raw-snapshot",
    "immediate-summary",
    "balanced",
    "guarded-mid",
    "guarded-late",
)
USUAL_POLICIES = ("raw", "summarization", "masking", "intent", *REFERENCE_POLICIES, "whole-reread")


@dataclass(frozen=True)
class Strategy:
    name: str
    policy: ContextPolicy
    window: int | None = None  # if the preset states one
    estimate: bool = False  # the policy only imitates what the runner does


def strategy_of(runner: Runner) -> Strategy | None:
    """None for an agent whose handling of its context we cannot know."""
    name = runner.name or runner.kind
    if isinstance(runner, ToolLoop):
        return Strategy(name, runner.context or KeepAll(), runner.window)
    if isinstance(runner, IntentRunner):
        return Strategy(name, IntentEstimate.of(runner), runner.window, estimate=True)
    if isinstance(runner, LangChain):
        options = runner.summarization
        policy = Summarization(**options.model_dump()) if options else KeepAll()
        return Strategy(name, policy, runner.window, estimate=bool(options))
    return None


def load_strategy(reference: str) -> tuple[Runner, Strategy]:
    try:
        runner = load_runner(reference)
    except BenchError as error:
        if error.problems[0].place != "--runner":
            raise
        fix = did_you_mean(reference, USUAL_POLICIES, "Give a preset's file, or one of")
        raise bad_input("--policy", f'unknown policy "{reference}"', fix) from None
    if strategy := strategy_of(runner):
        return runner, strategy
    cause = f'"{reference}" is of the kind {runner.kind}, which has no context policy to simulate'
    raise bad_input("--policy", cause, f"Use a preset like one of: {', '.join(USUAL_POLICIES)}.")
