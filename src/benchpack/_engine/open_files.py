"""Seeing to it that the system lets a run hold as many files open as it needs."""

from contextlib import suppress

from benchpack._base.errors import bad_input
from benchpack._engine.planning import RunPlan
from benchpack._engine.providers import judge_address

_SPARE_FILES = 128  # for SQL workers, logs and the libraries
_PROGRAM_FILES = 5  # its pipes, and its connections to our endpoints


def allow_open_files(plan: RunPlan) -> None:
    """Raise the soft limit, or say what to raise."""
    try:
        import resource
    except ImportError:  # Windows
        return
    trials = len(plan.players) * len(plan.cases) * plan.settings.repeats
    concurrency = min(plan.settings.concurrency, trials)
    needed = concurrency * _files_per_trial(plan) + _SPARE_FILES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if hard != resource.RLIM_INFINITY and hard < needed:
        cause = f"{concurrency} trials at once need {needed} open files, and the limit is {hard}"
        raise bad_input("--concurrency", cause, f"Lower it, or raise the limit: ulimit -n {needed}")
    wanted = 8 * needed if hard == resource.RLIM_INFINITY else min(hard, 8 * needed)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _files_per_trial(plan: RunPlan) -> int:
    """A connection stays open at each address that a trial has used."""
    settings = plan.settings
    models = [(player.arm.model, settings.api_base) for player in plan.players]
    models.append((settings.judge_model, judge_address(settings)))
    places = {address or name.partition("/")[0] for name, address in models if name}
    starts_programs = any(player.runner.kind == "command" for player in plan.players)
    return max(1, len(places)) + _PROGRAM_FILES * starts_programs
