"""Prices agent work under context policies, offline: it adds up plans and calls no model."""
