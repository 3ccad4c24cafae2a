"""What travels between a run and its workers."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from benchpack._base.errors import Problem
from benchpack._base.files import stays_inside, write_atomic
from benchpack._bundle.layout import RESULT
from benchpack._spec.events import StopReason

Folder = dict[str, bytes]  # a trial's files, by relative path


@dataclass(frozen=True)
class Kit:
    """All that a worker needs for a run. Files are named by hash, and sent only if lacking."""

    session: str
    version: str
    manifest: str  # JSON
    expected: str  # JSON
    inputs: dict[str, str]  # the path that the agent sees: its hash


@dataclass(frozen=True)
class Played:
    folder: Folder
    halted: tuple[StopReason, Problem] | None


@dataclass(frozen=True)
class NeedsKit:
    worker: str


@dataclass(frozen=True)
class Lost:
    """Dask ran the task again because its worker died. Nothing was spent this time."""


def pack_folder(folder: Path) -> Folder:
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def unpack_folder(files: Folder, folder: Path) -> None:
    """result.json comes last, since it commits the trial."""
    for earlier in ("files", "state"):
        shutil.rmtree(folder / earlier, ignore_errors=True)
    for name in sorted(filter(stays_inside, files), key=lambda name: name == RESULT):
        write_atomic(folder / name, files[name])
