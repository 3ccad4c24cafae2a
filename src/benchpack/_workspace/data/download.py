"""Fetching one remote file, hashed as it arrives."""

import asyncio
import hashlib
from pathlib import Path
from typing import TYPE_CHECKING

from benchpack._base import limits
from benchpack._base.progress import Progress, log
from benchpack._base.text import one_line
from benchpack._base.version import __version__
from benchpack._workspace.data.cache import Made

if TYPE_CHECKING:
    import aiohttp

_PAUSES = (0.2, 1.0)  # before the second and the third try
_CONNECT_SECONDS = 15
_SILENT_SECONDS = 60


class DownloadError(Exception):
    def __init__(self, cause: str, *, passing: bool = False) -> None:
        super().__init__(cause)
        self.passing = passing


async def download(url: str, sha256: str, label: str, progress: Progress, draft: Path) -> Made:
    for pause in (*_PAUSES, None):
        try:
            found = await _fetch(url, f"Downloading {label}", progress, draft)
            break
        except DownloadError as error:
            if pause is None or not error.passing:
                raise
            log.info("Downloading %s failed (%s). Trying again.", label, error)
            await asyncio.sleep(pause)
    if found != sha256:
        raise DownloadError(f"what came has SHA-256 {found}, but the pack expects {sha256}")
    return Made(sha256, sha256)


async def _fetch(url: str, label: str, progress: Progress, draft: Path) -> str:
    import aiohttp

    session = aiohttp.ClientSession(
        trust_env=True,  # HTTP_PROXY, HTTPS_PROXY and NO_PROXY
        auto_decompress=False,  # the hash is of the file as published, which may be a .gz
        headers={"Accept-Encoding": "identity", "User-Agent": f"benchpack/{__version__}"},
        timeout=aiohttp.ClientTimeout(connect=_CONNECT_SECONDS, sock_read=_SILENT_SECONDS),
    )
    try:
        async with session, session.get(url) as response:
            return await _save(response, label, progress, draft)
    except (aiohttp.ClientPayloadError, aiohttp.ServerDisconnectedError):
        raise DownloadError("the connection broke off", passing=True) from None
    except TimeoutError:
        raise DownloadError("the server did not answer in time") from None
    except aiohttp.ClientResponseError as error:  # its text would show a proxy's password
        raise DownloadError(f"HTTP {error.status} {one_line(error.message)}") from None
    except (aiohttp.ClientError, ValueError) as error:
        raise DownloadError(one_line(str(error), 300) or type(error).__name__) from None


async def _save(
    response: "aiohttp.ClientResponse", label: str, progress: Progress, draft: Path
) -> str:
    if response.status != 200:
        passing = response.status == 429 or response.status >= 500
        raise DownloadError(f"HTTP {response.status} {response.reason or ''}", passing=passing)
    digest = hashlib.sha256()
    done, total = 0, response.content_length
    progress(label, done, total)
    with draft.open("wb") as file:
        async for chunk in response.content.iter_chunked(limits.MB):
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
