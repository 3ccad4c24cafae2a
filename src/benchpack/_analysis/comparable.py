"""Whether two bundles took the same test, and on which cases they did."""

import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from benchpack._analysis.reading import despite_damage, rows
from benchpack._analysis.wording import pack_name, some
from benchpack._base.errors import BenchError, Problem
from benchpack._base.text import count
from benchpack._bundle import Bundle
from benchpack._spec.results import PlannedCase


@dataclass(frozen=True)
class SharedCases:
    """The cases on which two bundles can be compared."""

    cases: list[PlannedCase]
    differences: list[str] = field(default_factory=list)  # for which other cases are left out
    left_out: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def shared_cases(base: Bundle, new: Bundle, unchanged_only: bool) -> SharedCases:
    """Raises BenchError if the tests differ, unless the unchanged cases are asked for.

    Other scorer versions alone are only noted, so that an upgrade strands no baseline.
    """
    differences = list(differences_between(base, new))
    versions = _scorer_versions_that_differ(base, new)
    unchanged = _unchanged_cases(base, new) if differences or (versions and unchanged_only) else []
    if not differences and not unchanged:
        return SharedCases(new.manifest.cases, notes=scorer_version_notes(base, new))
    for kind, (before, after) in versions.items():
        differences.append(f'the version of the scorer "{kind}" differs: {before} against {after}')
    if unchanged and unchanged_only:
        every = dict.fromkeys(case.id for case in (*base.manifest.cases, *new.manifest.cases))
        kept = {case.id for case in unchanged}
        return SharedCases(unchanged, differences, [case for case in every if case not in kept])
    fix = "Run both on one pack, or score one again with `bench rescore`."
    if unchanged:
        fix += f" To compare the {count(len(unchanged), 'unchanged case')}, add --unchanged-only."
    else:
        fix = f"No case is unchanged. {fix}"
    cause = f"{base.path} and {new.path} did not take the same test:"
    raise BenchError(Problem("", cause, "\n".join([*(f"- {d}" for d in differences), fix])))


def differences_between(base: Bundle, new: Bundle) -> Iterator[str]:
    """What makes the two different tests. For scorer versions, see `scorer_version_notes`."""
    old, now = base.manifest, new.manifest
    if old.pack.digest != now.pack.digest:
        packs = (f"{pack_name(each)} (digest {each.pack.digest[:19]})" for each in (old, now))
        difference = "the pack differs: " + " against ".join(packs)
        files = _differing(old.pack.files, now.pack.files)
        yield f"{difference}, in {some(files)}" if files else difference
    if old.pack.variant != now.pack.variant:
        yield f"the variant differs: {old.pack.variant} against {now.pack.variant}"
    if names := _differing(old.pack.vars, now.pack.vars):
        yield f"the vars differ: {some(names)}"
    if names := _differing(old.data, now.data):
        yield f"the data differs: {some(names)}"
    if _judges_differ(base, new):
        judges = (each.settings.judge_model or "none" for each in (old, now))
        yield "the judge differs: " + " against ".join(judges)
    before, after = ({case.id: case.digest for case in each.cases} for each in (old, now))
    if before == after:
        return
    for what, names in (
        ("cases that changed", [c for c in after if c in before and before[c] != after[c]]),
        ("cases only in the base", [case for case in before if case not in after]),
        ("cases only in the new run", [case for case in after if case not in before]),
    ):
        if names:
            yield f"{what}: {some(names)}"


def scorer_version_notes(base: Bundle, new: Bundle) -> list[str]:
    """Names the kinds of scorer whose versions differ, and the bundles to score again."""
    if not (versions := _scorer_versions_that_differ(base, new)):
        return []
    kinds = ", ".join(f'"{kind}" {old} against {now}' for kind, (old, now) in versions.items())
    older = dict.fromkeys(base.path if old < now else new.path for old, now in versions.values())
    commands = " and ".join(shlex.join(["bench", "rescore", str(path)]) for path in older)
    return [
        f"The scorers' versions differ ({kinds}), so a change may come from the scoring and not"
        f" from the agent. To score both alike: {commands}"
    ]


def _scorer_versions_that_differ(base: Bundle, new: Bundle) -> dict[str, tuple[int, int]]:
    before, after = base.manifest.scorer_versions, new.manifest.scorer_versions
    return {
        kind: (version, after[kind])
        for kind, version in before.items()
        if kind in after and after[kind] != version
    }


def _judges_differ(base: Bundle, new: Bundle) -> bool:
    """Any scorer may ask the judge, a plug-in too, and only the model calls show that one did."""
    if base.manifest.settings.judge_model == new.manifest.settings.judge_model:
        return False
    return any(
        "judge" in bundle.manifest.scorer_versions or _judged_cases(bundle)
        for bundle in (base, new)
    )


def _judged_cases(bundle: Bundle) -> set[str]:
    def read() -> set[str]:
        calls = rows(bundle, "model_calls", "case_id purpose")
        return {case for case, purpose in calls if purpose == "judge"}

    return despite_damage(read) if bundle.manifest.settings.judge_model else set()


def _unchanged_cases(base: Bundle, new: Bundle) -> list[PlannedCase]:
    """Those with the same digest and data, which no other judge or scorer version has touched."""
    if base.manifest.data != new.manifest.data:
        return []
    kinds = set(_scorer_versions_that_differ(base, new))
    touched = set()
    if _judges_differ(base, new):
        kinds.add("judge")
        touched |= _judged_cases(base) | _judged_cases(new)
    if kinds:
        touched |= _cases_scored_by(base, kinds) | _cases_scored_by(new, kinds)
    digests = {case.id: case.digest for case in base.manifest.cases if case.id not in touched}
    return [case for case in new.manifest.cases if digests.get(case.id) == case.digest]


def _cases_scored_by(bundle: Bundle, kinds: set[str]) -> set[str]:
    # The tables do not say which kinds a preset ("name@1") is made of, so any may hold one.
    in_presets = any("@" not in kind for kind in kinds)
    scores = rows(bundle, "scores", "case_id kind")
    return {case for case, kind in scores if kind in kinds or (in_presets and "@" in kind)}


def _differing(before: Mapping[str, object], after: Mapping[str, object]) -> list[str]:
    return [name for name in {**before, **after} if before.get(name) != after.get(name)]
