"""The agents: each drives one trial through the gateway."""
