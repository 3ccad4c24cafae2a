"""Scorers, which read the stored trial only."""
