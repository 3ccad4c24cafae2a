"""The built-in and declared tools, and the workspace they act on."""
