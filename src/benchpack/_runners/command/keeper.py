"""Runs an agent's program, and sees that none of its processes outlives it, or bench.

A script on the standard library alone: keeper.py SCRATCH INPUT PROGRAM [ARGUMENT...]. Its stdin
is a pipe that only bench holds, so it closes when bench ends the trial or dies.
"""

import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

_PR_SET_CHILD_SUBREAPER = 36
_CANNOT_START = 127


def main(scratch: str, input_file: str, *command: str) -> int:
    _adopt_orphans()
    try:
        with Path(input_file).open("rb") as stdin:
            program = subprocess.Popen(command, stdin=stdin, process_group=0)
    except OSError as error:
        print(f"cannot start {command[0]}: {error.strerror}", file=sys.stderr)
        return _CANNOT_START
    dismissed = threading.Event()

    def end_program(*_: object) -> None:
        dismissed.set()
        program.kill()

    def watch_bench() -> None:
        os.read(0, 1)
        end_program()

    signal.signal(signal.SIGTERM, end_program)
    threading.Thread(target=watch_bench, daemon=True).start()
    status = program.wait()
    with suppress(OSError):
        os.killpg(program.pid, signal.SIGKILL)
    _end_orphans()
    if dismissed.is_set():
        shutil.rmtree(scratch, ignore_errors=True)
    return status if status >= 0 else 128 - status


def _adopt_orphans() -> None:
    """On Linux, a process that leaves the program's group then still ends up as our child."""
    if sys.platform == "linux":
        with suppress(ImportError, OSError, AttributeError):
            import ctypes

            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def _end_orphans() -> None:
    with suppress(ChildProcessError):  # no child is left
        while True:
            if os.waitpid(-1, os.WNOHANG)[0]:
                continue
            killed = [child for child in _children() if _kill(child)]
            if not killed:
                return
            for child in killed:
                os.waitpid(child, 0)  # its own children are now ours


def _children() -> list[int]:
    children = []
    for stat in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, IndexError):
            if int((stat / "stat").read_bytes().rpartition(b")")[2].split()[1]) == os.getpid():
                children.append(int(stat.name))
    return children


def _kill(process: int) -> bool:
    try:
        os.kill(process, signal.SIGKILL)
    except OSError:
        return False
    return True


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
