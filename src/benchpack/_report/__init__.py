"""Bundles as an HTML page, Markdown, JUnit XML, CSV or ATIF."""
