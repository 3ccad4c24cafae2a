kind: command
description: A program of your own, with its tools over MCP and a metered OpenAI client.
command: ["{{python}}", agent.py]
