"""A registry that is a folder."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from benchpack._base import limits
from benchpack._base.errors import BenchError, Problem, bad_input
from benchpack._base.files import copy_files, write_atomic
from benchpack._base.progress import log
from benchpack._base.text import read_bytes
from benchpack._registry.index import EMPTY_INDEX, Release
from benchpack._registry.pack_files import (
    Files,
    check_files,
    list_files,
    pack_paths,
    render_listing,
)
from benchpack._registry.source import (
    GIT_ATTRIBUTES,
    RESTORE,
    Edit,
    Source,
    Unreachable,
    Upload,
    locked,
)
from benchpack._spec.registry import INDEX_FILE

_PACKAGE = Path(__file__).resolve().parent.parent


class FolderSource(Source):
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.label = str(self.root)

    def path(self, relative: str) -> Path:
        """A place in the registry, reached through no link."""
        path = self.root
        for part in relative.split("/"):
            path /= part
            if path.is_symlink():
                raise bad_input(path, "is a link", "A registry holds plain files only.")
        return path

    def read_index(self) -> bytes:
        content = self.read(INDEX_FILE)
        if content is None:
            cause = f"has no {INDEX_FILE}" if self.root.exists() else "no such registry"
            fix = "Check the path. `bench publish FOLDER --registry PATH` creates a registry."
            raise Unreachable(Problem(self.label, cause, fix))
        return content

    def read(self, path: str) -> bytes | None:
        file = self.path(path)
        return read_bytes(file, limits.REGISTRY_INDEX_BYTES) if file.is_file() else None

    def check_in_place(self, release: Release, files: Files) -> None:
        folder = self.path(release.folder)
        check_files(files, list_files(folder) if folder.is_dir() else {}, folder, RESTORE)

    def fetch(self, release: Release, files: Files, target: Path) -> None:
        copy_files(pack_paths(self.path(release.folder)), target)

    def check_writable(self) -> None:
        fix = "Name a folder or a git URL of your own with --registry."
        if self.root.is_relative_to(_PACKAGE):
            raise bad_input(self.label, "is part of the installed benchpack", fix)
        if self.root.exists() and not self.root.is_dir():
            raise bad_input(self.label, "is a file, not a registry's folder", fix)

    def update(self, edit: Edit, summary: str, upload: Upload | None = None) -> bool:
        self.check_writable()
        with locked(self.root / ".registry.lock"):
            if not (self.root / INDEX_FILE).exists():
                if not (self.root / ".gitattributes").exists():
                    write_atomic(self.root / ".gitattributes", GIT_ATTRIBUTES)
                write_atomic(self.root / INDEX_FILE, EMPTY_INDEX)
            index = self.parse_index(self.read_index())
            if not edit(index):
                return False
            if upload:
                self._store(upload)
            # This rename is the commit: readers know of nothing that the index does not list.
            write_atomic(self.root / INDEX_FILE, index.render())
        return True

    def _store(self, upload: Upload) -> None:
        target, draft = self.path(upload.release.folder), self.path(".draft")
        shutil.rmtree(draft, ignore_errors=True)  # left by a publisher that was killed
        if not _holds(target, upload.files):
            copy_files(pack_paths(upload.folder), draft)
            target.parent.mkdir(parents=True, exist_ok=True)
            if target.exists():
                aside = target.with_name(f".{target.name}.{os.urandom(4).hex()}.unlisted")
                target.rename(aside)
                log.warning(f"{target} was not in the index; it is now {aside}")
            draft.rename(target)
        write_atomic(self.path(upload.release.listing), render_listing(upload.files))


def _holds(folder: Path, files: Files) -> bool:
    with suppress(BenchError, OSError):
        return list_files(folder) == files
    return False
