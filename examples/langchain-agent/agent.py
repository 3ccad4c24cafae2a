"""An agent as a factory: it gets the trial's chat model and tools, and returns a graph."""

from langchain.agents import create_agent


def build(model, tools, system):
    return create_agent(model, tools, system_prompt=system)
