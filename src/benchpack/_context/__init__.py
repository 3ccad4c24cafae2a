"""Context policies: they plan each prompt from sizes and kinds, for live runs and the simulator."""

from benchpack._context.plan import Entry, Form, Plan, forecast_summary
from benchpack._context.policies import POLICIES, ContextPolicy

__all__ = ["POLICIES", "ContextPolicy", "Entry", "Form", "Plan", "forecast_summary"]
