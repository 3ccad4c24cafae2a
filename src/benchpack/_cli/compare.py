"""bench compare."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from benchpack._analysis.wording import (
    arm_label,
    how_to_see_why,
    pack_label,
    passed_of,
    passes,
    percent_range,
)
from benchpack._base.text import count, dollars, one_line
from benchpack._cli import options as shared
from benchpack._cli import output

if TYPE_CHECKING:
    from benchpack._analysis.comparison import Change, Comparison, Side

_CHANGES_SHOWN = 20


def compare(
    base: Annotated[str, Argument(metavar="BASE", help='A bundle, "latest" or BUNDLE:ARM.')],
    new: Annotated[str, Argument(metavar="NEW", help="Likewise.")],
    max_drop: Annotated[
        str | None,
        Option(metavar="RATE", help="Exit 1 if the pass rate falls by more, as in 0.05 or 5%."),
    ] = None,
    max_cost_increase: Annotated[
        str | None,
        Option(metavar="SHARE", help="Exit 1 if a trial's cost rises by more, as in 0.2 or 20%."),
    ] = None,
    protect: Annotated[
        list[str] | None,
        Option(
            metavar="GROUP|CASE",
            help="Exit 1 if any of these cases regresses. Repeatable.  [default: permission]",
        ),
    ] = None,
    unchanged_only: Annotated[
        bool, Option("--unchanged-only", help="If the tests differ, compare the unchanged cases.")
    ] = False,
    as_json: shared.AsJson = False,
) -> int:
    """Say whether NEW is better or worse than BASE, case by case."""
    from benchpack._analysis.comparison import compare

    result = compare(
        base,
        new,
        max_drop=shared.share("--max-drop", max_drop),
        max_cost_increase=shared.share("--max-cost-increase", max_cost_increase),
        protect=protect,
        unchanged_only=unchanged_only,
    )
    if as_json:
        output.emit_json(result)
    else:
        _show(result)
    return result.exit_code


def _show(result: "Comparison") -> None:
    new = result.new
    output.say(f"{result.verdict.capitalize()}. {result.explanation}")
    output.say()
    output.say(f"{pack_label(new.pack, new.variant, new.synthetic)}: {count(result.cases, 'case')}")
    header = ["", "bundle", "arm", "passed", "95% interval", "score", "violations", "cost/trial"]
    output.table(header, [["base", *_cells(result.base)], ["new", *_cells(new)]])
    for difference in result.differences:
        output.say(f"Note: {difference}")
    if result.left_out:
        names = one_line(", ".join(result.left_out), 300)
        output.say(f"Note: {count(len(result.left_out), 'case')} left out: {names}")
    for note in result.notes:
        output.say(f"Note: {note}")
    _show_changes("Regressed", "now", result.regressed, result)
    _show_changes("Improved", "was", result.improved, result)
    ending = [f"Gate failed: {gate}" for gate in result.failed_gates]
    ending += [f"Partial: {result.open_question}"] if result.open_question else []
    for first in result.regressed[:1]:
        ending.append(how_to_see_why(new.bundle, new.arm, first.case_id, first.repeat))
    if ending:
        output.say("\n".join(["", *ending]))


def _cells(side: "Side") -> list[object]:
    return [
        side.bundle,
        arm_label(side.arm, side.simulated, bool(side.replay_of)),
        passes(side),
        percent_range(side.interval),
        f"{side.score:.2f}",
        side.violations,
        dollars(side.cost_per_trial),
    ]


def _show_changes(title: str, when: str, changes: list["Change"], result: "Comparison") -> None:
    if changes:
        output.say(f"\n{title}: {count(len(changes), 'case')}")
    for each in changes[:_CHANGES_SHOWN]:
        before = passed_of(each.base_passed, result.base.repeats)
        after = passed_of(each.new_passed, result.new.repeats)
        group = each.group + ", protected" * each.protected
        output.say(f"  {each.case_id} ({group}): passed {before}, now {after}")
        output.say(f"    {when}: {one_line(each.evidence, 500)}")
        for violation in each.new_violations:
            if violation not in each.evidence:
                output.say(f"    new violation: {violation}")
    if len(changes) > _CHANGES_SHOWN:
        output.say(f"  and {len(changes) - _CHANGES_SHOWN:,} more, which --json lists")
