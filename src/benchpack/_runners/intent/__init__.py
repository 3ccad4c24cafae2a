"""The intent runner. `prompt` and `intents` are pure, so a prompt can be built with no trial."""
