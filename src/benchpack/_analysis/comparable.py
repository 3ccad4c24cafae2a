"""Whether two bundles took the same test, and on which cases they did."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from benchpack._analysis.reading import rows
from benchpack._analysis.summary import pack_name
from benchpack._analysis.wording import some
from benchpack._base.errors import BenchError, Problem
from benchpack._base.text import count
from benchpack._bundle import Bundle
from benchpack._spec.results import PlannedCase, RunManifest


@dataclass(frozen=True)
class CommonGround:
    cases: list[PlannedCase]
    differences: list[str]
    left_out: list[str]


def common_ground(base: Bundle, new: Bundle, unchanged_only: bool) -> CommonGround:
    """Raises BenchError if the tests differ, unless the unchanged cases are asked for."""
    old, now = base.manifest, new.manifest
    differences = list(differences_between(old, now))
    if not differences:
        return CommonGround(now.cases, [], [])
    digests = {case.id: case.digest for case in old.cases} if old.data == now.data else {}
    scored_otherwise = _scored_otherwise(base, new)
    cases = [c for c in now.cases if digests.get(c.id) == c.digest and c.id not in scored_otherwise]
    if cases and unchanged_only:
        every = dict.fromkeys(case.id for case in (*old.cases, *now.cases))
        kept = {case.id for case in cases}
        return CommonGround(cases, differences, [case for case in every if case not in kept])
    fix = "Run both on one pack, or score one again with `bench rescore`."
    if cases:
        fix += f" To compare the {count(len(cases), 'unchanged case')}, add --unchanged-only."
    else:
        fix = f"No case is unchanged. {fix}"
    cause = f"{base.path} and {new.path} did not take the same test:"
    raise BenchError(Problem("", cause, "\n".join([*(f"- {d}" for d in differences), fix])))


def differences_between(old: RunManifest, now: RunManifest) -> Iterator[str]:
    if old.pack.digest != now.pack.digest:
        packs = (f"{pack_name(each)} (digest {each.pack.digest[:19]})" for each in (old, now))
        files = _differing(old.pack.files, now.pack.files)
        yield "the pack differs: " + " against ".join(packs) + f", in {some(files)}" * bool(files)
    if old.pack.variant != now.pack.variant:
        yield f"the variant differs: {old.pack.variant} against {now.pack.variant}"
    if names := _differing(old.pack.vars, now.pack.vars):
        yield f"the vars differ: {some(names)}"
    if names := _differing(old.data, now.data):
        yield f"the data differs: {some(names)}"
    if _judges_differ(old, now):
        judges = (each.settings.judge_model or "none" for each in (old, now))
        yield "the judge differs: " + " against ".join(judges)
    for kind in _changed_scorers(old, now):
        versions = f"{old.scorer_versions[kind]} against {now.scorer_versions[kind]}"
        yield f'the version of the scorer "{kind}" differs: {versions}'
    before, after = ({case.id: case.digest for case in each.cases} for each in (old, now))
    for what, names in (
        ("cases that changed", [c for c in after if before.get(c, after[c]) != after[c]]),
        ("cases only in the base", [case for case in before if case not in after]),
        ("cases only in the new run", [case for case in after if case not in before]),
    ):
        if names:
            yield f"{what}: {some(names)}"


def _judges_differ(old: RunManifest, now: RunManifest) -> bool:
    used = "judge" in old.scorer_versions or "judge" in now.scorer_versions
    return used and old.settings.judge_model != now.settings.judge_model


def _changed_scorers(old: RunManifest, now: RunManifest) -> list[str]:
    before, after = old.scorer_versions, now.scorer_versions
    return [kind for kind in _differing(before, after) if kind in before and kind in after]


def _scored_otherwise(base: Bundle, new: Bundle) -> set[str]:
    """The cases that another judge or scorer version may have touched."""
    kinds = set(_changed_scorers(base.manifest, new.manifest))
    if _judges_differ(base.manifest, new.manifest):
        kinds.add("judge")
    used = defaultdict(set)
    for bundle in (base, new) if kinds else ():
        for case, kind in rows(bundle, "scores", "case_id kind"):
            used[kind].add(case)
    # The tables do not say which kinds a preset is made of, so any preset may hold one.
    in_presets = any("@" not in kind for kind in kinds)
    touched = [kind for kind in used if kind in kinds or (in_presets and "@" in kind)]
    return set[str]().union(*(used[kind] for kind in touched))


def _differing(before: Mapping[str, object], after: Mapping[str, object]) -> list[str]:
    return [name for name in {**before, **after} if before.get(name) != after.get(name)]
