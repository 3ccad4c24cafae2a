"""The one door from an agent to its model, its tools and its user."""
