"""The tool loop's history: sent whole, or rendered from a context policy's plan."""

from collections.abc import Sequence

from benchpack._base.secrets import describe_exception
from benchpack._context import ContextPolicy, Plan
from benchpack._context.wording import Wording, density, message_tokens, tool_tokens
from benchpack._gateway import Brief, Gateway
from benchpack._runners.recall import recall
from benchpack._runners.summary import summarise
from benchpack._spec.events import ToolResult
from benchpack._spec.messages import Message, ToolCall


class History:
    def __init__(self, brief: Brief, gateway: Gateway) -> None:
        self._gateway = gateway
        self._messages = brief.messages()

    def add(self, message: Message) -> None:
        self._messages.append(message)

    async def ask(self) -> Message:
        """Take one step, and add the model's reply."""
        message = (await self._gateway.complete(self._messages)).message
        self.add(message)
        return message

    async def call_tools(self, calls: Sequence[ToolCall]) -> None:
        self._messages += [result.message for result in await self._gateway.call_tools(calls)]


class PlannedHistory:
    """The same steps, with each prompt planned. A `stated_window` is kept before sending."""

    def __init__(
        self, brief: Brief, gateway: Gateway, policy: ContextPolicy, stated_window: int | None
    ) -> None:
        self._gateway, self._policy, self._stated_window = gateway, policy, stated_window
        *self._system, task = brief.messages()
        fixed = sum(map(message_tokens, self._system)) + tool_tokens(gateway.tools)
        self._plan = Plan(gateway.window, fixed)
        self._wording = Wording(policy, gateway.tools)
        self._shown: list[Message] = []  # numbered as the plan's entries are
        self._results: dict[int, ToolResult] = {}  # likewise
        self._summary: list[Message] = []
        self.add(task)

    def add(self, item: Message | ToolResult) -> None:
        if isinstance(item, ToolResult):
            self._results[len(self._shown)] = item
        self._shown.append(item.message if isinstance(item, ToolResult) else item)
        self._plan.add(self._wording.entry(item))

    async def ask(self) -> Message:
        gateway, plan = self._gateway, self._plan
        self._make_plan()
        if plan.wanted is not None:
            await self._summarise(plan.wanted)
        if self._stated_window and plan.tokens > plan.share(1):
            size = f"about {round(plan.tokens * plan.density):,} tokens"
            cause = f"the prompt, {size}, exceeds the window of {plan.window:,}"
            raise gateway.stop("context_overflow", cause)
        tools = [*gateway.tools, self._wording.recall] if plan.set_up else None
        reply = await gateway.complete(self._system + self._conversation(), tools)
        plan.density = density(reply.usage, plan.tokens)
        plan.sent()
        self.add(reply.message)
        return reply.message

    async def call_tools(self, calls: Sequence[ToolCall]) -> None:
        own = self._wording.recall.name if self._plan.set_up else None
        results = await self._gateway.call_tools([call for call in calls if call.name != own])
        results += [
            recall(call, self._results.values(), self._gateway)
            for call in calls
            if call.name == own
        ]
        for result in results:
            self.add(result)

    def _make_plan(self) -> None:
        plan = self._plan
        try:
            self._policy.plan(plan)
        except Exception as error:
            cause = f'the context policy "{self._policy.policy}": {describe_exception(error)}'
            raise self._gateway.stop("harness_error", cause) from error
        for index in plan.changed:
            result = self._results[index]
            text = self._wording.text(result, plan.forms[index])
            self._shown[index] = Message("tool", text, tool_call_id=result.call_id)

    async def _summarise(self, stop: int) -> None:
        span = self._conversation(stop)
        summary = await summarise(span, self._policy.summary_model, self._gateway)
        settled = self._plan.settle_summary(message_tokens(summary) if summary else None)
        if summary and settled:
            self._summary = [summary]
        elif summary:
            self._gateway.note("summary_failed", "it was no shorter; the history is unchanged")

    def _conversation(self, stop: int | None = None) -> list[Message]:
        if not self._summary:
            return self._shown[:stop]
        task, *pinned = (self._shown[index] for index in self._plan.pinned)
        return [task, *self._summary, *pinned, *self._shown[self._plan.start : stop]]
