"""The `citations` scorer: cited pages exist, were retrieved, and include the expected ones."""

import glob
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path, PurePosixPath

from pydantic import Field, JsonValue

from benchpack._base.errors import did_you_mean
from benchpack._base.text import count, listed
from benchpack._scorers.base import PackData, Scoring
from benchpack._scorers.cited import Pages, read_citations
from benchpack._scorers.phrases import Alternatives
from benchpack._scorers.reading import TextScorer
from benchpack._scorers.verdicts import errored, graded
from benchpack._spec.base import Flaw, RelativePath
from benchpack._spec.results import Score
from benchpack._spec.scope import Scope
from benchpack._spec.trial import Trial

_pages = lru_cache(maxsize=16)(Pages)


class Citations(TextScorer):
    """Pages are cited by id in square brackets. With nothing expected, citing none passes."""

    corpus: RelativePath | None = Field(None, description="The pages' folder; by default all data.")
    expect: Alternatives | None = Field(
        None, description="Ids that must be cited. An item may be a list of alternatives."
    )
    at_least: int = Field(0, ge=0, description="How many pages must be cited.")

    def check(self, scope: Scope) -> Iterator[Flaw]:
        if not self.corpus:
            if scope.data is not None and not scope.data:
                yield Flaw((), "there is no page to cite", 'List a folder of text under "data".')
            return
        yield from scope.check_data(("corpus",), self.corpus)
        items = [item for item in scope.data or () if item.startswith(self.corpus + "/")]
        folder = scope.folder / self.corpus
        if folder.is_dir() and all((scope.folder / item).exists() for item in items):
            yield from self._check_expected(folder)

    def _check_expected(self, folder: Path) -> Iterator[Flaw]:
        for index, item in enumerate(self.expect or ()):
            for name in item:
                if (
                    name.isprintable()
                    and "/" not in name
                    and any(folder.rglob(f"{glob.escape(name)}.*"))
                ):
                    continue
                ids = sorted(path.stem for path in folder.rglob("*") if path.is_file())
                if not Pages(ids).find(name):
                    fix = did_you_mean(name, ids, "Its pages")
                    yield Flaw(("expect", index), f'{self.corpus} has no page "{name}"', fix)

    async def prepare(self, data: PackData) -> JsonValue:
        pages, others = set(), set()
        for path in map(PurePosixPath, data.files):
            if not self.corpus or path.is_relative_to(self.corpus):
                pages.add(path.stem)
            else:
                others |= {path.name, path.stem}
        return {"pages": [*sorted(pages)], "others": [*sorted(others)]}

    async def score_text(self, text: str, trial: Trial, scoring: Scoring) -> Score:
        pages = _pages(_names(scoring.prepared, "pages"))
        expected = [[pages.find(name) or "" for name in item] for item in self.expect or ()]
        for item, written in zip(expected, self.expect or (), strict=True):
            if "" in item:
                return errored(f'the expected page "{written[item.index("")]}" does not exist')
        others = Pages([*_names(scoring.prepared, "others"), *_own_names(trial)])
        cited = read_citations(text, pages, others)
        retrieved = {
            page for call in trial.tool_calls if call.status == "ok" for page in call.pages
        }
        unseen = [page for page in cited.pages if page not in retrieved]
        missing = [item for item in expected if not set(item) & set(cited.pages)]
        wrongs = {
            "no such page": cited.invented,
            "cited but not retrieved": unseen,
            "expected but not cited": [" or ".join(item) for item in missing],
        }
        faults = [f"{how}: {_bracketed(names)}" for how, names in wrongs.items() if names]
        if len(cited.pages) < self.at_least and not faults:
            faults.append(f"expected at least {count(self.at_least, 'page')}")
        evidence = "; ".join([*faults, f"cited {_bracketed(cited.pages) or 'no page'}"])
        if not faults:
            return graded(1, evidence)
        earned = 0 if cited.invented or unseen or not missing else 1 - len(missing) / len(expected)
        like = self.pitfalls_like(
            text, scoring, lambda each: read_citations(each, pages, others).invented or each.strip()
        )
        return graded(earned, evidence, like)


def _names(prepared: JsonValue, key: str) -> tuple[str, ...]:
    names = prepared.get(key) if isinstance(prepared, dict) else None
    return tuple(map(str, names)) if isinstance(names, list) else ()


def _own_names(trial: Trial) -> set[str]:
    """The tools that the agent called and the files that it wrote."""
    written = trial.files.rglob("*") if trial.files.is_dir() else ()
    return {call.tool for call in trial.tool_calls} | {path.name for path in written}


def _bracketed(names: list[str]) -> str:
    return listed(f"[{name}]" for name in names)
