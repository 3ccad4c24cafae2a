"""bench run --dry-run."""

import textwrap

from benchpack._base.errors import ExitCode
from benchpack._base.text import count, dollars
from benchpack._cli import output
from benchpack._engine.options import RunOptions
from benchpack._engine.plan import plan_run
from benchpack._models.prices import PRICE_FORM
from benchpack._simulator.least_cost import least_cost


def show_plan(pack: str, options: RunOptions, as_json: bool) -> int:
    plan = plan_run(pack, options)
    arms = [player.arm.name for player in plan.players]
    trials = len(arms) * len(plan.cases) * plan.settings.repeats
    least = least_cost(plan)
    if as_json:
        output.emit_json(
            {"arms": arms, "cases": len(plan.cases), "trials": trials, "estimate": least}
        )
        return ExitCode.DONE
    sizes = count(len(arms), "arm"), count(len(plan.cases), "case")
    repeats = count(plan.settings.repeats, "repeat")
    output.say(f"Would run {count(trials, 'trial')}: {', '.join(sizes)}, {repeats}.\n")
    output.table(
        ["arm", "requests", "prompt tokens", "output tokens", "least cost"],
        [
            [
                each.arm,
                *(f"{n:,}" for n in (each.requests, each.prompt_tokens, each.output_tokens)),
                dollars(each.cost_usd),
            ]
            for each in least.arms
        ],
    )
    if least.cost_usd is None:
        output.say(f"\nThe cost is unknown. Give a model's price with --price {PRICE_FORM}.")
    else:
        output.say(f"\nEstimated cost: at least {dollars(least.cost_usd)}.")
    for note in least.assumptions:
        output.say(textwrap.fill(note, 100))
    return ExitCode.DONE
