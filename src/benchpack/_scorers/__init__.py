"""Scorers, which read the stored trial only."""

from benchpack._scorers.base import PackData, PitfallOutput, Scorer, Scoring
from benchpack._scorers.kinds import SCORERS
from benchpack._scorers.presets import build_scorer, preset_files

__all__ = [
    "SCORERS",
    "PackData",
    "PitfallOutput",
    "Scorer",
    "Scoring",
    "build_scorer",
    "preset_files",
]
