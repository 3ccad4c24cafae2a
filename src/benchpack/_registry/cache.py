"""Checked copies of published packs, by digest, and each registry's index as last seen."""

import hashlib
import shutil
from pathlib import Path

from benchpack._base.errors import BenchError
from benchpack._base.files import cache_dir, write_atomic
from benchpack._registry.index import Release
from benchpack._registry.listing import (
    Files,
    check_files,
    list_files,
    parse_listing,
    render_listing,
)
from benchpack._registry.locks import locked
from benchpack._registry.source import RESTORE, Source


def registry_cache(source: Source) -> Path:
    return (
        cache_dir()
        / "registries"
        / hashlib.sha256(source.label.encode(errors="replace")).hexdigest()[:24]
    )


def pack_folder(release: Release) -> Path:
    return cache_dir() / "packs" / release.entry.digest.removeprefix("sha256:")


def cached_files(release: Release) -> Files:
    """The files of the cached copy, which must be whole."""
    folder = pack_folder(release)
    listing = folder.with_suffix(".sha256")
    content = listing.read_bytes() if listing.is_file() else b""
    files = parse_listing(content, release.entry.digest, str(listing))
    check_files(files, list_files(folder), folder, f"Fetch it again with: bench pull {release}")
    return files


def store(source: Source, release: Release, files: Files) -> None:
    folder = pack_folder(release)
    with locked(folder.with_suffix(".lock")):
        try:
            cached_files(release)  # another process may have been quicker
        except (BenchError, FileNotFoundError):
            _fetch(source, release, files, folder)


def _fetch(source: Source, release: Release, files: Files, folder: Path) -> None:
    draft = folder.with_suffix(".draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    try:
        source.fetch(release, files, draft)
        check_files(files, list_files(draft), source.place(release.folder), RESTORE)
        write_atomic(folder.with_suffix(".sha256"), render_listing(files))
        shutil.rmtree(folder, ignore_errors=True)
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
