"""The formats as pydantic models, their loaders, and the protocols between layers."""
