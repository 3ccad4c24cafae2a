"""One trial of a LangChain graph, with every model and tool call passing the gateway."""

import asyncio
import os
import uuid
from collections.abc import Coroutine, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from langchain_core.exceptions import ModelError as ChainModelError
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, convert_to_messages
from langchain_core.tools import BaseTool
from langsmith import tracing_context

from benchpack._base.threads import in_event_loop
from benchpack._context.wording import summary_message
from benchpack._gateway import Gateway, TrialStopped
from benchpack._models.wire.chat import params_from_wire, tool_from_wire
from benchpack._runners.langchain.adapters import GatewayChatModel, PackTool
from benchpack._runners.langchain.messages import Translator
from benchpack._runners.requested import RequestedCalls
from benchpack._runners.window import keep_window
from benchpack._spec.messages import Message, ModelError

_NO_RECURSION_LIMIT = 10**9  # it counts graph nodes; the gateway counts steps


class SummaryFailed(ChainModelError):
    """Of a kind that LangChain does not retry, since the gateway has."""


class Session:
    def __init__(
        self, gateway: Gateway, window: int | None, *, system: str = "", makes_all: bool = False
    ) -> None:
        """`system` opens every prompt, for a graph that was not given the system prompt."""
        self.gateway = gateway
        self._window, self._system = window, system
        self._calls = RequestedCalls(gateway, makes_all=makes_all)
        self._translator = Translator()
        self._loop = asyncio.get_running_loop()
        self._for_threads: set[asyncio.Task[Any]] = set()
        self._closed = False

    def model(self, summary_model: str | None = None) -> GatewayChatModel:
        return GatewayChatModel(session=self, summary_model=summary_model, cache=False)

    def tools(self) -> list[BaseTool]:
        return [
            PackTool(
                name=info.name,
                description=info.description,
                args_schema=info.parameters,
                info=info,
                session=self,
            )
            for info in self.gateway.tools
        ]

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Within it nothing is traced to an outside service; after it, threads reach nothing."""
        for retired in ("LANGCHAIN_TRACING", "LANGCHAIN_HANDLER"):
            os.environ.pop(retired, None)  # with tracing off, LangChain raises if one is set
        try:
            with tracing_context(enabled=False):
                yield
        finally:
            self._closed = True
            for task in self._for_threads:
                task.cancel()

    async def converse(self, graph: Any, task: str) -> str:
        """Invoke the graph once for each turn of the user's."""
        thread = uuid.uuid4().hex  # a checkpointer may be shared by all trials
        config = {"recursion_limit": _NO_RECURSION_LIMIT, "configurable": {"thread_id": thread}}
        remembers = bool(getattr(graph, "checkpointer", None))
        options = {"durability": "exit"} if remembers else {}
        state: dict[str, Any] = {"messages": [HumanMessage(task)]}
        while True:
            try:
                state = await graph.ainvoke(state, config, **options)
            except SummaryFailed as error:
                raise self.gateway.stop("provider_error", f"a summary failed: {error}") from None
            await self._calls.settle()
            if not isinstance(state, Mapping) or not state.get("messages"):
                raise TypeError('the graph must return a state with "messages"')
            said = str(convert_to_messages(state["messages"][-1:])[0].text)
            if (reply := await self.gateway.end_turn(said)) is None:
                return said
            earlier = {"messages": []} if remembers else state
            state = {**earlier, "messages": [*earlier["messages"], HumanMessage(reply)]}

    async def step(self, given: Sequence[BaseMessage], options: Mapping[str, Any]) -> AIMessage:
        await self._calls.settle()
        messages = list(map(self._translator.from_chain, given))
        if self._system:
            own = [messages.pop(0).content] if messages and messages[0].role == "system" else []
            messages.insert(0, Message("system", "\n\n".join([self._system, *filter(None, own)])))
        messages = [each for each in messages if each.content or each.role != "system"]
        tools = [tool_from_wire(tool) for tool in options.get("tools") or ()]
        keep_window(self._window, messages, tools, self.gateway)
        reply = await self.gateway.complete(messages, tools, params=params_from_wire(options))
        offered = [tool.name for tool in tools]
        requested = await self._calls.expect(reply.message.tool_calls, offered)
        return self._translator.to_chain(reply, requested)

    async def summarise(self, given: Sequence[BaseMessage], model: str | None) -> AIMessage:
        messages = list(map(self._translator.from_chain, given))
        try:
            reply = await self.gateway.complete(messages, purpose="summary", model=model)
        except TrialStopped as stopped:
            raise SummaryFailed(stopped) from None  # the gateway's next call stops the agent
        except ModelError as error:
            failure = str(error)
        else:
            if summary_message(reply.message, reply.finish_reason):
                return self._translator.to_chain(reply)
            failure = "the reply was blank or cut off"
        self.gateway.note("summary_failed", f"{failure}; the history is unchanged")
        raise SummaryFailed(failure)

    async def call_tool(self, name: str, args: Mapping[str, Any], call_id: str | None) -> str:
        requested = self._translator.requested.get(call_id or "") or self._calls.find(name, args)
        return (await self._calls.make(name, args, requested)).text

    def from_thread(self, work: Coroutine[Any, Any, Any]) -> Any:
        """For a graph's synchronous nodes, which LangGraph runs in threads."""
        if not in_event_loop():
            return asyncio.run_coroutine_threadsafe(self._while_open(work), self._loop).result()
        work.close()
        raise RuntimeError("invoke() would block the event loop: await ainvoke() instead")

    async def _while_open(self, work: Coroutine[Any, Any, Any]) -> Any:
        task = asyncio.create_task(work)
        self._for_threads.add(task)
        task.add_done_callback(self._for_threads.discard)
        if self._closed:
            task.cancel()
        return await task
