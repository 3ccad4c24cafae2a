"""What a run prints at its end, and `bench summary`."""

import shlex
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Annotated

from typer import Option

from benchpack._analysis.wording import (
    SIMULATED_CAVEAT,
    amount,
    arm_label,
    how_to_see_why,
    pack_label,
    passes,
    percent,
    percent_range,
)
from benchpack._base.errors import ExitCode
from benchpack._base.text import count, dollars, one_line
from benchpack._cli import options as shared
from benchpack._cli import output

if TYPE_CHECKING:
    from benchpack._analysis.aggregate import Figures
    from benchpack._analysis.summary import ArmSummary, Summary
    from benchpack._bundle import Bundle

_FAILURES_SHOWN = 5  # for each arm


def conclude(bundle: "Bundle", as_json: bool) -> int:
    from benchpack._analysis.summary import summarize

    result = summarize(bundle)
    _show(result, as_json, _show_briefly)
    return result.exit_code


def summary(
    bundle: shared.BundleReference,
    k: Annotated[
        list[int] | None, Option("--k", metavar="N", help="The k of pass@k and pass^k. Repeatable.")
    ] = None,
    as_json: shared.AsJson = False,
) -> int:
    """Show a bundle's figures for each arm, group and capability."""
    from benchpack._analysis.summary import summarize

    result = summarize(bundle, k=k)
    _show(result, as_json, _show_fully)
    return ExitCode.DONE if result.complete else ExitCode.INCOMPLETE


def _show(result: "Summary", as_json: bool, show_arm: Callable[["ArmSummary", str], None]) -> None:
    if as_json:
        output.emit_json(result)
    else:
        for line in _heading(result):
            output.say(line)
        for arm in result.arms:
            output.say()
            show_arm(arm, arm_label(arm.name, arm.simulated, bool(result.replay_of)))
        output.say()
        for line in (*_spend(result), *_ending(result)):
            output.say(line)
    if result.stopped:
        output.remark(f"Stopped: {result.stopped}")


def _heading(result: "Summary") -> Iterator[str]:
    size = count(result.arms[0].cases, "case")
    size += f" × {result.repeats:,} repeats" if result.repeats > 1 else ""
    yield f"{pack_label(result.pack, result.variant, result.synthetic)}: {size}"
    if any(arm.simulated for arm in result.arms):
        yield SIMULATED_CAVEAT
    if result.replay_of:
        yield f"A replay of {result.replay_of}: replies and costs are those of that run."
    if result.rescored_from:
        yield f"Rescored from {result.rescored_from}: the agent's calls were paid for by that run."


def _show_briefly(arm: "ArmSummary", label: str, shown: int | None = _FAILURES_SHOWN) -> None:
    output.say(f"{label}: passed {passes(arm)} (95% interval {percent_range(arm.interval)})")
    parts = [f"score {amount(arm.score, 2)}"]
    parts += ["no model cost" if arm.simulated else f"cost {dollars(arm.cost_usd)}"]
    parts += [f"judge's cost {dollars(arm.judge_cost_usd)}"] if arm.judge_cost_usd != 0 else []
    parts += [count(arm.violations, "violation")] if arm.violations else []
    parts += [count(len(arm.unstable_cases), "unstable case")] if arm.unstable_cases else []
    output.say("  " + ", ".join(parts))
    errors = [each for each in arm.failures if each.outcome == "error"]
    failures = [*errors[:shown], *arm.failures[len(errors) :][:shown]]
    for each in failures:
        times = f" ({each.trials:,} times)" if each.trials > 1 else ""
        output.say(f"  {each.outcome:5} {each.case_id}{times}: {one_line(each.reason, 240)}")
    if more := arm.failed + arm.errors - sum(each.trials for each in failures):
        output.say(f"  and {count(more, 'more trial')} that did not pass")
    for what, found in (("skipped", arm.skipped_scorers), ("never fired", arm.unfired_faults)):
        names = [f"{name} ({count(trials, 'trial')})" for name, trials in found.items()]
        if names:
            noun = "scorers" if what == "skipped" else "faults that"
            output.say(f"  {noun} {what}: {one_line(', '.join(names), 400)}")


def _show_fully(arm: "ArmSummary", label: str) -> None:
    _show_briefly(arm, label, None)
    parts: dict[str, Figures] = {"all cases": arm}
    parts |= {f"group {name}": each for name, each in arm.groups.items() if len(arm.groups) > 1}
    parts |= {f"capability {name}": each for name, each in arm.capabilities.items()}
    for columns in (_quality, _effort):
        cells = {name: columns(figures) for name, figures in parts.items()}
        output.say()
        output.table(["", *cells["all cases"]], [[name, *c.values()] for name, c in cells.items()])
    for each in arm.pass_k:
        if each.undefined:
            output.say(f"pass@{each.k} is undefined: it {each.undefined}.")
    if arm.unstable_cases:
        output.say(f"Unstable: {one_line(', '.join(arm.unstable_cases), 1000)}")


def _quality(figures: "Figures") -> dict[str, str]:
    cells = {
        "passed": passes(figures),
        "95% interval": percent_range(figures.interval),
        "delivered": percent(figures.delivery_rate),
        "score": amount(figures.score, 2),
    }
    for each in figures.pass_k:
        for sign, share in (("@", each.pass_at_k), ("^", each.pass_hat_k))[: each.k]:
            cells[f"pass{sign}{each.k}"] = "undefined" if share is None else percent(share)
    return cells | {
        "violations": amount(figures.violations),
        "unstable": amount(len(figures.unstable_cases)),
    }


def _effort(figures: "Figures") -> dict[str, str]:
    return {
        "steps": amount(figures.steps, 1),
        "tokens in": amount(figures.input_tokens),
        "cached": "-" if figures.input_tokens == 0 else percent(figures.cache_hit_rate),
        "tokens out": amount(figures.output_tokens),
        "median s": amount(figures.median_seconds, 2),
        "95th s": amount(figures.p95_seconds, 2),
        "cost/trial": dollars(figures.cost_per_trial),
        "cost/pass": dollars(figures.cost_per_pass) if figures.passed else "-",
    }


def _spend(result: "Summary") -> Iterator[str]:
    def described(calls: int, tokens: int | None, cost: float | None) -> str:
        price = "cost unknown" if cost is None else dollars(cost)
        size = "tokens unknown" if tokens is None else count(tokens, "token")
        return f"{price}, {count(calls, 'model call')}, {size}"

    spend = result.spend
    if spend.calls or spend.reused_calls or spend.retries:
        line = f"Spent: {described(spend.calls, spend.tokens, spend.cost_usd)}"
        if spend.reused_calls:
            line += f"; {count(spend.reused_calls, 'call')} reused at no cost"
        if spend.retries:
            line += f"; {spend.retries:,} {'retry' if spend.retries == 1 else 'retries'}"
        yield line
    if spend.wasted_calls:
        wasted = described(spend.wasted_calls, spend.wasted_tokens, spend.wasted_cost_usd)
        yield f"Of that, wasted on attempts that were done again: {wasted}"


def _ending(result: "Summary") -> Iterator[str]:
    path = shlex.quote(str(result.bundle))
    if result.arms_under:
        yield f"Below --fail-under {result.fail_under:g}: {', '.join(result.arms_under)}"
    yield f"Bundle: {result.bundle}"
    if not result.complete:
        lacking = f"{result.errors + result.missing:,} of {count(result.planned, 'trial')}"
        yield f"Partial: no verdict for {lacking}. To finish: bench resume {path}"
    elif arm := next((arm for arm in result.arms if arm.failures), None):
        first = arm.failures[0]
        yield how_to_see_why(result.bundle, arm.name, first.case_id, first.repeat)
