"""Context policies: the protocol, the built-in ones, and reading a preset's `context`."""

from abc import abstractmethod
from bisect import bisect_right
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, SerializeAsAny, ValidationError, model_validator

from benchpack._base.errors import did_you_mean
from benchpack._base.plugins import Plugins
from benchpack._context.plan import Form, Plan, forecast_summary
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


# The next three work by shares of the window and by loops. A loop is one turn of the user's,
# with all that the agent does in reply.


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
        """Shorten tool results, before anything is summarised."""

    def age(self, plan: Plan, start: int, stop: int) -> None:
        """Shorten an old loop's results, which may make a summary unnecessary."""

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
        # If the prompt would still overflow, summarise the latest loop too, then the running one.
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
        """Shorten evidence to excerpts while the budget lasts, others to previews."""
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


POLICIES = Plugins(
    "benchpack.policies",
    ContextPolicy,  # type: ignore[type-abstract]
    {
        "summarization": "benchpack._context.policies:Summarization",
        "masking": "benchpack._context.policies:Masking",
        "snapshot": "benchpack._context.policies:Snapshot",
        "preview": "benchpack._context.policies:Preview",
        "guarded": "benchpack._context.policies:Guarded",
    },
)


def _policy_from_preset(given: Any) -> Any:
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
    BeforeValidator(_policy_from_preset, json_schema_input_type=str | dict[str, Any]),
]
