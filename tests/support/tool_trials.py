"""Fixtures that start trials on a real workspace, with no engine around it."""

import asyncio

import pytest

from benchpack._tools import TOOLS, DeclaredTool, Workspace
from benchpack._workspace.resources import RunResources
from benchpack._workspace.sql import SqlPool

ORDERS = "order_id,status,total\n1,paid,10.5\n2,shipped,20\n"
STATE = "CREATE TABLE orders AS FROM 'data/orders.csv'"


class Trial:
    """A workspace, and a short way to call tools on it."""

    def __init__(self, resources, pool, state, wait):
        self.workspace = Workspace(resources, pool, state)
        self.wait = wait

    def output(self, tool, /, **args):
        entry = {"use": tool} if isinstance(tool, str) else dict(tool)
        if "use" in entry:
            built = TOOLS.find(entry.pop("use")).model_validate(entry)
        else:
            built = DeclaredTool.model_validate({"name": "own", "description": "Ours.", **entry})
        return self.wait(built.call(args, self.workspace))

    def __call__(self, tool, /, **args):
        return self.output(tool, **args).text


@pytest.fixture(scope="session")
def engine():
    with asyncio.Runner() as runner:
        pool = SqlPool(max_workers=1)
        yield pool, runner.run
        runner.run(pool.close())


@pytest.fixture
def make_resources(tmp_path):
    def make(contents):
        files = {path: tmp_path / f"cached-{number}" for number, path in enumerate(contents)}
        for path, content in contents.items():
            files[path].write_bytes(content.encode() if isinstance(content, str) else content)
        return RunResources(files, tmp_path)

    return make


@pytest.fixture
def start(engine, make_resources):
    """Start a trial on `RunResources`, or on a mapping of paths to their contents."""
    pool, wait = engine
    trials = []

    def start(resources, state=None):
        resources = resources if isinstance(resources, RunResources) else make_resources(resources)
        trials.append(Trial(resources, pool, state, wait))
        return trials[-1]

    yield start
    for trial in trials:
        wait(trial.workspace.close())


@pytest.fixture
def trial(start):
    return start({"data/orders.csv": ORDERS, "data/policies/returns.md": "30 days.\n"}, STATE)
