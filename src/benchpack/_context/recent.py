"""Policies that keep the newest messages and give up the older ones."""

from pydantic import Field

from benchpack._context.plan import Form, Plan
from benchpack._context.policy import ContextPolicy


class Summarization(ContextPolicy):
    """Past a size, a model summarises all but the last messages."""

    trigger_tokens: int = Field(12_000, ge=1, description="The prompt size that starts a summary.")
    keep_messages: int = Field(20, ge=1, description="The newest messages that stay as they are.")

    def plan(self, plan: Plan) -> None:
        if plan.tokens > self.trigger_tokens:
            plan.summarise(len(plan.entries) - self.keep_messages)


class Masking(ContextPolicy):
    """Tool results older than the last few give way to a placeholder."""

    keep_results: int = Field(10, ge=1, description="The newest results that stay whole.")

    def plan(self, plan: Plan) -> None:
        for index in plan.results(above=Form.DROP)[: -self.keep_results]:
            if index < plan.new:  # the agent sees every result once
                plan.show(index, Form.DROP)
