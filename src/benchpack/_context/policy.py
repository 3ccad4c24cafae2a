"""The protocol that every context policy follows."""

from abc import abstractmethod
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, SerializeAsAny, ValidationError

from benchpack._base.errors import did_you_mean
from benchpack._base.plugins import Plugins
from benchpack._context.plan import Plan
from benchpack._spec.base import Strict


class ContextPolicy(Strict):
    """Decides how much of the history each request shows. Its fields are its options.

    One object serves every trial of an arm, live or simulated, so it keeps no state: all that it
    knows of a conversation is in the plan.
    """

    policy: str = Field("", description="The policy's name.")
    preview_tokens: int = Field(220, ge=0, description="The length of a preview.")
    excerpt_tokens: int = Field(1500, ge=0, description="The length of an excerpt of evidence.")
    reread: Literal["range", "result", "file"] = Field(
        "result", description="What a handle fetches: the next range, the result or the whole file."
    )
    summary_model: str | None = Field(None, description="Who summarises, if not the arm's model.")

    @abstractmethod
    def plan(self, plan: Plan) -> None:
        """Edit the last plan, which the new messages have joined whole, into the next one."""


class KeepAll(ContextPolicy):
    """No policy: every message is sent whole."""

    def plan(self, plan: Plan) -> None:
        pass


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


def _build(given: Any) -> Any:
    options = {"policy": given} if isinstance(given, str) else given
    if not isinstance(options, dict):
        return given
    if "policy" not in options:
        names = did_you_mean("", POLICIES.names(), "Policies")
        raise ValueError(f'needs a "policy"\n{names}')
    name = str(options["policy"])
    found = POLICIES.find(name)
    if found is None:
        fix = did_you_mean(name, POLICIES.names(), "Policies")
        raise _error_at("policy", f'unknown policy "{name}"\n{fix}')
    for key in options:
        if key not in found.model_fields:
            fix = did_you_mean(str(key), found.model_fields, "Valid keys")
            raise _error_at(key, f'unknown key "{key}"\n{fix}')
    return found.model_validate(options)


def _error_at(key: str, text: str) -> ValidationError:
    context = {"error": ValueError(text)}
    return ValidationError.from_exception_data(
        "context", [{"type": "value_error", "loc": (key,), "input": key, "ctx": context}]
    )


# A preset's `context`: a policy's name, or a mapping of `policy` and that policy's options.
Context = Annotated[
    SerializeAsAny[ContextPolicy],
    BeforeValidator(_build, json_schema_input_type=str | dict[str, Any]),
]
