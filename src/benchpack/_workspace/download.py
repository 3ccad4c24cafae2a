"""Fetching one remote file, hashed as it arrives."""

import asyncio
import hashlib
from pathlib import Path

from benchpack._base import http, limits
from benchpack._base.progress import Progress, log
from benchpack._workspace.cache import Hashes

_PAUSES = (0.2, 1.0)  # before the second and the third try
_SILENT_SECONDS = 60


class DownloadError(Exception):
    pass


async def download(url: str, sha256: str, label: str, progress: Progress, draft: Path) -> Hashes:
    for pause in (*_PAUSES, None):
        try:
            async with http.get(url, silent_seconds=_SILENT_SECONDS, netrc=True) as body:
                found = await _save(body, f"Downloading {label}", progress, draft)
            break
        except http.HttpError as error:
            if pause is None or not error.transient:
                raise DownloadError(str(error)) from None
            log.info("Downloading %s failed (%s). Trying again.", label, error)
            await asyncio.sleep(pause)
    if found != sha256:
        raise DownloadError(f"what came has SHA-256 {found}, but the pack expects {sha256}")
    return Hashes(sha256, sha256)


async def _save(body: http.Body, label: str, progress: Progress, draft: Path) -> str:
    digest = hashlib.sha256()
    done, total = 0, body.size
    progress(label, done, total)
    with draft.open("wb") as file:
        async for chunk in body.chunks:
            done += len(chunk)
            if max(done, total or 0) > limits.DOWNLOAD_BYTES:
                size = f"{limits.DOWNLOAD_BYTES // limits.MB:,} MB"
                raise DownloadError(f"it is larger than the limit of {size}")
            digest.update(chunk)
            file.write(chunk)
            progress(label, done, total)
    if total is None:
        progress(label, done, done)
    return digest.hexdigest()
