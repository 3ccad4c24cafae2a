"""One codec for each model API: its JSON to our messages, and back."""

from collections.abc import Mapping
from typing import Any, Protocol

from benchpack._spec.messages import Reply, Request

Json = dict[str, Any]


class ServerCodec(Protocol):
    """What a codec's module offers so that bench can serve its API to an agent's program."""

    def request_from_wire(self, body: Mapping[str, Any]) -> Request:
        """Raises ValueError, LookupError, TypeError or AttributeError if it is malformed."""

    def reply_to_wire(self, reply: Reply, model: str, step: int) -> Json: ...

    def reply_to_stream(self, reply: Reply, model: str, step: int, body: Mapping[str, Any]) -> str:
        """The whole reply as server-sent events, with the stream options of the request's body."""

    def error_to_wire(self, message: str) -> Json: ...
