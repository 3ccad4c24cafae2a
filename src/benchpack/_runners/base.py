"""What a runner is."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from pydantic import Field, JsonValue, PrivateAttr

from benchpack._gateway import Brief, Gateway
from benchpack._spec.base import Strict, Text


class Runner(Strict):
    """A kind of agent. Its fields are the keys of a preset; one instance serves all trials."""

    needs_model: ClassVar[bool] = True
    resumable: ClassVar[bool] = True  # given the same replies, it makes the same calls again

    kind: Text
    name: Text | None = Field(None, description="By default, the preset's file name.")
    description: str = ""
    model: Text | None = Field(None, description="Used when --model is not given.")
    params: dict[str, JsonValue] = Field({}, description="Model parameters, such as temperature.")
    window: int | None = Field(None, ge=1, description="The most prompt tokens the model takes.")
    system: str | None = Field(
        None, description="Replaces the pack's system prompt, for which {{system}} stands."
    )
    tool_descriptions: dict[str, Text] = Field({}, description="Replace the pack's, by tool name.")
    search: dict[str, JsonValue] = Field({}, description="Settings for the pack's search tools.")

    _folder: Path = PrivateAttr(default_factory=Path.cwd)

    @property
    def folder(self) -> Path:
        """Where the preset lies; its relative paths start here."""
        return self._folder

    @abstractmethod
    async def run(self, brief: Brief, gateway: Gateway) -> str:
        """Play one trial and return the final answer. An exception is the agent's crash."""

    def prepare(self) -> None:
        """Before anything is spent: import what is needed, and raise BenchError if it is not."""

    def other_models(self) -> Sequence[str]:
        """Models that it calls beside the arm's, such as a summariser."""
        return ()
