"""One start of the agent's program, under the keeper."""

import asyncio
import signal
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from benchpack._base import limits
from benchpack._base.secrets import redact
from benchpack._base.text import printable

_KEEPER = str(Path(__file__).with_name("keeper.py"))
_STDERR_CHARS, _REASON_CHARS = 8000, 350
_CHUNK_BYTES = 65_536
_TIDY_SECONDS = 0.9


class ProgramFailed(Exception):
    """The agent's own crash."""

    def __init__(self, cause: str, stderr: str = "") -> None:
        last_words = " ".join(stderr.split())[-_REASON_CHARS:]
        super().__init__(cause + (f"; its stderr ends: {last_words}" if stderr else ""))
        self.stderr = stderr


async def run_program(
    command: Sequence[str], stdin: str, env: Mapping[str, str], cwd: Path, scratch: Path
) -> str:
    """Its stdout. When this returns, raises or is cancelled, its processes are gone."""
    input_file = scratch / "stdin"
    input_file.write_bytes(stdin.encode())
    pipe = asyncio.subprocess.PIPE
    start = asyncio.create_subprocess_exec(
        *(sys.executable, "-I", "-S", _KEEPER, str(scratch), str(input_file), *command),
        stdin=pipe,
        stdout=pipe,
        stderr=pipe,
        env=env,
        cwd=cwd,
        start_new_session=True,  # Ctrl-C is for bench, and the keeper must outlive a kill of it
    )
    starting = asyncio.ensure_future(start)
    try:
        keeper = await asyncio.shield(starting)
    except asyncio.CancelledError:
        # Left to itself, asyncio would kill the keeper, which may have started the program.
        if lifeline := (await starting).stdin:
            lifeline.close()
        raise
    assert keeper.stdin and keeper.stdout and keeper.stderr
    stderr = asyncio.create_task(_tail(keeper.stderr))
    try:
        answer = bytearray()
        while chunk := await keeper.stdout.read(_CHUNK_BYTES):
            answer += chunk
            if len(answer) > limits.PROGRAM_OUTPUT_BYTES:
                raise ProgramFailed(
                    f"it wrote more than {limits.PROGRAM_OUTPUT_BYTES:,} bytes to stdout"
                )
        tail, status = await stderr, await keeper.wait()
    finally:
        keeper.stdin.close()
        with suppress(TimeoutError):
            async with asyncio.timeout(_TIDY_SECONDS):
                await _tail(keeper.stdout)
                await keeper.wait()
        stderr.cancel()
    if status:
        raise ProgramFailed(_ending(status), tail)
    return answer.decode("utf-8-sig", errors="replace").strip()


async def _tail(stream: asyncio.StreamReader) -> str:
    kept = b""
    while chunk := await stream.read(_CHUNK_BYTES):
        kept = (kept + chunk)[-_CHUNK_BYTES:]
    # Redacted before it is cut, or half of a key would stay.
    return printable(redact(kept.decode(errors="replace")).strip()[-_STDERR_CHARS:])


def _ending(status: int) -> str:
    with suppress(ValueError):
        return f"it was ended by {signal.Signals(-status if status < 0 else status - 128).name}"
    return f"it exited with status {status}"
