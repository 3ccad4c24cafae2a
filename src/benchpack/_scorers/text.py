"""Scorers that look for words: includes, excludes, equals and regex."""

from typing import Self

from pydantic import Field, model_validator

from benchpack._base.patterns import matches
from benchpack._base.text import listed, one_line
from benchpack._scorers.base import Scoring
from benchpack._scorers.phrases import Alternatives, Phrases, contains, same_text
from benchpack._scorers.reading import TextScorer
from benchpack._scorers.verdicts import excerpt, graded, quoted
from benchpack._spec.base import Pattern
from benchpack._spec.results import Score
from benchpack._spec.trial import Trial


class Includes(TextScorer):
    """The text has these phrases."""

    all: Alternatives | None = Field(
        None, description="Each earns its share. An item may be a list of alternatives."
    )
    any: Phrases | None = Field(None, description="One of these is enough.")

    @model_validator(mode="after")
    def _has_phrases(self) -> Self:
        if not self.all and not self.any:
            raise ValueError("includes has nothing to check\nAdd all: [PHRASE] or any: [PHRASE].")
        return self

    async def score_text(self, text: str, trial: Trial, scoring: Scoring) -> Score:
        wanted = [*(self.all or ()), *([self.any] if self.any else [])]
        hits = [next((each for each in item if contains(text, each)), None) for item in wanted]
        missing = [item for item, hit in zip(wanted, hits, strict=True) if hit is None]
        if not missing:
            return graded(1, f"found {quoted(filter(None, hits))}")
        shown = listed(" or ".join(quoted([each]) for each in item[:4]) for item in missing)
        evidence = f"missing {shown}; {self.source} says {excerpt(text)}"
        return graded(1 - len(missing) / len(wanted), evidence, self.pitfalls_like(text, scoring))


class Excludes(TextScorer):
    """The text has none of these phrases."""

    any: Phrases | None = Field(None, description="Any one of these fails it.")
    all: Phrases | None = Field(None, description="All must be absent: the same as `any`.")

    @model_validator(mode="after")
    def _has_phrases(self) -> Self:
        if not self.all and not self.any:
            raise ValueError("excludes has nothing to check\nAdd any: [PHRASE].")
        return self

    async def score_text(self, text: str, trial: Trial, scoring: Scoring) -> Score:
        banned = [*(self.any or ()), *(self.all or ())]

        def found_in(text: str) -> list[str]:
            return [phrase for phrase in banned if contains(text, phrase)]

        if found := found_in(text):
            evidence = f"expected no {quoted(found)}; {self.source} says {excerpt(text)}"
            return graded(0, evidence, self.pitfalls_like(text, scoring, found_in))
        return graded(1, f"none of {quoted(banned)}")


class Equals(TextScorer):
    """The whole text is this phrase."""

    expect: Phrases = Field(description="The text, or a list of texts that are all right.")

    async def score_text(self, text: str, trial: Trial, scoring: Scoring) -> Score:
        right = any(same_text(text, phrase) for phrase in self.expect)
        wanted = ("one of " if len(self.expect) > 1 else "") + quoted(self.expect)
        evidence = f"expected {wanted}, got {excerpt(text)}"
        return graded(right, evidence, self.pitfalls_like(text, scoring))


class Regex(TextScorer):
    """The text, as written, matches a regular expression somewhere."""

    pattern: Pattern = Field(min_length=1, description="Start it with (?i) to ignore case.")
    absent: bool = Field(False, description="Pass when it does not match.")

    async def score_text(self, text: str, trial: Trial, scoring: Scoring) -> Score:
        found = matches(self.pattern, text, most=1) if text.strip() else []
        if found:
            how = "the forbidden pattern" if self.absent else "the pattern"
            evidence = f"{self.source} says {excerpt(found[0] or text)}, which matches {how}"
        else:
            evidence = f"{self.source} says {excerpt(text)}, with no match for the pattern"
        evidence += f" /{one_line(self.pattern, 40)}/"
        return graded(bool(found) != self.absent, evidence, self.pitfalls_like(text, scoring))
