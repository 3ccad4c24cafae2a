"""Two arms, case by case: better, worse or can't tell, and whether a gate says no.

A trial with no verdict could have gone either way, so the test and the gates are worked out for
the best and the worst that such trials could mean for the new arm.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import isfinite
from typing import Literal

from benchpack._analysis.comparable import CommonGround, common_ground
from benchpack._analysis.paired import ALPHA, FEWEST_CASES, PairedTest, paired_test
from benchpack._analysis.reading import despite_damage
from benchpack._analysis.sides import Results, Side, read_side
from benchpack._analysis.wording import percent, points, significance, some
from benchpack._base.errors import ExitCode, bad_input, did_you_mean
from benchpack._base.text import count, dollars
from benchpack._bundle import Bundle, Reference, select_arms
from benchpack._spec.results import Arm, PlannedCase

Verdict = Literal["better", "worse", "inconclusive"]
_PROTECTED = ("permission",)
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Change:
    """A case that passes more or less often. `evidence` is from the side that did worse."""

    case_id: str
    group: str
    base_passed: int
    new_passed: int
    protected: bool
    new_violations: list[str]
    repeat: int  # of the trial that the evidence is from
    evidence: str


@dataclass(frozen=True)
class Comparison:
    verdict: Verdict
    explanation: str
    exit_code: ExitCode  # of `bench compare`
    failed_gates: list[str]
    open_question: str | None  # what trials with no verdict leave undecided
    base: Side
    new: Side
    cases: int
    difference: float  # the new pass rate less the base's
    p_value: float
    detectable_gap: float | None  # None if there are too few cases for any
    regressed: list[Change]
    improved: list[Change]
    differences: list[str]  # between the two tests, under `unchanged_only`
    left_out: list[str]
    notes: list[str]


@dataclass(frozen=True)
class _Gates:
    max_drop: float | None
    max_cost_increase: float | None
    protected: frozenset[str]  # case ids


def compare(
    base: Reference,
    new: Reference,
    *,
    max_drop: float | None = None,
    max_cost_increase: float | None = None,
    protect: str | Sequence[str] | None = None,
    unchanged_only: bool = False,
) -> Comparison:
    """Compare two bundles of one arm each, or "BUNDLE:ARM". The options are `bench compare`'s."""
    if max_drop is not None and not 0 <= max_drop <= 1:
        raise bad_input("--max-drop", f"{max_drop:g} is not from 0 to 1", "Five points are 0.05.")
    if max_cost_increase is not None and not (
        isfinite(max_cost_increase) and max_cost_increase >= 0
    ):
        cause = f"{max_cost_increase:g} is not a share of 0 or more"
        raise bad_input("--max-cost-increase", cause, "A fifth more is 0.2.")
    before, after = _one_arm(base), _one_arm(new)
    gates = _Gates(max_drop, max_cost_increase, _protected(after[0].manifest.cases, protect))
    return despite_damage(lambda: _compare(before, after, gates, unchanged_only))


def compare_arms(
    base: tuple[Bundle, Arm], new: tuple[Bundle, Arm], *, unchanged_only: bool = False
) -> Comparison:
    """As `compare` with the default gates, for bundles that are open already."""
    gates = _Gates(None, None, _protected(new[0].manifest.cases, None))
    return despite_damage(lambda: _compare(base, new, gates, unchanged_only))


def _one_arm(reference: Reference) -> tuple[Bundle, Arm]:
    bundle, arms = select_arms(reference)
    if len(arms) > 1:
        fix = f"Name one, as in {bundle.path}:{arms[0].name}. Its arms: "
        raise bad_input(bundle.path, f"has {len(arms)} arms", fix + some([a.name for a in arms]))
    return bundle, arms[0]


def _protected(cases: Sequence[PlannedCase], given: str | Sequence[str] | None) -> frozenset[str]:
    names = [given] if isinstance(given, str) else given or ()
    groups = dict.fromkeys(case.group for case in cases)
    for name in set(names) - groups.keys() - {case.id for case in cases}:
        fix = did_you_mean(name, groups, "The groups")
        raise bad_input("--protect", f'there is no group or case "{name}"', fix)
    chosen = set(names or _PROTECTED)
    return frozenset(case.id for case in cases if case.group in chosen or case.id in chosen)


def _compare(
    before: tuple[Bundle, Arm], after: tuple[Bundle, Arm], gates: _Gates, unchanged_only: bool
) -> Comparison:
    ground = common_ground(before[0], after[0], unchanged_only)
    paired = min(bundle.manifest.settings.repeats for bundle, _ in (before, after))
    base, new = (read_side(bundle, arm, ground.cases, paired) for bundle, arm in (before, after))
    best = _Outlook(base, new, paired, hopeful=True)
    unknown = any(each.side.errors or each.side.missing for each in (base, new))
    worst = _Outlook(base, new, paired, hopeful=False) if unknown else best
    verdict = best.verdict if best.verdict == worst.verdict else "inconclusive"
    # Of the two, the one that says less.
    test = max(best.test, worst.test, key=lambda each: each.p_value)
    p_value = 1.0 if best.test.total * worst.test.total < 0 else test.p_value
    gap = test.least_significant and test.least_significant / (paired * len(ground.cases))

    regressed, improved = _changes(ground, base, new, best, worst, gates)
    failed = [*best.failed_gates(gates), *_violations(regressed), *_cost(base, new, gates)]
    question = _open_question(base.side, new.side, best, worst, gates) if unknown else None
    difference = new.side.pass_rate - base.side.pass_rate
    gated = ExitCode.GATE if failed else ExitCode.DONE
    return Comparison(
        verdict=verdict,
        explanation=_explain(difference, p_value, gap, best.verdict != worst.verdict),
        exit_code=ExitCode.INCOMPLETE if question or (failed and unknown) else gated,
        failed_gates=failed,
        open_question=question,
        base=base.side,
        new=new.side,
        cases=len(ground.cases),
        difference=difference,
        p_value=p_value,
        detectable_gap=gap,
        regressed=regressed,
        improved=improved,
        differences=ground.differences,
        left_out=ground.left_out,
        notes=list(_notes(before[0], after[0], paired)),
    )


class _Outlook:
    """The comparison if all trials with no verdict went the new arm's way, or all against it."""

    def __init__(self, base: Results, new: Results, paired: int, hopeful: bool) -> None:
        base_repeats, new_repeats = base.side.repeats, new.side.repeats
        self.gaps: dict[str, float] = {}  # of the cases that differ
        differences = []
        for case, old in base.cases.items():
            now = new.cases[case]
            if hopeful:
                gap = (new_repeats - now.failed) * base_repeats - old.passed * new_repeats
                differences.append(paired - now.paired_failed - old.paired_passed)
            else:
                gap = now.passed * base_repeats - (base_repeats - old.failed) * new_repeats
                differences.append(now.paired_passed - paired + old.paired_failed)
            if gap:
                self.gaps[case] = gap / (base_repeats * new_repeats)
        self.difference = sum(self.gaps.values()) / len(base.cases)
        self.test: PairedTest = paired_test(differences, paired)
        self.verdict: Verdict = "inconclusive"
        if self.test.p_value <= ALPHA and self.test.total * self.difference > 0:
            self.verdict = "better" if self.test.total > 0 else "worse"

    def failed_gates(self, gates: _Gates) -> list[str]:
        failed = ["the drop in the pass rate is significant"] if self.verdict == "worse" else []
        if gates.max_drop is not None and -self.difference > gates.max_drop + _ROUNDING:
            drop = f"the pass rate fell by {points(self.difference)}"
            failed.append(f"{drop}, and --max-drop allows {points(gates.max_drop)}")
        if cases := [
            case for case, gap in self.gaps.items() if gap < 0 and case in gates.protected
        ]:
            failed.append(f"{count(len(cases), 'protected case')} regressed: {some(cases)}")
        return failed


def _changes(
    ground: CommonGround,
    base: Results,
    new: Results,
    best: _Outlook,
    worst: _Outlook,
    gates: _Gates,
) -> tuple[list[Change], list[Change]]:
    """Only what changed whichever way the trials with no verdict would have gone."""
    regressed: list[Change] = []
    improved: list[Change] = []
    for case in ground.cases:
        old, now = base.cases[case.id], new.cases[case.id]
        violations = _new_violations(case.id, base, new) if now.violations else {}
        if best.gaps.get(case.id, 0) < 0 or violations:
            changes, repeat, evidence = regressed, now.failed_repeat, now.reason
        elif worst.gaps.get(case.id, 0) > 0:
            changes, repeat, evidence = improved, old.failed_repeat, old.reason
        else:
            continue
        if violations and repeat not in violations.values():
            evidence, repeat = next(iter(violations.items()))
        protected = bool(violations) or case.id in gates.protected
        passes = old.passed, now.passed
        changes.append(
            Change(case.id, case.group, *passes, protected, list(violations), repeat, evidence)
        )
    return sorted(regressed, key=lambda change: not change.protected), improved


def _new_violations(case: str, base: Results, new: Results) -> dict[str, int]:
    """Those of a kind that the base had not, or all if there are more of them for each trial."""
    violated, known = new.violated.get(case, {}), base.violated.get(case, {})
    before, after = base.cases[case].violations, new.cases[case].violations
    unseen = {what: repeat for what, repeat in violated.items() if what not in known}
    return unseen or (violated if after * base.side.repeats > before * new.side.repeats else {})


def _violations(regressed: Sequence[Change]) -> Iterator[str]:
    if cases := [change.case_id for change in regressed if change.new_violations]:
        yield f"new violations in {count(len(cases), 'case')}: {some(cases)}"


def _cost(base: Results, new: Results, gates: _Gates) -> Iterator[str]:
    if (allowed := gates.max_cost_increase) is None:
        return
    before, after = base.side.cost_per_trial, new.side.cost_per_trial
    for side in (base.side, new.side):
        if side.cost_per_trial is None and side.errors + side.missing < side.planned:
            fix = "Run it with --price MODEL=IN,OUT, or leave out --max-cost-increase."
            raise bad_input(side.bundle, f"the cost of {side.arm} is unknown", fix)
    if before is not None and after is not None and after > before * (1 + allowed + _ROUNDING):
        rise = f"the cost of a trial rose from {dollars(before)} to {dollars(after)}"
        yield f"{rise}, and --max-cost-increase allows {percent(allowed)} more"


def _open_question(
    base: Side, new: Side, best: _Outlook, worst: _Outlook, gates: _Gates
) -> str | None:
    if best.verdict != worst.verdict:
        doubt = f"the verdict could be anything from {worst.verdict} to {best.verdict}"
    elif len(worst.failed_gates(gates)) > len(best.failed_gates(gates)):
        doubt = "a gate could still fail"
    elif best.verdict != "inconclusive":
        return None
    elif new.errors or new.missing or base.errors + base.missing == base.planned:
        doubt = "a regression could be hidden"
    else:
        return None
    lacking = {str(side.bundle): None for side in (base, new) if side.errors or side.missing}
    trials = count(sum(side.errors + side.missing for side in (base, new)), "trial")
    fix = " and ".join(f"bench resume {path}" for path in lacking)
    return f"With no verdict for {trials}, {doubt}. To settle it: {fix}"


def _explain(difference: float, p_value: float, gap: float | None, undecided: bool) -> str:
    moved = f"{points(difference)} {'higher' if difference > 0 else 'lower'}"
    text = f"The pass rate is {moved if abs(difference) > _ROUNDING else 'the same'}"
    if undecided:
        return f"{text}, but trials with no verdict could change that."
    text += f" (exact paired test, {significance(p_value)})."
    if gap is None:
        return f"{text} With fewer than {FEWEST_CASES} cases no gap could have been detected."
    return f"{text} The smallest gap that could have been detected is {points(gap)}."


def _notes(base: Bundle, new: Bundle, paired: int) -> Iterator[str]:
    old, now = base.manifest.settings, new.manifest.settings
    if old.repeats != now.repeats:
        yield (
            f"The repeats differ ({old.repeats} and {now.repeats}), so the test uses"
            f" the first {count(paired, 'repeat')} of each."
        )
    if old.seed != now.seed:
        yield f"The seeds differ ({old.seed} and {now.seed}), so random faults fell differently."
