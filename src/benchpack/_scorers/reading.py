"""What scorers of text share: which text they read, and which pitfalls wrote the same."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from benchpack._scorers.base import Scorer, Scoring
from benchpack._scorers.files.reading import Unreadable, text_of
from benchpack._scorers.phrases import plain
from benchpack._scorers.verdicts import graded
from benchpack._spec.base import RelativePath
from benchpack._spec.results import Score
from benchpack._spec.trial import Trial

TextScope = Annotated[
    Literal["answer", "conversation"],
    Field(description="Read the final answer, or all that the agent said."),
]


def said_in(trial: Trial, scope: TextScope) -> str:
    return trial.answer if scope == "answer" else "\n\n".join(trial.said)


class TextScorer(Scorer):
    scope: TextScope = "answer"
    file: RelativePath | None = Field(None, description="Read this file of the agent's instead.")

    @model_validator(mode="after")
    def _reads_one_text(self) -> Self:
        if self.file and self.scope != "answer":
            raise ValueError("a scorer reads a file or the conversation, not both\nRemove one.")
        return self

    def reads(self) -> Sequence[str]:
        return [self.file] if self.file else []

    async def score(self, trial: Trial, scoring: Scoring) -> Score:
        try:
            text = text_of(trial.files, self.file) if self.file else said_in(trial, self.scope)
        except Unreadable as reason:
            return graded(0, str(reason))
        return await self.score_text(text, trial, scoring)

    @abstractmethod
    async def score_text(self, text: str, trial: Trial, scoring: Scoring) -> Score: ...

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
