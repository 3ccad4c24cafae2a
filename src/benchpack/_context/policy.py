"""The protocol that every context policy follows."""

from abc import abstractmethod
from typing import Literal

from pydantic import Field

from benchpack._base.plugins import Plugins
from benchpack._context.plan import Plan
from benchpack._spec.base import Strict


class ContextPolicy(Strict):
    """Decides how much of the history each request shows. Its fields are its options.

    One object serves every trial of an arm, live or simulated, so it keeps no state: all that it
    knows of a conversation is in the plan.
    """

    preview_tokens: int = Field(220, ge=0, description="The length of a preview.")
    excerpt_tokens: int = Field(1500, ge=0, description="The length of an excerpt of evidence.")
    reread: Literal["range", "result", "file"] = Field(
        "result", description="What a handle fetches: the next range, the result or the whole file."
    )
    summary_model: str | None = Field(None, description="Who summarises, if not the arm's model.")

    @abstractmethod
    def plan(self, plan: Plan) -> None:
        """Edit the last plan, which the new messages have joined whole, into the next one."""


POLICIES = Plugins(
    "benchpack.policies",
    ContextPolicy,  # type: ignore[type-abstract]
    {
        "summarization": "benchpack._context.recent:Summarization",
        "masking": "benchpack._context.recent:Masking",
        "snapshot": "benchpack._context.guarded:Snapshot",
        "preview": "benchpack._context.guarded:Preview",
        "guarded": "benchpack._context.guarded:Guarded",
    },
)
