"""Plans a run, plays its trials and scores them."""
