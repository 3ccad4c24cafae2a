"""A registry on a static web server, for reading."""

import asyncio
import base64
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote, unquote, urlsplit

from benchpack._base import http
from benchpack._base.errors import BenchError, Problem, bad_input
from benchpack._base.progress import log
from benchpack._base.secrets import without_credentials
from benchpack._base.threads import wait_for
from benchpack._registry.index import Release
from benchpack._registry.pack_files import Files, check_size
from benchpack._registry.source import Edit, Source, Unreachable, Upload
from benchpack._spec.registry import INDEX_FILE

TOKEN_VARIABLE = "BENCH_REGISTRY_TOKEN"
_SILENT_SECONDS = 15
_PARALLEL_FILES = 4


def _origin(url: str) -> tuple[str, str | None, int | None]:
    parts = urlsplit(url)
    return parts.scheme, parts.hostname, parts.port or {"http": 80, "https": 443}.get(parts.scheme)


def _is_another_server(address: str, url: str) -> bool:
    return urlsplit(address).scheme in ("http", "https") and _origin(address) != _origin(url)


class WebSource(Source):
    def __init__(self, url: str, default: str | None) -> None:
        self.label = without_credentials(url).removesuffix(INDEX_FILE).rstrip("/")
        self._headers = {"Cache-Control": "no-cache"}
        self._token_fix = f"Set {TOKEN_VARIABLE} to a token that may read this registry."
        try:
            parts = urlsplit(url)
            if not _origin(url)[1] or parts.query or parts.fragment:
                raise ValueError
            authorization = self._authorization(url, default)
        except ValueError:
            fix = f"Write https://HOST/PATH, with no query. A token goes in {TOKEN_VARIABLE}."
            raise bad_input("--registry", "is not the address of a registry", fix) from None
        if authorization:
            self._headers["Authorization"] = authorization
            if parts.scheme == "http" and parts.hostname not in ("localhost", "127.0.0.1", "::1"):
                log.warning(f"credentials go to {self.label} unencrypted; prefer https")

    def _authorization(self, url: str, default: str | None) -> str | None:
        parts = urlsplit(url)
        if parts.username is not None:
            pair = unquote(f"{parts.username}:{parts.password or ''}")
            return "Basic " + base64.b64encode(pair.encode()).decode()
        token = os.environ.get(TOKEN_VARIABLE, "").strip()
        if not (token.isascii() and token.isprintable()):
            raise bad_input(TOKEN_VARIABLE, "holds a character that no token has", "Set it again.")
        if token and default and _is_another_server(default, url):
            self._token_fix = (
                f"{TOKEN_VARIABLE} was not sent, as it belongs to the configured registry.\n"
                "To use it here, set BENCH_REGISTRY to this address."
            )
            return None
        return f"Bearer {token}" if token else None

    async def _get(self, path: str, receive: Callable[[bytes], None]) -> bool:
        """Pass each chunk of a file to `receive`. False if the registry lacks the file."""
        url = self.place(quote(path))
        try:
            async with http.get(url, silent_seconds=_SILENT_SECONDS, headers=self._headers) as body:
                async for chunk in body.chunks:
                    receive(chunk)
        except http.HttpError as error:
            if error.status in (404, 410):
                return False
            if error.status in (401, 403):
                cause = f"access is denied (HTTP {error.status})"
                raise bad_input(self.label, cause, self._token_fix) from None
            raise self._unreachable(str(error)) from None
        return True

    def _unreachable(self, reason: str) -> Unreachable:
        fix = 'Check the address and the network. Write a git URL as "git+https://...".'
        return Unreachable(Problem(self.label, f"cannot be reached: {reason}", fix))

    def read_index(self) -> bytes:
        content = self.read(INDEX_FILE)
        if content is None:
            raise self._unreachable(f"it has no {INDEX_FILE} (HTTP 404)")
        return content

    def read(self, path: str) -> bytes | None:
        content = bytearray()

        def receive(chunk: bytes) -> None:
            content.extend(chunk)
            self.check_small(path, len(content))

        return bytes(content) if wait_for(self._get(path, receive)) else None

    def fetch(self, release: Release, files: Files, target: Path) -> None:
        wait_for(self._fetch(release, files, target))

    async def _fetch(self, release: Release, files: Files, target: Path) -> None:
        remaining, size = iter(files), 0

        def write(file: BinaryIO, chunk: bytes) -> None:
            nonlocal size
            size += len(chunk)
            check_size(size, release)
            file.write(chunk)

        async def work() -> None:
            for path in remaining:
                (target / path).parent.mkdir(parents=True, exist_ok=True)
                with (target / path).open("wb") as file:
                    found = await self._get(f"{release.folder}/{path}", partial(write, file))
                if not found:
                    (target / path).unlink()

        await asyncio.gather(*(work() for _ in range(_PARALLEL_FILES)))

    def check_writable(self) -> None:
        raise self._read_only()

    def update(self, edit: Edit, summary: str, upload: Upload | None = None) -> bool:
        raise self._read_only()

    def _read_only(self) -> BenchError:
        fix = 'Name the folder that the server shows, or a git URL such as "git+https://...".'
        return bad_input(self.label, "an HTTP(S) registry is read-only", fix)
