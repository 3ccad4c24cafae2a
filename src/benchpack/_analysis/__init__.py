"""Turns bundles into summaries and decisions."""
