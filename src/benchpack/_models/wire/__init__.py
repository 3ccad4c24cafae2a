"""One codec for each model API: its JSON to our messages, and back."""
