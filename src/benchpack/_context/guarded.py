"""Policies that work by loops, a loop being one user turn, and by shares of the window."""

from bisect import bisect_right
from typing import Literal, Self

from pydantic import Field, model_validator

from benchpack._context.plan import Form, Plan, forecast_summary
from benchpack._context.policy import ContextPolicy


class Snapshot(ContextPolicy):
    """Everything stays whole until the oldest finished loops must be summarised."""

    threshold: float = Field(0.8, gt=0, le=1, description="The share that starts a summary.")
    target: float = Field(0.3, gt=0, le=1, description="The share that a summary aims for.")

    @model_validator(mode="after")
    def _target_is_lower(self) -> Self:
        if self.target > self.threshold:
            cause = f"has its target, {self.target}, above its threshold, {self.threshold}"
            raise ValueError(f"{cause}\nLower the target.")
        return self

    def plan(self, plan: Plan) -> None:
        self.shorten(plan)
        self._fit_running_loop(plan)
        if plan.tokens > plan.share(self.threshold):
            self._compact(plan)

    def shorten(self, plan: Plan) -> None:
        """What is done to tool results before anything is summarised."""

    def age(self, plan: Plan, start: int, stop: int) -> None:
        """What is done to an old loop, in the hope that it need not be summarised."""

    def pressure_point(self, window: int) -> float | None:
        """The share of the window past which the running loop is under pressure."""
        return self.threshold

    def _fit_running_loop(self, plan: Plan) -> None:
        limit = plan.share(1)
        # What the agent has just asked to see again goes last, or it would ask for ever.
        for spare_refetched in (True, False):
            for form in (Form.PREVIEW, Form.HANDLE, Form.DROP):
                if plan.tokens <= limit:
                    return
                for index in plan.results(plan.turns[-1], above=form):
                    if not (spare_refetched and plan.just_refetched(index)):
                        plan.show(index, form)

    def _compact(self, plan: Plan) -> None:
        target, limit = plan.share(self.target), plan.share(1)
        ends = plan.turns[bisect_right(plan.turns, plan.start) : -1]  # sparing the latest loop
        start = plan.start
        for stop in ends:
            self.age(plan, start, stop)
            if plan.tokens <= target:
                return
            start = stop
        span, start = plan.summary, plan.start
        for stop in ends:
            span += plan.total(start, stop)
            start = stop
            if plan.tokens - span + forecast_summary(span) <= target:
                break
        # Only what would overflow all the same costs the latest loop, and then the running one.
        for stop in (start, max(start, plan.turns[-1]), len(plan.entries) - 1):
            span = plan.span(stop)
            if plan.tokens - max(0, span - forecast_summary(span)) <= limit:
                break
        plan.summarise(stop)


class Preview(Snapshot):
    """Every tool result enters as a preview with a handle, so the prefix never changes."""

    def shorten(self, plan: Plan) -> None:
        for index in plan.results(above=Form.PREVIEW):
            if not plan.just_refetched(index):
                plan.show(index, Form.PREVIEW)

    def pressure_point(self, window: int) -> None:
        return None


class Guarded(Snapshot):
    """The running loop stays whole until the window is tight; finished loops are projected."""

    pressure: float = Field(0.85, gt=0, le=1, description="The share that projects the loop.")
    small_window: int = Field(200_000, ge=0, description="A window under this size is small.")
    small_window_pressure: float = Field(0.8, gt=0, le=1, description="`pressure`, if small.")
    evidence_tokens: int = Field(18_000, ge=0, description="Excerpts in the running loop.")
    finished_evidence_tokens: int = Field(2000, ge=0, description="Excerpts per finished loop.")
    past_budget: Literal["preview", "handle"] = Field(
        "preview", description="What is left of evidence that the budget cannot hold."
    )
    reread: Literal["range", "result", "file"] = Field(
        "range", description=ContextPolicy.model_fields["reread"].description
    )

    def pressure_point(self, window: int) -> float:
        return self.small_window_pressure if window < self.small_window else self.pressure

    def shorten(self, plan: Plan) -> None:
        running = plan.turns[-1]
        if running >= plan.new and len(plan.turns) > 1:
            finished = plan.results(plan.turns[-2], running, above=Form.PREVIEW)
            self._project(plan, finished, self.finished_evidence_tokens)

        limit = plan.share(self.pressure_point(plan.window))
        if plan.tokens <= limit:
            return
        # Projecting only what is new leaves the cached prefix as it is.
        shown = plan.results(running, above=Form.PREVIEW)
        shown = [index for index in shown if not plan.just_refetched(index)]
        spent = sum(plan.size(i) for i in shown if i < plan.new and plan.entries[i].evidence)
        self._project(plan, [i for i in shown if i >= plan.new], self.evidence_tokens - spent)
        if plan.tokens > limit:
            self._project(plan, shown, self.evidence_tokens)

    def age(self, plan: Plan, start: int, stop: int) -> None:
        self._project(plan, plan.results(start, stop, above=Form.PREVIEW), budget=0)

    def _project(self, plan: Plan, results: list[int], budget: int) -> None:
        for index in results:
            entry = plan.entries[index]
            if plan.forms[index] > Form.EXCERPT:
                continue
            if not entry.evidence:
                plan.show(index, Form.PREVIEW)
            elif entry.sizes[Form.EXCERPT] <= budget:
                budget -= entry.sizes[Form.EXCERPT]
                plan.show(index, Form.EXCERPT)
            else:
                plan.show(index, Form.HANDLE if self.past_budget == "handle" else Form.PREVIEW)
