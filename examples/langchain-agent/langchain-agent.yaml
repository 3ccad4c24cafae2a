kind: python
description: A LangChain graph of your own.
target: agent.py:build
