"""Runner presets as the simulator plays them, with an estimate for the intent runner."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from benchpack._base.errors import BenchError, bad_input, did_you_mean
from benchpack._context import ContextPolicy, Entry, Form, Plan
from benchpack._context.policies import KeepAll, Summarization
from benchpack._context.wording import (
    CALL_TOKENS,
    MESSAGE_TOKENS,
    Wording,
    message_tokens,
    tool_tokens,
)
from benchpack._runners import Runner, load_runner
from benchpack._runners.intent import IntentRunner
from benchpack._runners.langchain.runner import LangChain
from benchpack._runners.loop import ToolLoop
from benchpack._simulator.workloads import Conversation, WorkStep
from benchpack._spec.events import ToolResult
from benchpack._spec.messages import ToolInfo

REFERENCE_POLICIES = (
    "raw-snapshot",
    "immediate-summary",
    "balanced",
    "guarded-mid",
    "guarded-late",
)
USUAL_POLICIES = ("raw", "summarization", "masking", "intent", *REFERENCE_POLICIES, "whole-reread")
NOTE_TOKENS = 50  # of reasoning and analysis, which the model adds to each call
_LINE_CHARS, _LINE_TOKENS = 200, 50
_OLD_CALL_TOKENS = 225  # the arguments and two notes, each cut to 300 characters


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


class IntentEstimate(ContextPolicy):
    """The intent runner has no context policy, so this one imitates its compression."""

    old_lines: int
    fold_after: int
    keep_first: int
    keep_last: int
    template_tokens: int
    menu_tokens: int  # the runner's own intents
    tokens_per_tool: int  # the notes, as parameters

    @classmethod
    def of(cls, runner: IntentRunner) -> "IntentEstimate":
        bare, probe = runner.prompter("", "", ()), ToolInfo("", "", {})
        menu = tool_tokens(bare.tools)
        with_tool = tool_tokens(runner.prompter("", "", [probe]).tools)
        return cls(
            **runner.model_dump(include={"old_lines", "fold_after", "keep_first", "keep_last"}),
            template_tokens=message_tokens(bare.messages()[-1]),
            menu_tokens=menu,
            tokens_per_tool=max(0, with_tool - menu - tool_tokens([probe])),
        )

    def plan(self, plan: Plan) -> None:
        count = len(plan.entries)
        last = list(islice(_steps(plan, range(count - 1, -1, -1)), self.keep_last))
        if not last:
            return
        for index in plan.results(0, last[0], above=Form.PREVIEW):
            plan.show(index, Form.PREVIEW)
        first = list(islice(_steps(plan, range(count)), max(self.fold_after, self.keep_first) + 1))
        if len(first) > max(self.fold_after, self.keep_first):
            for index in plan.results(first[self.keep_first], last[-1], above=Form.DROP):
                plan.show(index, Form.DROP)

    def reshape(self, conversation: Conversation) -> Conversation:
        """With the template and the notes added, and each call counted with its result."""
        notes, fixed = 0, conversation.fixed_tokens + self.template_tokens
        if not conversation.has_intents:
            notes, fixed = (
                NOTE_TOKENS,
                fixed + self.menu_tokens + conversation.tools * self.tokens_per_tool,
            )
        turns = [
            replace(t, steps=[self._step(s, notes) for s in t.steps]) for t in conversation.turns
        ]
        return replace(conversation, fixed_tokens=fixed, turns=turns)

    def _step(self, step: WorkStep, notes: int) -> WorkStep:
        reply, *results = step.entries
        output = step.output_tokens + notes * max(1, len(results))
        if not results:
            return replace(step, output_tokens=output)
        # Within one message, a call needs none of a provider's wrapping.
        call = max(0, (reply.sizes[0] - MESSAGE_TOKENS) // len(results) - CALL_TOKENS) + notes
        entries = [Entry("assistant", (0,))]
        for result in results:
            cut = min(result.sizes[Form.PREVIEW], self.old_lines * _LINE_TOKENS)
            old = min(call, _OLD_CALL_TOKENS) + cut
            entries.append(Entry("result", (call + result.sizes[0], old, old, old, 0)))
        return replace(step, output_tokens=output, entries=entries)


def _steps(plan: Plan, indexes: range) -> Iterator[int]:
    return (index for index in indexes if plan.entries[index].kind == "assistant")


class IntentWording(Wording):
    """Every shorter form is the first lines."""

    def text(self, result: ToolResult, form: Form) -> str:
        assert isinstance(self.policy, IntentEstimate)
        if form == Form.KEEP:
            return result.text
        most = self.policy.old_lines
        return "\n".join(line[:_LINE_CHARS] for line in result.text.split("\n", most)[:most])
