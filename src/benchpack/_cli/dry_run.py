"""bench run --dry-run."""

from benchpack._base.errors import ExitCode
from benchpack._base.text import count
from benchpack._cli import output
from benchpack._engine.options import RunOptions
from benchpack._engine.planning import plan_run


def show_plan(pack: str, options: RunOptions, as_json: bool) -> int:
    plan = plan_run(pack, options)
    arms = [player.arm.name for player in plan.players]
    trials = len(arms) * len(plan.cases) * plan.settings.repeats
    if as_json:
        output.emit_json({"arms": arms, "cases": len(plan.cases), "trials": trials})
    else:
        output.say(f"Would run {count(trials, 'trial')}: {', '.join(arms)}")
    return ExitCode.DONE
