"""Running git on a bare repository of benchpack's own."""

import os
import subprocess
import sys
from pathlib import Path
from typing import IO

from benchpack._base.errors import bad_input
from benchpack._base.secrets import without_credentials
from benchpack._base.text import one_line

_SECONDS = 900
# A hook that runs bench sets these for its own repository.
_FOREIGN = {
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_QUARANTINE_PATH",
    "GIT_NAMESPACE",
}
_SETTINGS = (
    "gc.auto=0",
    "maintenance.auto=false",
    "core.fsmonitor=false",
    "http.lowSpeedLimit=1",
    "http.lowSpeedTime=20",
)


class GitError(Exception):
    pass


def git(
    repository: Path, *arguments: str, stdin: bytes = b"", stdout: IO[bytes] | None = None
) -> bytes:
    environment = {name: value for name, value in os.environ.items() if name not in _FOREIGN}
    environment["LC_ALL"] = "C"
    if not sys.stderr.isatty():
        environment.setdefault("GIT_TERMINAL_PROMPT", "0")
    settings = [word for setting in _SETTINGS for word in ("-c", setting)]
    try:
        done = subprocess.run(
            ["git", f"--git-dir={repository}", *settings, *arguments],
            input=stdin,
            stdout=stdout or subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=environment,
            timeout=_SECONDS,
        )
    except FileNotFoundError:
        fix = "Install git, or name a folder or an HTTP(S) address with --registry."
        raise bad_input("", "a git registry needs the git command", fix) from None
    except subprocess.TimeoutExpired:
        raise GitError(f"git did not finish in {_SECONDS} seconds") from None
    if done.returncode:
        lines = without_credentials(done.stderr.decode(errors="replace")).splitlines()
        raise GitError(one_line(" ".join(x for x in lines if not x.startswith("hint:")), 400))
    return done.stdout or b""


def git_text(repository: Path, *arguments: str, stdin: bytes = b"") -> str:
    return git(repository, *arguments, stdin=stdin).decode(errors="replace").strip()
