"""Our chat model and tools, as LangChain knows them. Both only call the session."""

from collections.abc import Mapping, Sequence
from typing import Any

from langchain_core.callbacks import AsyncCallbackManagerForLLMRun, CallbackManagerForLLMRun
from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables import Runnable
from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import Field

from benchpack._models.wire.chat import tool_to_wire
from benchpack._spec.messages import ToolInfo

_Manager = AsyncCallbackManagerForLLMRun | CallbackManagerForLLMRun | None


class GatewayChatModel(BaseChatModel):
    session: Any = Field(exclude=True, repr=False)
    summary_model: str | None = None

    @property
    def _llm_type(self) -> str:
        return "benchpack"

    def bind_tools(
        self, tools: Sequence[Any], *, tool_choice: Any = None, **kwargs: Any
    ) -> Runnable[LanguageModelInput, AIMessage]:
        wire = [
            tool_to_wire(tool.info) if isinstance(tool, PackTool) else convert_to_openai_tool(tool)
            for tool in tools
        ]
        if tool_choice:
            kwargs["tool_choice"] = _tool_choice(tool_choice)
        return self.bind(tools=wire, **kwargs)

    async def _agenerate(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: _Manager = None,
        **kwargs: Any,
    ) -> ChatResult:
        # LangChain's and deepagents' summarisers both mark their calls so.
        if run_manager and run_manager.metadata.get("lc_source") == "summarization":
            message = await self.session.summarise(messages, self.summary_model)
        else:
            message = await self.session.step(messages, kwargs | ({"stop": stop} if stop else {}))
        return ChatResult(generations=[ChatGeneration(message=message)])

    def _generate(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: _Manager = None,
        **kwargs: Any,
    ) -> ChatResult:
        result: ChatResult = self.session.from_thread(
            self._agenerate(messages, stop, run_manager, **kwargs)
        )
        return result


class PackTool(BaseTool):
    session: Any = Field(exclude=True, repr=False)
    info: ToolInfo

    # The arguments travel in an envelope: so the call's id comes along, and a parameter
    # called "self" or "config" cannot clash with LangChain's own.
    async def arun(self, tool_input: Any, *args: Any, **kwargs: Any) -> Any:
        return await super().arun(_envelope(tool_input, kwargs), *args, **kwargs)

    def run(self, tool_input: Any, *args: Any, **kwargs: Any) -> Any:
        return super().run(_envelope(tool_input, kwargs), *args, **kwargs)

    async def _arun(self, arguments: Mapping[str, Any], call_id: str | None) -> Any:
        return await self.session.call_tool(self.name, arguments, call_id)

    def _run(self, arguments: Mapping[str, Any], call_id: str | None) -> Any:
        return self.session.from_thread(self._arun(arguments, call_id))


def _envelope(tool_input: Any, options: Mapping[str, Any]) -> dict[str, Any]:
    if not isinstance(tool_input, Mapping):
        raise TypeError("a pack's tool takes a dict of arguments")
    return {"arguments": tool_input, "call_id": options.get("tool_call_id")}


def _tool_choice(choice: Any) -> Any:
    if choice in ("any", True):
        return "required"
    if isinstance(choice, str) and choice not in ("auto", "none", "required"):
        return {"type": "function", "function": {"name": choice}}
    return choice
