"""DuckDB in confined worker processes."""
