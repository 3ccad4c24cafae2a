kind: python
description: A tool loop of your own, on the gateway.
target: agent.py:agent
