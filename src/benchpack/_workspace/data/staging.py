"""From a pack's data items to files in the cache."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path, PurePosixPath

from benchpack._base.errors import BenchError, bad_input
from benchpack._base.progress import Progress
from benchpack._base.text import count
from benchpack._spec.pack import DataItem
from benchpack._workspace.data import copies
from benchpack._workspace.data.cache import Entry, Slot, key_of
from benchpack._workspace.data.download import DownloadError, download
from benchpack._workspace.data.generate import generate
from benchpack._workspace.data.staged import StagedData
from benchpack._workspace.sql import SqlPool


async def stage(
    folder: Path,
    items: Sequence[DataItem],
    pack_files: Mapping[str, str],
    pool: SqlPool,
    *,
    state: str | None,
    data_dir: Path | None,
    progress: Progress,
) -> StagedData:
    """Bring each item into the cache. `pack_files` are the paths and hashes of the pack."""
    if data_dir and not data_dir.is_dir():
        fix = "Give --data-dir the folder that holds the downloaded files."
        raise bad_input(data_dir, "is not a folder", fix)
    _refuse_clashes(items, pack_files)
    remote = await _remote_entries([item for item in items if item.url], data_dir, progress)
    entries: dict[str, Entry] = {}
    for item in items:
        if item.url:
            entries[item.path] = remote[item.path]
        elif item.sql:
            entries[item.path] = await _generated(item, entries, pool, progress)
        else:
            for path, sha256 in copies.own_files(item, pack_files).items():
                entries[path] = await _own(folder, path, sha256)
    return StagedData(_files(entries), _hashes(entries), state, pool)


def _files(entries: Mapping[str, Entry]) -> dict[str, Path]:
    return {path: entry.file for path, entry in entries.items()}


def _hashes(entries: Mapping[str, Entry]) -> dict[str, str]:
    return {path: entry.identity for path, entry in entries.items()}


def _refuse_clashes(items: Sequence[DataItem], pack_files: Mapping[str, str]) -> None:
    """Own items may overlap, since they agree on every file."""
    paths = [item.path for item in items if item.url or item.sql]
    own = (item for item in items if not item.url and not item.sql)
    paths += dict.fromkeys(path for item in own for path in copies.own_files(item, pack_files))
    taken = {str(parent) for path in paths for parent in PurePosixPath(path).parents}
    for path in paths:
        if path in taken:
            raise bad_input(path, "two data items claim this path", "Give one of them another.")
        taken.add(path)


async def _own(folder: Path, path: str, sha256: str) -> Entry:
    slot = Slot("data", sha256, path)
    fix = "It changed after the pack was read. Run the command again."
    return slot.stamped() or await slot.fill(
        partial(copies.copy_checked, [copies.on_disk(folder, path)], sha256, fix)
    )


async def _generated(
    item: DataItem, earlier: Mapping[str, Entry], pool: SqlPool, progress: Progress
) -> Entry:
    assert item.sql
    key = key_of(item.sql, PurePosixPath(item.path).suffix, _hashes(earlier))
    slot = Slot("generated", key, item.path)
    if entry := slot.stamped():
        return entry
    progress(f"Generating {item.path}", 0, 1)
    entry = await slot.fill(partial(generate, item.path, item.sql, _files(earlier), pool))
    progress(f"Generating {item.path}", 1, 1)
    return entry


async def _remote_entries(
    items: list[DataItem], data_dir: Path | None, progress: Progress
) -> dict[str, Entry]:
    """Local copies come first, so that a failed download can list just what is still missing."""
    entries = {}
    missing = []
    for item in items:
        assert item.sha256
        if entry := _slot(item).stamped():
            entries[item.path] = entry
        elif offered := copies.offered_copies(item, data_dir):
            fix = f"Download it again from {item.url}"
            make = partial(copies.copy_checked, offered, item.sha256, fix)
            entries[item.path] = await _slot(item).fill(make)
        else:
            missing.append(item)
    for index, item in enumerate(missing):
        assert item.url and item.sha256
        try:
            fetch = partial(download, item.url, item.sha256, item.path, progress)
            entries[item.path] = await _slot(item).fill(fetch)
        except DownloadError as error:
            raise _fetch_by_hand(missing[index:], data_dir, error) from None
    return entries


def _slot(item: DataItem) -> Slot:
    return Slot("data", str(item.sha256), item.path)


def _fetch_by_hand(items: list[DataItem], data_dir: Path | None, cause: Exception) -> BenchError:
    where = f"{data_dir} (your --data-dir)" if data_dir else "a folder, and pass --data-dir FOLDER"
    lines = [f"Fetch {count(len(items), 'file')} into {where}:"]
    lines += [f"  {copies.download_name(item)} from {item.url}" for item in items]
    return bad_input(items[0].path, f"cannot be downloaded: {cause}", "\n".join(lines))
