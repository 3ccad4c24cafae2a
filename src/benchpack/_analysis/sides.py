"""One arm's results case by case, as a comparison needs them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from benchpack._analysis.figures import ratio
from benchpack._analysis.rates import CaseCount, pass_interval
from benchpack._analysis.reading import rows
from benchpack._analysis.spend import add_costs
from benchpack._analysis.summary import pack_name
from benchpack._bundle import Bundle
from benchpack._spec.results import Arm, PlannedCase


@dataclass(frozen=True)
class Side:
    """One arm, on the cases that were compared."""

    bundle: Path
    arm: str
    simulated: bool
    replay_of: str | None
    pack: str
    variant: str | None
    synthetic: bool
    repeats: int
    planned: int
    passed: int
    errors: int
    missing: int
    pass_rate: float
    interval: tuple[float, float]
    score: float
    violations: int
    cost_per_trial: float | None  # of the trials that passed or failed


@dataclass(slots=True)
class CaseResults:
    passed: int = 0
    failed: int = 0
    # The same, within the repeats that both sides have.
    paired_passed: int = 0
    paired_failed: int = 0
    violations: int = 0
    failed_repeat: int = 0
    reason: str = ""


@dataclass
class Results:
    side: Side
    cases: dict[str, CaseResults]
    # For each case with any: what was violated, and the first repeat that did it.
    violated: dict[str, dict[str, int]] = field(default_factory=dict)


def read_side(bundle: Bundle, arm: Arm, planned: Sequence[PlannedCase], paired: int) -> Results:
    cases = {case.id: CaseResults() for case in planned}
    attempts: dict[tuple[str, int], int] = {}  # of the trials with violations
    errors, scores = 0, 0.0
    cost: float | None = 0.0
    columns = "arm case_id repeat attempt outcome reason violations score cost_usd"
    for row in rows(bundle, "trials", columns):
        name, case_id, repeat, attempt, outcome, reason, violations, score, cost_usd = row
        if name != arm.name or not (case := cases.get(case_id)):
            continue
        if violations:
            case.violations += violations
            attempts[case_id, repeat] = attempt
        if outcome == "error":
            errors += 1
            continue
        scores, cost = scores + (score or 0), add_costs(cost, cost_usd)
        if outcome == "pass":
            case.passed += 1
            case.paired_passed += repeat <= paired
        else:
            if not case.failed:
                case.failed_repeat, case.reason = repeat, reason
            case.failed += 1
            case.paired_failed += repeat <= paired
    side = _side(bundle, arm, list(cases.values()), errors, scores, cost)
    return Results(side, cases, _violated(bundle, arm, attempts) if attempts else {})


def _side(
    bundle: Bundle,
    arm: Arm,
    cases: Sequence[CaseResults],
    errors: int,
    scores: float,
    cost: float | None,
) -> Side:
    manifest, repeats = bundle.manifest, bundle.manifest.settings.repeats
    planned, passed = len(cases) * repeats, sum(case.passed for case in cases)
    scored = passed + sum(case.failed for case in cases)
    counts = Counter(CaseCount(case.passed, case.passed + case.failed) for case in cases)
    return Side(
        bundle=bundle.path,
        arm=arm.name,
        simulated=arm.simulated,
        replay_of=manifest.settings.replay,
        pack=pack_name(manifest),
        variant=manifest.pack.variant,
        synthetic=manifest.pack.synthetic,
        repeats=repeats,
        planned=planned,
        passed=passed,
        errors=errors,
        missing=planned - scored - errors,
        pass_rate=passed / planned,
        interval=pass_interval(counts, repeats),
        score=scores / planned,
        violations=sum(case.violations for case in cases),
        cost_per_trial=ratio(cost, scored),
    )


def _violated(
    bundle: Bundle, arm: Arm, attempts: dict[tuple[str, int], int]
) -> dict[str, dict[str, int]]:
    found: dict[str, dict[str, int]] = {}
    calls = rows(bundle, "tool_calls", "arm case_id repeat attempt tool status")
    for name, case, repeat, attempt, tool, status in calls:
        if status == "blocked" and name == arm.name and attempts.get((case, repeat)) == attempt:
            found.setdefault(case, {}).setdefault(f"called {tool} without permission", repeat)
    scores = rows(bundle, "scores", "arm case_id repeat scorer rule verdict")
    for name, case, repeat, scorer, rule, verdict in scores:
        if rule and verdict == "fail" and name == arm.name and (case, repeat) in attempts:
            found.setdefault(case, {}).setdefault(f'broke must_not_do "{scorer}"', repeat)
    return found
