"""Reading and writing a run's folder."""

from benchpack._bundle.bundle import Bundle, bundles_in, open_bundle, planned_trials
from benchpack._bundle.layout import TABLES, TrialKey

__all__ = ["TABLES", "Bundle", "TrialKey", "bundles_in", "open_bundle", "planned_trials"]
