"""Trials on a Dask cluster, with no disk in common."""
