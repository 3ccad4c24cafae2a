"""An estimate of the intent runner, which has no policy: one that imitates its compression."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from benchpack._context import ContextPolicy, Entry, Form, Plan
from benchpack._context.wording import (
    CALL_TOKENS,
    MESSAGE_TOKENS,
    Wording,
    message_tokens,
    tool_tokens,
)
from benchpack._runners.intent.runner import IntentRunner
from benchpack._simulator.workload import Conversation, Step
from benchpack._spec.events import ToolResult
from benchpack._spec.messages import ToolInfo

NOTE_TOKENS = 50  # of reasoning and analysis, which the model adds to each call
_LINE_CHARS, _LINE_TOKENS = 200, 50
_OLD_CALL_TOKENS = 225  # the arguments and two notes, each cut to 300 characters


class IntentEstimate(ContextPolicy):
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

    def reshape(self, talk: Conversation) -> Conversation:
        """With the template and the notes added, and each call counted with its result."""
        notes, fixed = 0, talk.fixed_tokens + self.template_tokens
        if not talk.has_intents:
            notes, fixed = NOTE_TOKENS, fixed + self.menu_tokens + talk.tools * self.tokens_per_tool
        turns = [replace(t, steps=[self._step(s, notes) for s in t.steps]) for t in talk.turns]
        return replace(talk, fixed_tokens=fixed, turns=turns)

    def _step(self, step: Step, notes: int) -> Step:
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
