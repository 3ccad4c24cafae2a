"""Reading and writing a run's folder."""

from benchpack._bundle.bundle import (
    Bundle,
    bundles_in,
    open_bundle,
    planned_trials,
    readable_result,
)
from benchpack._bundle.layout import TABLES, TableName, TrialKey
from benchpack._bundle.references import Reference, select_arms

__all__ = [
    "TABLES",
    "Bundle",
    "Reference",
    "TableName",
    "TrialKey",
    "bundles_in",
    "open_bundle",
    "planned_trials",
    "readable_result",
    "select_arms",
]
