"""Errors, files and text: what every layer needs and none owns."""
