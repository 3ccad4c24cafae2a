"""No running transcript: each step rebuilds one prompt, and the model answers with intents."""

from collections.abc import Sequence
from functools import cached_property

from pydantic import Field

from benchpack._base.errors import bad_input
from benchpack._base.secrets import describe_exception
from benchpack._base.text import read_text
from benchpack._gateway import ASK_USER, Brief, Gateway, parse_arguments
from benchpack._runners.base import Runner
from benchpack._runners.intent.intents import NOTES, Intent, UnreadableIntents, as_text
from benchpack._runners.intent.prompt import Action, Compression, Prompter
from benchpack._runners.window import keep_window
from benchpack._spec.base import Text
from benchpack._spec.messages import Message, ToolInfo


class IntentRunner(Runner):
    """Rebuilds one compressed prompt at every step."""

    template: Text | None = Field(
        None, description="A Jinja file beside the preset, or the template's own text."
    )
    native_tools: bool = Field(True, description="Offer the intents as the provider's tools too.")
    old_lines: int = Field(3, ge=0, description="The lines that stay of an older output.")
    fold_after: int = Field(15, ge=1, description="Past this many steps, the middle ones go.")
    keep_first: int = Field(5, ge=0, description="The first steps that then stay.")
    keep_last: int = Field(3, ge=1, description="The last steps that then stay.")

    def prompter(self, system: str, task: str, tools: Sequence[ToolInfo]) -> Prompter:
        return Prompter(
            system,
            task,
            tools,
            template=self._source,
            compression=Compression(
                self.old_lines, self.fold_after, self.keep_first, self.keep_last
            ),
            native_tools=self.native_tools,
        )

    @cached_property
    def _source(self) -> str | None:
        if self.template is None or "{{" in self.template or "\n" in self.template:
            return self.template
        return read_text(self.folder / self.template)

    def prepare(self) -> None:
        source, place = self._source, f"runner {self.name}: template"
        fix = "Start from a copy of the shipped runners/intent.jinja."
        task = "A task that must stand in every prompt."
        try:
            prompts = _sample_prompts(self.prompter("", task, ())) if source is not None else []
        except Exception as error:
            line = f", line {error.lineno}" if hasattr(error, "lineno") else ""
            raise bad_input(place + line, describe_exception(error), fix) from None
        if not all(task in prompt for prompt in prompts):
            raise bad_input(place, "leaves the task out", "Put {{ goal }} in it.")

    async def run(self, brief: Brief, gateway: Gateway) -> str:
        prompter = self.prompter(brief.system, brief.task, gateway.tools)
        while True:
            try:
                messages = prompter.messages()
            except Exception as error:
                cause = f"the template: {describe_exception(error)}"
                raise gateway.stop("harness_error", cause) from error
            keep_window(self.window, messages, prompter.tools, gateway)
            reply = await gateway.complete(messages, prompter.tools)
            said = await _play_step(reply.message, prompter, gateway)
            if said is None:
                continue
            if (answer := await gateway.end_turn(said)) is None:
                return said
            prompter.add_exchange(said, answer)


async def _play_step(reply: Message, prompter: Prompter, gateway: Gateway) -> str | None:
    """Carry out the reply's intents, the pack's tools first. Returns its final response, if any."""
    menu, done = prompter.menu, len(prompter.steps)
    try:
        intents = menu.read(reply, done + 1)
    except UnreadableIntents as error:
        problem = f"Error: the intents are not valid JSON ({error}). None was run."
        gateway.note("unreadable_intents", problem)
        prompter.add_step([Action("(unreadable)", "", problem, failed=True)])
        return None
    own = (menu.clarification, menu.final_response)
    calls = [intent.call for intent in intents if intent.call.name not in own]
    results = iter(await gateway.call_tools(calls) if calls else ())
    actions, recall, responses = [], [], []
    for intent in intents:
        args, wrong = parse_arguments(intent.call.arguments)
        if intent.call.name not in own:
            result = next(results)
            actions.append(_action(intent, result.text, result.looks_failed))
            if result.tool == ASK_USER and result.status == "ok":
                prompter.add_exchange(as_text((result.args or {}).get("question")), result.text)
        elif args is None:
            actions.append(_action(intent, f"Error: invalid arguments: {wrong}", True))
        elif intent.call.name == menu.final_response:
            responses.append(as_text(args.get("response", next(iter(args.values()), "")) or ""))
            actions.append(_action(intent, "The user's reply is under the goal.", False))
        elif (wanted := str(next(iter(args.values()), ""))) in map(str, range(1, done + 1)):
            recall.append(int(wanted))
            gateway.note("clarification", f"step {wanted} is shown in full")
            actions.append(_action(intent, f"Step {wanted} is shown in full, once.", False))
        else:
            problem = f"Error: step must be the number of an earlier step; there are {done}."
            actions.append(_action(intent, problem, True))
    prompter.add_step(actions, recall)
    return "\n\n".join(responses) if responses else None


def _action(intent: Intent, output: str, failed: bool) -> Action:
    return Action(intent.call.name, intent.call.arguments, output, failed, intent.notes)


def _sample_prompts(prompter: Prompter) -> list[str]:
    """A first prompt and a late one, which between them reach every variable of a template."""
    first = prompter.messages()[-1].content
    for _ in range(20):
        prompter.add_step([Action("tool", "{}", "Error", True, dict(NOTES))], [1])
    prompter.add_exchange("A question?", "A reply.")
    return [first, prompter.messages()[-1].content]
