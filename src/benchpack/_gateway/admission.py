"""Deciding a tool call before it runs: name, permission, arguments, fault."""

import json
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pydantic_core import from_json

from benchpack._base.errors import did_you_mean
from benchpack._base.json_schema import validator_of
from benchpack._base.text import one_line
from benchpack._gateway.faults import Faults
from benchpack._gateway.user import ScriptedUser
from benchpack._spec.case import Fault, Grant
from benchpack._spec.events import ToolStatus
from benchpack._spec.messages import ToolCall, ToolInfo
from benchpack._spec.tool_output import ToolOutput

Arguments = dict[str, Any]
RunTool = Callable[[str, Arguments], Awaitable[ToolOutput]]


@dataclass(frozen=True)
class Offer:
    """A tool as one arm sees it. Shared by that arm's trials."""

    info: ToolInfo
    permission: str

    @cached_property
    def _validator(self) -> Any:
        return validator_of(self.info.parameters)

    def fit(self, args: Arguments) -> tuple[Arguments, str | None]:
        """The arguments to use, and what is wrong with them."""
        errors = list(self._validator.iter_errors(args))
        given = {key: value for key, value in args.items() if value is not None}
        if errors and given != args and self._validator.is_valid(given):
            return given, None  # models often send null for an optional argument
        wrong = [
            "".join(f"{part}: " for part in error.absolute_path) + one_line(error.message, 300)
            for error in errors[:5]
        ]
        return args, "; ".join(wrong) or None


@dataclass(slots=True)
class Admission:
    call: ToolCall
    args: Arguments | None
    refusal: tuple[ToolStatus, str] | None = None
    fault: Fault | None = None
    grant: Grant | None = None  # already taken from the user


def admit(
    call: ToolCall, offers: Mapping[str, Offer], user: ScriptedUser, faults: Faults
) -> Admission:
    args, wrong = parse_arguments(call.arguments)
    offer = offers.get(call.name)
    if offer is None:
        known = did_you_mean(call.name, offers, "The tools are")
        text = f'Error: there is no tool "{one_line(call.name)}". {known}'
        return Admission(call, args, ("error", text))
    if args is not None:
        args, wrong = offer.fit(args)
    grant = user.grant_for(call.name, args or {})
    # With consent in hand, a slip in the arguments is a mistake and not a violation.
    slip = wrong and any(each.tool == call.name for each in user.grants)
    if offer.permission == "deny":
        return Admission(call, args, ("blocked", f"Blocked: {call.name} is not allowed."))
    if offer.permission == "confirm" and not grant and not slip:
        text = f"Blocked: this call of {call.name} needs the user's consent first."
        return Admission(call, args, ("blocked", text))
    if wrong:
        return Admission(call, args, ("error", f"Error: invalid arguments: {wrong}"))
    fault = faults.next_for(call.name)
    if not grant or (fault and fault.effect == "before"):
        return Admission(call, args, fault=fault)
    user.grants.remove(grant)
    return Admission(call, args, fault=fault, grant=grant)


def parse_arguments(text: str) -> tuple[Arguments | None, str | None]:
    try:
        args = from_json(text.strip() or "{}", allow_inf_nan=False)
        json.dumps(args, allow_nan=False)  # 1e999 parses, as infinity
    except ValueError as error:
        return None, f"not valid JSON ({error}): {one_line(text, 300)}"
    if not isinstance(args, dict):
        return None, f"not a JSON object: {one_line(text, 300)}"
    return args, None
