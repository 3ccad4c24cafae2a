"""What every kind of registry can do: a folder, a git repository or a web server."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchpack._base import limits
from benchpack._base.errors import BenchError, bad_input
from benchpack._base.files import cache_dir
from benchpack._base.progress import log
from benchpack._registry.index import Index, Release
from benchpack._registry.pack_files import Files, parse_listing
from benchpack._spec.registry import INDEX_FILE

RESTORE = "A published version never changes. Restore it, and publish changes as a new version."
# Lets a registry survive a checkout that converts line endings.
GIT_ATTRIBUTES = b"taskpacks/** -text\n"
_QUIET_SECONDS = 5
_PATIENCE_SECONDS = 600


class Unreachable(BenchError):
    """The registry is not there now; what the cache holds of it may serve."""


@dataclass(frozen=True)
class Upload:
    release: Release
    folder: Path
    files: Files


# Changes the index and says whether it did. It may be called again with a newer index.
Edit = Callable[[Index], bool]


class Source(ABC):
    label: str  # its address, fit to be shown and stored

    @abstractmethod
    def read_index(self) -> bytes: ...

    @abstractmethod
    def read(self, path: str) -> bytes | None:
        """A small file, or None if the registry lacks it."""

    @abstractmethod
    def fetch(self, release: Release, files: Files, target: Path) -> None:
        """Put the release's files in `target`. The caller checks them."""

    @abstractmethod
    def update(self, edit: Edit, summary: str, upload: Upload | None = None) -> bool:
        """Make the edit and add the upload, both or neither. False if the edit changed nothing."""

    def check_writable(self) -> None:  # noqa: B027
        """Refuse early, before any work is spent on what is to be written."""

    def check_in_place(self, release: Release, files: Files) -> None:  # noqa: B027
        """Check the registry's own copy, where that takes no download."""

    def check_small(self, path: str, size: int) -> None:
        if size > limits.REGISTRY_INDEX_BYTES:
            cause = f"is larger than the limit of {limits.REGISTRY_INDEX_BYTES // limits.MB} MB"
            raise bad_input(self.place(path), cause, "Check that this is a registry.")

    @property
    def cache_folder(self) -> Path:
        key = hashlib.sha256(self.label.encode(errors="replace")).hexdigest()[:24]
        return cache_dir() / "registries" / key

    def place(self, path: str) -> str:
        return f"{self.label}/{path}"

    def parse_index(self, content: bytes) -> Index:
        return Index(content, self.place(INDEX_FILE))

    def files_of(self, release: Release) -> Files:
        listing = self.read(release.listing)
        if listing is None:
            raise bad_input(self.place(release.listing), "is missing", RESTORE)
        return parse_listing(listing, release.entry.digest, self.place(release.listing))


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """One writer at a time. The system frees the lock of a process that dies."""
    from filelock import FileLock, Timeout

    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path)
    try:
        try:
            lock.acquire(_QUIET_SECONDS)
        except Timeout:
            log.info(f"Waiting for another bench process, which holds {path}")
            lock.acquire(_PATIENCE_SECONDS)
    except Timeout:
        raise bad_input(path, "is held by another process", "Try again when it ends.") from None
    try:
        yield
    finally:
        lock.release()
