"""Bundles as an HTML page, Markdown, JUnit XML or CSV."""
