"""Files that are on this machine already: the pack's own, and those under --data-dir."""

import asyncio
import hashlib
import unicodedata
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from benchpack._base.errors import bad_input
from benchpack._base.limits import MB
from benchpack._spec.pack import DataItem
from benchpack._workspace.data.cache import Made


def own_files(item: DataItem, pack_files: Mapping[str, str]) -> dict[str, str]:
    """The pack's files at or under the item's path, with their hashes."""
    path = unicodedata.normalize("NFC", item.path)
    if path in pack_files:
        found = {path: pack_files[path]}
    else:
        found = {name: sha for name, sha in pack_files.items() if name.startswith(path + "/")}
    if not found:
        fix = "Put the file in the pack's folder, or give the item a url or sql."
        raise bad_input(item.path, "the pack has no such file or folder", fix)
    if item.sha256 and found != {path: item.sha256}:
        fix = "Remove sha256: the pack's digest covers its own files."
        raise bad_input(item.path, "does not have the sha256 that the pack states", fix)
    return found


def on_disk(folder: Path, path: str) -> Path:
    """A pack lists its paths in NFC, and the disk may hold them decomposed."""
    decomposed = folder / unicodedata.normalize("NFD", path)
    return decomposed if not (folder / path).exists() and decomposed.exists() else folder / path


def download_name(item: DataItem) -> str:
    """What a browser would call the item's file."""
    name = PurePosixPath(unquote(urlsplit(item.url or "").path).replace("\\", "/")).name
    return name if name.strip(".") and "\0" not in name else PurePosixPath(item.path).name


def offered_copies(item: DataItem, data_dir: Path | None) -> list[Path]:
    """The files under --data-dir that are named like the item or its download."""
    if data_dir is None:
        return []
    names = dict.fromkeys([item.path, download_name(item), PurePosixPath(item.path).name])
    return [data_dir / name for name in names if (data_dir / name).is_file()]


async def copy_checked(sources: list[Path], sha256: str, fix: str, draft: Path) -> Made:
    """Copy the first of `sources` that has this hash. The bytes hashed are the bytes kept."""
    found = []
    for source in sources:
        found.append(await asyncio.to_thread(_copy, source, draft))
        if found[-1] == sha256:
            return Made(sha256, sha256)
    raise bad_input(sources[0], f"has SHA-256 {found[0]}, but the pack expects {sha256}", fix)


def _copy(source: Path, target: Path) -> str:
    digest = hashlib.sha256()
    try:
        reader = source.open("rb")
    except OSError as error:
        cause = f"cannot be read: {error.strerror}"
        raise bad_input(source, cause, "Make it a readable file.") from None
    with reader, target.open("wb") as writer:
        while chunk := reader.read(MB):
            digest.update(chunk)
            writer.write(chunk)
    return digest.hexdigest()
