"""Scorers that hold what a file says against expected values: json, table and facts."""
