"""The one door from an agent to its model, its tools and its user."""

from benchpack._base.strict_json import parse_arguments
from benchpack._gateway.gateway import Brief, Gateway
from benchpack._gateway.tool_calls import ASK_USER
from benchpack._spec.events import TrialStopped

__all__ = ["ASK_USER", "Brief", "Gateway", "TrialStopped", "parse_arguments"]
