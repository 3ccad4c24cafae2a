"""A pack's data, brought into a verified cache: copied, downloaded or generated."""

from benchpack._inputs.staged import StagedData
from benchpack._inputs.staging import stage

__all__ = ["StagedData", "stage"]
