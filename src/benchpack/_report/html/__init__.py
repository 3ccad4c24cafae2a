"""The report as one page. Python writes the figures; scripts add the grid and the trial viewer."""
