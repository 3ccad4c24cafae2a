"""What a tool gives back."""

from collections.abc import Sequence
from dataclasses import dataclass

from benchpack._spec.events import Handle


@dataclass(frozen=True, slots=True)
class ToolOutput:
    text: str
    handle: Handle | None = None  # only from a call that changes nothing when repeated
    exact: bool = False  # working evidence, such as a file's lines, whose exact text matters
    pages: Sequence[str] = ()  # ids (file stems) of the input pages that the text shows


class ToolError(Exception):
    """The call failed in a way that the agent should see. Any other exception is an error."""
