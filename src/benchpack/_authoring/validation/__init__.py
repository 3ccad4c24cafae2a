"""Proves a pack sound by playing it."""

from benchpack._authoring.validation.findings import Finding, Validation
from benchpack._authoring.validation.validating import ValidateOptions, validate, validate_located

__all__ = ["Finding", "ValidateOptions", "Validation", "validate", "validate_located"]
