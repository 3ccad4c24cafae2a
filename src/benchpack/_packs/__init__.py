"""Loads a pack: its files, with every tool, scorer and reference resolved."""
