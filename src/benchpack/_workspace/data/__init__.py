"""A pack's data, brought into a verified cache: copied, downloaded or generated."""

from benchpack._workspace.data.staged import StagedData
from benchpack._workspace.data.staging import stage

__all__ = ["StagedData", "stage"]
