"""A bundle's figures for each arm, group and capability."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from benchpack._analysis.figures import SUMMED, Figures, Tally, figures_of
from benchpack._analysis.rates import CaseCount
from benchpack._analysis.reading import despite_damage, rows
from benchpack._analysis.spend import LastAttempt, Spend, add_costs, spend_of
from benchpack._base.errors import ExitCode, bad_input
from benchpack._bundle import Bundle, Reference, TrialKey, select_arms
from benchpack._spec.results import Arm, PlannedCase, RunManifest

FAILURES_KEPT = 50  # of each outcome, for each arm; `trials.reason` has them all
_USUAL_KS = (1, 2, 3, 5, 10)
_ROUNDING = 1e-9


@dataclass
class Failure:
    """The trials of one case that failed, or that ended in an error, and the first one's reason."""

    case_id: str
    outcome: str
    repeat: int
    reason: str
    trials: int = 0


@dataclass(frozen=True)
class ArmSummary(Figures):
    name: str
    runner: str
    model: str | None
    simulated: bool
    groups: dict[str, Figures]
    capabilities: dict[str, Figures]
    failures: list[Failure]
    skipped_scorers: dict[str, int]  # trials, by scorer
    unfired_faults: dict[str, int]  # trials, by fault


@dataclass(frozen=True)
class Summary:
    bundle: Path
    run_id: str
    created: str
    pack: str
    variant: str | None
    synthetic: bool
    replay_of: str | None
    rescored_from: str | None
    repeats: int
    planned: int
    passed: int
    failed: int
    errors: int
    missing: int
    complete: bool  # every planned trial passed or failed
    stopped: str | None
    fail_under: float | None
    arms_under: list[str]  # whose pass rate is below `fail_under`
    exit_code: ExitCode  # of the `bench run` that wrote it
    spend: Spend
    arms: list[ArmSummary]


def summarize(bundle: Reference, *, k: int | Sequence[int] | None = None) -> Summary:
    """The figures of a bundle, of "latest" or of "BUNDLE:ARM". `k` is that of pass@k and pass^k."""
    opened, arms = select_arms(bundle)
    repeats = opened.manifest.settings.repeats
    usual = [each for each in _USUAL_KS if each < repeats] + [repeats]
    ks = sorted({k} if isinstance(k, int) else set(k or usual))
    if ks[0] < 1:
        raise bad_input("--k", f"{ks[0]} is not a number of trials", "Give 1 or more.")
    return despite_damage(lambda: _summarize(opened, arms, ks))


def _summarize(bundle: Bundle, chosen: Sequence[Arm], ks: Sequence[int]) -> Summary:
    manifest, settings = bundle.manifest, bundle.manifest.settings
    counts = {arm.name: _ArmCounts(arm, manifest.cases) for arm in chosen}
    retried = _count_trials(bundle, counts)
    for name, scorer, verdict in rows(bundle, "scores", "arm scorer verdict"):
        if verdict == "skipped" and name in counts:
            counts[name].skipped[scorer] += 1
    arms = [each.summary(settings.repeats, ks) for each in counts.values()]
    complete = not any(arm.errors or arm.missing for arm in arms)
    under = [arm.name for arm in arms if arm.pass_rate < (settings.fail_under or 0) - _ROUNDING]
    code = ExitCode.GATE if under else ExitCode.DONE
    return Summary(
        bundle=bundle.path,
        run_id=manifest.run_id,
        created=manifest.created,
        pack=pack_name(manifest),
        variant=manifest.pack.variant,
        synthetic=manifest.pack.synthetic,
        replay_of=settings.replay,
        rescored_from=manifest.rescored_from,
        repeats=settings.repeats,
        planned=sum(arm.planned for arm in arms),
        passed=sum(arm.passed for arm in arms),
        failed=sum(arm.failed for arm in arms),
        errors=sum(arm.errors for arm in arms),
        missing=sum(arm.missing for arm in arms),
        complete=complete,
        stopped=bundle.stopped,
        fail_under=settings.fail_under,
        arms_under=under,
        exit_code=code if complete else ExitCode.INCOMPLETE,
        spend=spend_of(bundle, chosen, retried),
        arms=arms,
    )


def pack_name(manifest: RunManifest) -> str:
    return f"{manifest.pack.name}@{manifest.pack.version}"


class _ArmCounts:
    def __init__(self, arm: Arm, cases: Sequence[PlannedCase]) -> None:
        self.arm = arm
        self.tallies: dict[tuple[str, tuple[str, ...]], Tally] = defaultdict(Tally)
        self.failures: dict[str, dict[str, Failure]] = {"error": {}, "fail": {}}
        self.skipped = Counter[str]()
        self.unfired = Counter[str]()
        unscored = CaseCount(0, 0)
        for case in cases:
            self.tallies[case.group, case.capabilities].cases[case.id] = unscored

    def note_failure(self, case: str, outcome: str, repeat: int, reason: str) -> None:
        kept = self.failures[outcome]
        if case not in kept and len(kept) < FAILURES_KEPT:
            kept[case] = Failure(case, outcome, repeat, reason)
        if case in kept:
            kept[case].trials += 1

    def summary(self, repeats: int, ks: Sequence[int]) -> ArmSummary:
        groups, capabilities = defaultdict(list), defaultdict(list)
        for (group, names), tally in self.tallies.items():
            groups[group].append(tally)
            for name in dict.fromkeys(names):
                capabilities[name].append(tally)
        return ArmSummary(
            **vars(figures_of(list(self.tallies.values()), repeats, ks)),
            name=self.arm.name,
            runner=self.arm.runner,
            model=self.arm.model,
            simulated=self.arm.simulated,
            groups={name: figures_of(each, repeats, ks) for name, each in groups.items()},
            capabilities={
                name: figures_of(each, repeats, ks) for name, each in capabilities.items()
            },
            failures=[each for kept in self.failures.values() for each in kept.values()],
            skipped_scorers=dict(self.skipped),
            unfired_faults=dict(self.unfired),
        )


def _count_trials(bundle: Bundle, counts: dict[str, _ArmCounts]) -> dict[TrialKey, LastAttempt]:
    cases = {case.id: case for case in bundle.manifest.cases}
    columns = f"arm case_id repeat attempt outcome reason unfired_faults seconds {SUMMED}"
    retried = {}
    for row in rows(bundle, "trials", columns):
        name, case_id, repeat, attempt, outcome, reason, unfired, seconds = row[:8]
        arm, case = counts.get(name), cases.get(case_id)
        if not arm or not case:
            continue
        arm.tallies[case.group, case.capabilities].add(case_id, outcome, seconds, row[8:])
        if outcome != "pass":
            arm.note_failure(case_id, outcome, repeat, reason)
        if unfired and outcome != "error":
            arm.unfired.update(unfired)
        if attempt > 1:
            retried[TrialKey(name, case_id, repeat)] = LastAttempt(attempt, add_costs(*row[-2:]))
    return retried
