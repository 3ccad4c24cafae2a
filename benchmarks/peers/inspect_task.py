"""The tool-loop workload as an Inspect AI task: inspect eval inspect_task.py -T cases=C."""

from pathlib import Path

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import includes
from inspect_ai.solver import generate, use_tools
from inspect_ai.tool import tool

RESULT = (Path(__file__).parent / "result.txt").read_text()


@tool
def lookup():
    async def execute(query: str) -> str:
        """Look something up.

        Args:
            query: What to look up.
        """
        return (query + RESULT)[:1024]

    return execute


@task
def loop(cases: int = 1) -> Task:
    samples = [
        Sample(id=i + 1, input=f"Case {i}: what is the answer?", target="42") for i in range(cases)
    ]
    return Task(dataset=samples, solver=[use_tools(lookup()), generate()], scorer=includes())
