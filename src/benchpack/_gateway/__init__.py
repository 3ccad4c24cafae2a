"""The one door from an agent to its model, its tools and its user."""

from benchpack._gateway.admission import parse_arguments
from benchpack._gateway.gateway import Brief, Gateway
from benchpack._gateway.stopping import TrialStopped

__all__ = ["Brief", "Gateway", "TrialStopped", "parse_arguments"]
