"""From bundles to figures and decisions. Import the module you need: start-up time counts."""
