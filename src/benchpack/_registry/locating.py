"""From what a user calls a pack to a folder whose files are known."""

import os
from dataclasses import dataclass
from pathlib import Path

from benchpack._base.errors import Problem
from benchpack._base.progress import log
from benchpack._registry.catalog import NotFound, resolve
from benchpack._registry.index import Release
from benchpack._registry.listing import Files, digest_of, list_files
from benchpack._registry.reference import Reference
from benchpack._spec.pack import PACK_FILE


@dataclass(frozen=True)
class Located:
    folder: Path
    digest: str
    files: Files
    published: bool
    release: Release | None = None
    releases: tuple[Release, ...] = ()  # every version of it there, oldest first
    registry: str | None = None  # where it was found: "built-in", or an address without secrets


def locate(reference: str, registry: str | None = None) -> Located:
    """Find a pack, fetch it if need be, and check it against its digest."""
    if folder := local_folder(reference):
        files = list_files(folder)
        return Located(folder, digest_of(files), files, published=False)
    catalog, release = resolve(Reference.parse(str(reference)), registry)
    folder, files = catalog.obtain(release)
    if release.entry.yanked:
        reason = release.entry.yank_reason
        log.warning(f"{release} is yanked" + (f": {reason}" if reason else ""))
    releases = tuple(catalog.index.releases(release.name))
    return Located(folder, release.entry.digest, files, True, release, releases, catalog.label)


def local_folder(reference: str) -> Path | None:
    """The pack's folder, or None if the reference is to be looked up in a registry."""
    text = str(reference)
    path = Path(os.path.expanduser(text))  # noqa: PTH111 (Path's raises for an unknown user)
    # These two answer False for a name too long for the disk, where Path's methods raise.
    is_file, is_dir = os.path.isfile, os.path.isdir
    if path.name == PACK_FILE and is_file(path):
        return path.parent.resolve()
    if text and is_file(path / PACK_FILE):
        return path.resolve()
    is_path = text.startswith((".", "~")) or "/" in text or os.sep in text
    if is_path or text.endswith((".yaml", ".yml")):
        if is_dir(path):
            alike = sorted(each.name for each in path.glob("[Pp][Aa][Cc][Kk].[Yy]*"))
            cause = f"has no {PACK_FILE}" + (f", so rename its {alike[0]}" if alike else "")
        else:
            cause = f"is not a pack's folder or {PACK_FILE}" if is_file(path) else "no such folder"
        fix = f"A pack is a folder with a {PACK_FILE}. Make one with: bench new NAME"
        raise NotFound(Problem(text, cause, fix))
    return None
