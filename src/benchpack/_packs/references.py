"""Checks that what a case names is there."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from benchpack._base.errors import did_you_mean
from benchpack._base.files import lies_in
from benchpack._packs.scoring_plan import plan_scoring, rule_for
from benchpack._scorers import Scorer, build_scorer
from benchpack._spec.base import Flaw, KeyPath
from benchpack._spec.case import Case, ScorerEntry, Step
from benchpack._spec.pack import PackFile
from benchpack._spec.scope import Scope

_SHAPE_SCORING = {"must_include", "must_not_do", "deliverables", "scorers", "rules", "criteria"}


def check_case(case: Case, pack: PackFile, scope: Scope, broken: set[str]) -> Iterator[Flaw]:
    """`broken` are keys of the case or pack that did not load: what rests on them is skipped."""
    yield from _check_tools(case, scope)
    for index, phrase in enumerate(case.must_not_do):
        if "rules" not in broken and rule_for(pack, phrase) is None:
            fix = did_you_mean(phrase, pack.rules, "This pack's rules")
            fix += '\nEach phrase needs a scorer under "rules", such as {use: not_called, tool: T}.'
            yield Flaw(("must_not_do", index), f'no rule enforces "{phrase}"', fix)
    for index, file in enumerate(case.deliverables):
        if lies_in(file.path, scope.data or ()):
            cause = f'"{file.path}" lies in the data, which is read-only'
            yield Flaw(("deliverables", index, "path"), cause, "Choose a path outside it.")
    yield from _check_scoring(case, pack, scope, broken)


def _check_tools(case: Case, scope: Scope) -> Iterator[Flaw]:
    for index, name in enumerate(case.tools or ()):
        yield from scope.check_tool(("tools", index), name)
    for path, name in _tools_used(case):
        unknown = list(scope.check_tool(path, name))
        yield from unknown
        # A pitfall may well try a tool that is not on offer.
        offered = case.tools is None or name in case.tools or path[0] == "pitfalls"
        if not unknown and not offered:
            yield Flaw(path, f'this case does not offer "{name}"', 'Add it to its "tools".')


def _tools_used(case: Case) -> Iterator[tuple[KeyPath, str]]:
    for index, fault in enumerate(case.faults):
        yield ("faults", index, "tool"), fault.tool
    for index, reply in enumerate(case.user):
        for number, grant in enumerate(reply.grants):
            yield ("user", index, "grants", number, "tool"), grant.tool
    scripts: dict[KeyPath, Sequence[Step]] = {("solution",): case.solution or ()}
    scripts |= {("pitfalls", name): steps for name, steps in (case.pitfalls or {}).items()}
    for path, steps in scripts.items():
        yield from (((*path, i, "call"), step.call) for i, step in enumerate(steps) if step.call)


def _check_scoring(case: Case, pack: PackFile, scope: Scope, broken: set[str]) -> Iterator[Flaw]:
    if not (case.scorers or case.scoring or case.deliverables or case.must_not_do or pack.scorers):
        return
    flaws: list[Flaw] = []
    unbuilt: list[ScorerEntry] = []
    own_scope = replace(scope, case=case)

    def build(entry: ScorerEntry, path: KeyPath | None) -> Scorer | None:
        scorer, found = build_scorer(entry, own_scope if path else scope)
        if path:  # the pack's own scorers and rules are reported once, not for each case
            flaws.extend(replace(flaw, path=(*path, *flaw.path)) for flaw in found)
        if scorer is None:
            unbuilt.append(entry)
        return scorer

    planned = plan_scoring(pack, case, build)
    yield from flaws
    names = Counter(each.name for each in planned)
    for name in (name for name, times in names.items() if times > 1):
        yield Flaw(("scorers",), f'two scorers are named "{name}"', "Give each its own name.")
    if unbuilt or broken & _SHAPE_SCORING:
        return
    for name in (name for name in case.scoring or () if name not in names):
        fix = did_you_mean(name, {**names, **pack.criteria}, "Its scorers and the pack's criteria")
        yield Flaw(("scoring", name), f'no scorer is named "{name}"', fix)
    if case.scoring and planned and not any(each.weight or each.required for each in planned):
        yield Flaw(("scoring",), "every weight is 0", "Give some scorer a weight above 0.")
