"""Calling models: clients, retries, the budget and prices."""
