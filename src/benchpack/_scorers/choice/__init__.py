"""The `choice` scorer: which of the options an answer picks."""
