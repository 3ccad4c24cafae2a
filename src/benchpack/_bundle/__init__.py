"""Reading and writing a run's folder."""

from benchpack._bundle.bundle import (
    Bundle,
    Reference,
    bundles_in,
    open_bundle,
    planned_trials,
    readable_result,
    select_arms,
)
from benchpack._bundle.layout import TABLES, TableName, TrialKey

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
