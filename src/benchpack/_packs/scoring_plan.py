"""Which scorers a case has, under which names and weights."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

from benchpack._base.text import fold
from benchpack._scorers.base import CaseScorer, Scorer
from benchpack._spec.answer import ANSWER
from benchpack._spec.base import KeyPath
from benchpack._spec.case import Case, ScorerEntry
from benchpack._spec.pack import PackFile

# Builds the scorer of an entry; the path is where the case writes it, if it does.
Build = Callable[[ScorerEntry, KeyPath | None], Scorer | None]


def rule_for(pack: PackFile, phrase: str) -> ScorerEntry | None:
    return next((entry for key, entry in pack.rules.items() if fold(key) == fold(phrase)), None)


def plan_scoring(pack: PackFile, case: Case, build: Build) -> list[CaseScorer]:
    planned = [*_typed_answer(case)]
    planned += [
        CaseScorer(name, entry, scorer)
        for name, entry, path in _weighted(pack, case)
        if (scorer := build(entry, path))
    ]
    files = _unchecked_deliverables(case, planned)
    if files and (scorer := build(files, ("deliverables",))):
        weight = 0 if planned else 1
        planned.append(CaseScorer("deliverables", files, scorer, weight, required=True))
    for phrase in dict.fromkeys(case.must_not_do):
        if (rule := rule_for(pack, phrase)) and (scorer := build(rule, None)):
            name = rule.name or phrase
            planned.append(CaseScorer(name, rule, scorer, weight=0, required=True, rule=True))
    weights = case.scoring or {}
    return [replace(s, weight=weights[s.name]) if s.name in weights else s for s in planned]


def _typed_answer(case: Case) -> Iterator[CaseScorer]:
    """Not found by its kind, whose name a plug-in may hold."""
    if case.answer and any(field.scored for field in case.answer.values()):
        from benchpack._scorers.answer.scorer import Answer

        form = {name: field.written() for name, field in case.answer.items()}
        entry = ScorerEntry.model_validate({"use": ANSWER, "form": form})
        yield CaseScorer(ANSWER, entry, Answer.model_construct(form=case.answer))


def _weighted(pack: PackFile, case: Case) -> Iterator[tuple[str, ScorerEntry, KeyPath | None]]:
    entries: list[tuple[ScorerEntry, KeyPath | None]] = []
    if case.must_include:
        coverage = {"use": "includes", "name": "coverage", "all": list(case.must_include)}
        entries.append((ScorerEntry.model_validate(coverage), ("must_include",)))
    entries += [(entry, None) for entry in pack.scorers]
    entries += [(entry, ("scorers", index)) for index, entry in enumerate(case.scorers)]
    named = {entry.name for entry, _ in entries}
    entries += [
        (pack.criteria[name].model_copy(update={"name": name}), None)
        for name in case.scoring or ()
        if name in pack.criteria and name not in named
    ]
    # An unnamed scorer is called by its kind: state, state-2, state-3.
    used = Counter(entry.name for entry, _ in entries if entry.name)
    for entry, path in entries:
        if entry.name:
            yield entry.name, entry, path
            continue
        kind = entry.use.partition("@")[0]
        used[kind] += 1
        yield kind if used[kind] == 1 else f"{kind}-{used[kind]}", entry, path


def _unchecked_deliverables(case: Case, planned: list[CaseScorer]) -> ScorerEntry | None:
    """A declared file, or its schema, that no scorer reads would otherwise not matter."""
    if not case.deliverables or any(each.entry.use == "deliverables" for each in planned):
        return None
    read = {path for each in planned for path in each.scorer.reads()}
    files = [file.path for file in case.deliverables if file.path not in read or file.json_schema]
    return ScorerEntry.model_validate({"use": "deliverables", "files": files}) if files else None
