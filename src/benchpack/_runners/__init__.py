"""The agents: each drives one trial through the gateway."""

from benchpack._runners.base import RUNNERS, Runner, load_runner, runner_from, shipped_presets

__all__ = ["RUNNERS", "Runner", "load_runner", "runner_from", "shipped_presets"]
