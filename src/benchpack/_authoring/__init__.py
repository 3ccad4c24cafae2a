"""Making packs, proving them sound and publishing them."""
