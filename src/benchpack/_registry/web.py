"""A registry on a static web server, for reading."""

import base64
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from pathlib import Path
from threading import Lock
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote, unquote, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from benchpack._base import limits
from benchpack._base.errors import BenchError, Problem, bad_input
from benchpack._base.progress import log
from benchpack._base.secrets import without_credentials
from benchpack._base.text import one_line
from benchpack._base.version import __version__
from benchpack._registry.index import Release
from benchpack._registry.listing import Files, check_size
from benchpack._registry.source import Edit, Source, Unreachable, Upload
from benchpack._spec.registry import INDEX_FILE

TOKEN_VARIABLE = "BENCH_REGISTRY_TOKEN"
_SILENT_SECONDS = 15
_PARALLEL_FILES = 4


class _Missing(Exception):
    pass


def _origin(url: str) -> tuple[str, str | None, int | None]:
    parts = urlsplit(url)
    return parts.scheme, parts.hostname, parts.port or {"http": 80, "https": 443}.get(parts.scheme)


class _Redirects(HTTPRedirectHandler):
    """Credentials follow a redirect only to the same scheme, host and port."""

    def redirect_request(self, req: Request, *details: Any) -> Request | None:
        new = super().redirect_request(req, *details)
        if new is None or new.type not in ("http", "https"):
            return None
        if _origin(new.full_url) != _origin(req.full_url):
            new.remove_header("Authorization")
        return new


class WebSource(Source):
    def __init__(self, url: str, default: str | None) -> None:
        self.label = without_credentials(url).removesuffix(INDEX_FILE).rstrip("/")
        self._opener = build_opener(_Redirects)
        self._headers = {"User-Agent": f"benchpack/{__version__}", "Cache-Control": "no-cache"}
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
        if token and default and urlsplit(default).scheme in ("http", "https"):  # noqa: SIM102
            if _origin(default) != _origin(url):
                self._token_fix = (
                    f"{TOKEN_VARIABLE} was not sent, as it belongs to the configured registry.\n"
                    "To use it here, set BENCH_REGISTRY to this address."
                )
                return None
        return f"Bearer {token}" if token else None

    def _chunks(self, path: str) -> Iterator[bytes]:
        request = Request(self.place(quote(path)), headers=self._headers)
        try:
            with self._opener.open(request, timeout=_SILENT_SECONDS) as response:
                while chunk := response.read(limits.MB):
                    yield chunk
                if response.length:
                    raise ConnectionError("the connection broke off")
        # Nothing that the server wrote is shown, as it could echo the token.
        except HTTPError as error:
            error.close()
            if error.code in (404, 410):
                raise _Missing from None
            if error.code in (401, 403):
                cause = f"access is denied (HTTP {error.code})"
                raise bad_input(self.label, cause, self._token_fix) from None
            raise self._unreachable(f"HTTP {error.code}") from None
        except OSError as error:
            broken = isinstance(error, HTTPException)
            reason = "no valid answer" if broken else str(getattr(error, "reason", error))
            raise self._unreachable(one_line(reason)) from None
        except (HTTPException, ValueError):
            raise self._unreachable("no valid answer") from None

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
        try:
            for chunk in self._chunks(path):
                content += chunk
                self.check_small(path, len(content))
        except _Missing:
            return None
        return bytes(content)

    def fetch(self, release: Release, files: Files, target: Path) -> None:
        size, counting = 0, Lock()

        def save(path: str) -> None:
            nonlocal size
            (target / path).parent.mkdir(parents=True, exist_ok=True)
            try:
                with (target / path).open("wb") as file:
                    for chunk in self._chunks(f"{release.folder}/{path}"):
                        with counting:
                            size += len(chunk)
                        check_size(size, release)
                        file.write(chunk)
            except _Missing:
                (target / path).unlink()

        with ThreadPoolExecutor(_PARALLEL_FILES) as pool:
            list(pool.map(save, files))

    def check_writable(self) -> None:
        raise self._read_only()

    def update(self, edit: Edit, summary: str, upload: Upload | None = None) -> bool:
        raise self._read_only()

    def _read_only(self) -> BenchError:
        fix = 'Name the folder that the server shows, or a git URL such as "git+https://...".'
        return bad_input(self.label, "an HTTP(S) registry is read-only", fix)
