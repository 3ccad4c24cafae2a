"""Starts a program for each trial: the task on stdin, the answer on stdout."""

import asyncio
import os
import re
import shlex
import shutil
import sys
import tempfile
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar

from pydantic import BeforeValidator, Field

from benchpack._base.errors import BenchError, bad_input
from benchpack._base.plugins import require_extra
from benchpack._gateway import Brief, Gateway
from benchpack._runners.base import Runner
from benchpack._runners.command.program import ProgramFailed, run_program
from benchpack._spec.base import Text, Texts

if TYPE_CHECKING:
    from benchpack._runners.command.endpoints import Endpoints

_SECRET = re.compile(r"(KEY|(^|_)TOKEN|SECRET|PASSWORD|CREDENTIALS?)$|API_?KEY|BEARER", re.I)
_SCRIPT = re.compile(r"[\w./-]+\.(py|[cm]?js|ts|sh|rb|jar)")


def _words(command: Any) -> Any:
    return shlex.split(command) if isinstance(command, str) else command


class Command(Runner):
    """Any program, with the tools over MCP and a metering model endpoint. It is not sandboxed."""

    needs_model: ClassVar[bool] = False
    resumable: ClassVar[bool] = False

    command: Annotated[
        tuple[str, ...], BeforeValidator(_words, json_schema_input_type=str | list[str | float])
    ] = Field(min_length=1, description="No shell reads it. {{python}} is bench's own Python.")
    cwd: Text | None = Field(None, description="Where it runs; by default, a scratch folder.")
    env: dict[str, str] = Field({}, description="More variables. The bundle stores them.")
    pass_env: Texts = Field((), description="Secret variables that it may see all the same.")

    def prepare(self) -> None:
        if os.name != "posix":
            raise self._refusal("kind: command needs Linux or macOS", "Run it under WSL.")
        require_extra("mcp", "mcp", needed_by=f'the runner "{self.name}"')
        if self.cwd and not (self.folder / self.cwd).is_dir():
            raise self._refusal(f'cwd: no folder "{self.cwd}" in {self.folder}', "Check the path.")
        texts = [*self._command, *self.env, *self.env.values()]
        if any("\0" in text for text in texts) or any("=" in name for name in self.env):
            raise self._refusal('holds a NUL, or a variable with "=" in its name', "Remove it.")
        import_module("benchpack._runners.command.endpoints")

    @cached_property
    def _command(self) -> list[str]:
        program, *arguments = (word.replace("{{python}}", sys.executable) for word in self.command)
        path = self.env.get("PATH")
        found = (None if "/" in program else shutil.which(program, path=path)) or self._file(
            program
        )
        if not found:
            fix = f"Name a program on the PATH, or a file from {self.folder}."
            raise self._refusal(f'command: no program "{program}"', fix)
        if not os.access(found, os.X_OK) or Path(found).is_dir():
            fix = "Put its interpreter first, or make it executable: chmod +x"
            raise self._refusal(f"command: {found} is not executable", fix)
        first = arguments[0] if arguments else ""
        if _SCRIPT.fullmatch(first) and not self._file(first):
            raise self._refusal(f'command: no file "{first}" in {self.folder}', "Check the path.")
        return [str(Path(found).absolute()), *(self._file(word) or word for word in arguments)]

    def _file(self, word: str) -> str | None:
        """A bare word that happens to name a folder, such as a subcommand, is no path."""
        start = [self.folder / self.cwd] if self.cwd else []
        for folder in (*start, self.folder, Path.cwd()):
            path = folder / word
            # These two, unlike Path's, take a word that is too long for a file's name.
            if os.path.isfile(path) or ("/" in word and os.path.isdir(path)):  # noqa: PTH112, PTH113
                return str(path)
        return None

    def _refusal(self, cause: str, fix: str) -> BenchError:
        return bad_input(f"runner {self.name}", cause, fix)

    async def run(self, brief: Brief, gateway: Gateway) -> str:
        from benchpack._runners.command.endpoints import Endpoints

        scratch = Path(tempfile.mkdtemp(prefix="bench-agent-"))
        try:
            async with Endpoints(gateway, self.window) as endpoints:
                turns = asyncio.create_task(self._converse(brief, gateway, endpoints, scratch))
                stop = asyncio.create_task(endpoints.stopped.wait())
                try:
                    await asyncio.wait([turns, stop], return_when=asyncio.FIRST_COMPLETED)
                finally:
                    turns.cancel()
                    stop.cancel()
                    await asyncio.gather(turns, stop, return_exceptions=True)
                if gateway.stopped:
                    raise gateway.stopped
                return turns.result()
        except ProgramFailed as failure:
            if failure.stderr:
                gateway.note("stderr", failure.stderr)
            raise gateway.stop("agent_crash", f"the program failed: {failure}") from None
        except OSError as error:
            raise gateway.stop("harness_error", f"the program was not started: {error}") from None
        finally:
            shutil.rmtree(scratch, ignore_errors=True)

    async def _converse(
        self, brief: Brief, gateway: Gateway, endpoints: "Endpoints", scratch: Path
    ) -> str:
        """Exiting ends the turn. If the user replies, the program starts again."""
        own = scratch / "work"
        own.mkdir()
        cwd = self.folder / self.cwd if self.cwd else own
        env = self._environment(brief, gateway, endpoints) | {"BENCH_SCRATCH": str(own)}
        conversation = brief.task
        while True:
            said = await run_program(self._command, conversation, env, cwd, scratch)
            await endpoints.calls.settle()
            if (reply := await gateway.end_turn(said)) is None:
                return said
            conversation += f"\n\nAssistant: {said}\n\nUser: {reply}"
            env["BENCH_REPLY"] = reply.replace("\0", "")

    def _environment(
        self, brief: Brief, gateway: Gateway, endpoints: "Endpoints"
    ) -> dict[str, str]:
        env = {
            name: value
            for name, value in os.environ.items()
            if name in self.pass_env or not _SECRET.search(name)
        } | self.env
        for name in ("NO_PROXY", "no_proxy"):
            direct = env.get(name) or env.get(name.swapcase())
            env[name] = f"{direct},127.0.0.1" if direct else "127.0.0.1"
        return env | {
            "BENCH_MCP_URL": f"{endpoints.address}/mcp/{endpoints.token}",
            "BENCH_SYSTEM": brief.system.replace("\0", ""),
            "BENCH_MODEL": gateway.model or "",
            "BENCH_REPLY": "",
            "OPENAI_BASE_URL": f"{endpoints.address}/v1",
            "OPENAI_API_BASE": f"{endpoints.address}/v1",
            "OPENAI_API_KEY": endpoints.token,
        }
