"""Where a trial works: the pack's data, the agent's files, and its own database."""
