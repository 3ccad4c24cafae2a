"""Which registry is meant: --registry, then BENCH_REGISTRY, then the configuration."""

import os
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

from benchpack._base.errors import bad_input
from benchpack._base.files import config_dir, shipped_root
from benchpack._registry.folder import FolderSource
from benchpack._registry.source import Source
from benchpack._spec.base import Strict, Text
from benchpack._spec.document import read_document
from benchpack._spec.registry import INDEX_FILE

_GIT_URL = re.compile(
    r"(git\+(https?|ssh|file)|git|ssh)://.+"
    r"|\w[\w.-]*@\w[\w.-]*:.+"
    r"|https?://.+\.git/?"
    r"|https://([^/]*@)?(github\.com|gitlab\.com|codeberg\.org|bitbucket\.org)/[^/]+/[^/]+/?"
)


class Configuration(Strict):
    registry: Text | None = None


def default_address() -> str | None:
    if address := os.environ.get("BENCH_REGISTRY", "").strip():
        return address
    file = config_dir() / "config.yaml"
    if not file.is_file():
        return None
    document = read_document(file)
    configured = None if document.data is None else document.parse(Configuration).registry
    if configured is None or "://" in configured or _GIT_URL.fullmatch(configured):
        return configured
    return str(file.parent / Path(configured).expanduser())


def built_in() -> FolderSource:
    return FolderSource(shipped_root())


def named_source(registry: str | None) -> Source | None:
    address = registry or default_address()
    return _open(str(address)) if address else None


def writable_source(registry: str | None) -> Source:
    source = named_source(registry)
    if source is None:
        fix = (
            "Say where with --registry FOLDER or --registry GIT_URL, or set BENCH_REGISTRY.\n"
            "A folder that does not exist yet is created."
        )
        raise bad_input("", "no registry is named, and the built-in one is read-only", fix)
    source.check_writable()
    return source


def _open(address: str) -> Source:
    if _GIT_URL.fullmatch(address):
        return _git(address.removeprefix("git+"))
    if re.match(r"(?i)https?://", address):
        from benchpack._registry.web import WebSource

        return WebSource(address, default_address())
    if address.startswith("file://"):
        folder = Path(unquote(urlsplit(address).path))
        if (folder / ".git").exists() or folder.suffix == ".git":
            return _git(address)
    elif "://" in address:
        fix = "A registry is a folder, a git URL or an HTTP(S) address."
        raise bad_input("--registry", f'cannot read "{address.partition("://")[0]}://"', fix)
    else:
        folder = Path(address).expanduser()
    if (folder / "HEAD").is_file() and (folder / "objects").is_dir():
        return _git(folder.resolve().as_uri())
    return FolderSource(folder.parent if folder.name == INDEX_FILE else folder)


def _git(url: str) -> Source:
    from benchpack._registry.git import GitSource

    return GitSource(url)
