"""What scorers of text share: which text they read, and which pitfalls wrote the same."""

from collections.abc import Callable, Sequence
from typing import Literal, Self

from pydantic import Field, model_validator

from benchpack._base import limits
from benchpack._base.text import read_text
from benchpack._scorers.base import Scorer, Scoring
from benchpack._scorers.phrases import plain
from benchpack._spec.base import RelativePath
from benchpack._spec.trial import Trial


class TextScorer(Scorer):
    scope: Literal["answer", "conversation"] = Field(
        "answer", description="Read the final answer, or all that the agent said."
    )
    file: RelativePath | None = Field(None, description="Read this file of the agent's instead.")

    @model_validator(mode="after")
    def _reads_one_text(self) -> Self:
        if self.file and self.scope != "answer":
            raise ValueError("a scorer reads a file or the conversation, not both\nRemove one.")
        return self

    def reads(self) -> Sequence[str]:
        return [self.file] if self.file else []

    def text(self, trial: Trial) -> str:
        """Blank for a file that is missing or past the limit."""
        if not self.file:
            return trial.answer if self.scope == "answer" else "\n\n".join(trial.said)
        path = trial.files / self.file
        readable = path.is_file() and path.stat().st_size <= limits.DELIVERABLE_BYTES
        return read_text(path, limits.DELIVERABLE_BYTES) if readable else ""

    @property
    def source(self) -> str:
        return self.file or f"the {self.scope}"

    def pitfalls_like(
        self, text: str, scoring: Scoring, gist: Callable[[str], object] = plain
    ) -> list[str]:
        """The pitfalls whose text has the same gist as this one, if it has any."""
        own = gist(text) if scoring.pitfalls else None
        return [
            name
            for name, output in scoring.pitfalls.items()
            if own and own == gist(output.files.get(self.file, "") if self.file else output.answer)
        ]
