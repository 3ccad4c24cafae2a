"""Model clients and prices."""
