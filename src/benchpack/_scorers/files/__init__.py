"""Scorers of the files that an agent wrote."""
