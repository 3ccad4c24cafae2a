import asyncio
import sys
from contextlib import asynccontextmanager
from dataclasses import dataclass

import pytest

from benchpack import ToolInfo, ToolOutput
from benchpack._tools import open_toolset
from benchpack._tools.files import ReadFile
from benchpack._tools.toolset import ServedTool

COUNTER = "import sys\nfor n, line in enumerate(sys.stdin, 1): print(line.strip(), n, flush=True)"
started = []


@dataclass(frozen=True)
class CountingServer:
    """A process that numbers the calls it gets."""

    program: str

    @asynccontextmanager
    async def open(self, workspace):
        pipes = {"stdin": asyncio.subprocess.PIPE, "stdout": asyncio.subprocess.PIPE}
        process = await asyncio.create_subprocess_exec(self.program, "-c", COUNTER, **pipes)
        started.append(process)

        async def call(name, args):
            process.stdin.write(f"{name}\n".encode())
            return ToolOutput((await process.stdout.readline()).decode().strip())

        try:
            yield call
        finally:
            process.stdin.close()
            await process.wait()


class Counted(ServedTool):
    program: str = sys.executable

    def info(self):
        return ToolInfo("counted", "Counts.", {})

    def server(self):
        return CountingServer(self.program)


@pytest.fixture(autouse=True)
def _none_started():
    started.clear()


def test_tools_share_a_server_that_is_new_in_each_trial(trial):
    tools = {"a": Counted(), "b": Counted(), "read_file": ReadFile()}

    async def play():
        async with open_toolset(tools, trial.workspace) as toolset:
            args = {"path": "data/policies/returns.md"}
            return [(await toolset.call(name, args)).text for name in tools]

    for _ in range(2):
        assert trial.wait(play()) == ["a 1", "b 2", "30 days.\n"]
    assert [process.returncode for process in started] == [0, 0]


def test_a_cancelled_trial_closes_its_server(trial):
    async def play():
        async with asyncio.timeout(None) as limit, open_toolset({"a": Counted()}, trial.workspace):
            limit.reschedule(0)
            await asyncio.Event().wait()

    with pytest.raises(TimeoutError):
        trial.wait(play())
    assert [process.returncode for process in started] == [0]


def test_a_server_that_cannot_start_closes_those_before_it(trial):
    async def play():
        tools = {"a": Counted(), "b": Counted(program="./absent")}
        async with open_toolset(tools, trial.workspace):
            pass

    with pytest.raises(FileNotFoundError):
        trial.wait(play())
    assert [process.returncode for process in started] == [0]
