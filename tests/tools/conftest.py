from support.tool_trials import engine, make_resources, start, trial  # noqa: F401
