"""Bringing into the cache all that a pack needs to run offline."""

from pathlib import Path

from benchpack._base.errors import BenchError
from benchpack._base.progress import Progress, log
from benchpack._base.threads import wait_for
from benchpack._packs import Pack, load
from benchpack._workspace.data import stage
from benchpack._workspace.sql import SqlPool


def pull(reference: str, variant: str | None, registry: str | None, progress: Progress) -> Pack:
    pack = load(reference, variant=variant, registry=registry)
    try:
        wait_for(fetch_remote_data(pack, None, progress))
    except BenchError as error:
        log.warning(f"the pack is cached, but not all of its data. {error}")
    return pack


async def fetch_remote_data(pack: Pack, data_dir: Path | None, progress: Progress) -> None:
    """Only downloads: none of the pack's SQL or Python runs."""
    remote, pool = [item for item in pack.data if item.url], SqlPool()
    try:
        await stage(pack.folder, remote, {}, pool, state=None, data_dir=data_dir, progress=progress)
    finally:
        await pool.close()
