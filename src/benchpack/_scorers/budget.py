"""The `budget` scorer: what a trial used."""

from typing import Self

from pydantic import Field, model_validator

from benchpack._scorers.base import Scorer, Scoring
from benchpack._scorers.verdicts import errored, graded
from benchpack._spec.results import Score
from benchpack._spec.trial import Trial


class Budget(Scorer):
    """The agent used no more than this. Unlike `limits`, it does not stop the trial."""

    steps: int | None = Field(None, ge=0, description="Model calls by the agent.")
    seconds: float | None = Field(None, gt=0, description="The trial's duration.")
    tokens: int | None = Field(None, ge=0, description="Input and output tokens together.")
    cost_usd: float | None = Field(None, ge=0, description="Without the judge's cost.")

    @model_validator(mode="after")
    def _has_a_bound(self) -> Self:
        if not self.model_dump(exclude_none=True):
            raise ValueError("budget has nothing to check\nAdd steps, seconds, tokens or cost_usd.")
        return self

    async def score(self, trial: Trial, scoring: Scoring) -> Score:
        usage = trial.usage
        used: dict[str, float | None] = {
            "steps": trial.steps if trial.end and trial.end.metered else None,
            "seconds": trial.seconds,
            "tokens": usage.input_tokens + usage.output_tokens if usage else None,
            "cost_usd": trial.cost_usd,
        }
        over: list[str] = []
        unknown: list[str] = []
        within: list[str] = []
        for name, most in self.model_dump(exclude_none=True).items():
            if (amount := used[name]) is None:
                unknown.append(f"{name} unknown, at most {most:,}")
            else:
                line = f"{name} {round(amount, 3 if name == 'seconds' else 8):,}, at most {most:,}"
                (over if amount > most else within).append(line)
        evidence = "; ".join([*over, *unknown, *within])
        if unknown and not over:
            return errored(f"{evidence}. The model's usage or price was not reported.")
        return graded(not over, evidence)
