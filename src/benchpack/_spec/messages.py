"""What passes between an agent and its model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

Role = Literal["system", "user", "assistant", "tool"]
Purpose = Literal["agent", "summary", "judge", "reader"]
AGENT_PURPOSES = ("agent", "summary")
SCORING_PURPOSES = ("judge", "reader")
ErrorKind = Literal[
    "rate_limit", "server", "unreachable", "frozen", "setup", "overflow", "rejected"
]


@dataclass(frozen=True, slots=True)
class ToolCall:
    id: str
    name: str
    arguments: str  # JSON text as the model wrote it, which may be broken


@dataclass(frozen=True, slots=True)
class Message:
    role: Role
    content: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    tool_call_id: str | None = None
    # JSON of fields that the provider wants back untouched, such as signed thinking blocks.
    provider_fields: str | None = None


@dataclass(frozen=True, slots=True)
class ToolInfo:
    name: str
    description: str
    parameters: dict[str, Any]  # JSON Schema


@dataclass(frozen=True, slots=True)
class Usage:
    """`input_tokens` includes the cached and the cache-written ones."""

    input_tokens: int = 0
    cached_tokens: int = 0
    cache_write_tokens: int = 0
    output_tokens: int = 0


@dataclass(frozen=True, slots=True)
class Request:
    messages: Sequence[Message]
    tools: Sequence[ToolInfo] = ()
    params: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Reply:
    """A model's answer, in the same shape from the client to the agent."""

    message: Message
    usage: Usage | None  # None when the provider did not say
    finish_reason: str | None = None
    cost_usd: float | None = None  # None when unknown
    seconds: float = 0
    retries: int = 0


class ModelError(Exception):
    """A call that failed. Its text holds no key."""

    def __init__(self, kind: ErrorKind, text: str, retry_after: float | None = None) -> None:
        super().__init__(text)
        self.kind = kind
        self.retry_after = retry_after
        self.retries = 0  # tries before this one
