"""The registries in use, opened for reading: the named one, then the built-in one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchpack._base.errors import BenchError, Problem, did_you_mean
from benchpack._base.files import write_atomic
from benchpack._base.progress import log
from benchpack._registry import cache
from benchpack._registry.address import built_in, named_source
from benchpack._registry.index import Index, Release
from benchpack._registry.listing import Files
from benchpack._registry.reference import Reference
from benchpack._registry.source import Source, Unreachable
from benchpack._spec.registry import INDEX_FILE


class NotFound(BenchError):
    """The reference names no pack, as opposed to a pack with something wrong in it."""


class OnlyYanked(NotFound):
    def __init__(self, reference: Reference, best: Release) -> None:
        fix = f"An exact reference still runs: {best}"
        super().__init__(Problem(str(reference), "every version that fits is yanked", fix))
        self.best = best


@dataclass(frozen=True)
class Catalog:
    source: Source
    index: Index
    is_built_in: bool = False
    offline: Unreachable | None = None  # why the index is the one last seen
    last_seen: bytes | None = None  # the index before this one, if it differs

    @property
    def label(self) -> str:
        return "built-in" if self.is_built_in else self.source.label

    def select(self, reference: Reference) -> Release | None:
        yanked, uncached = None, None
        for each in reference.matching(self.index.releases(reference.name)):
            if each.entry.yanked and not reference.is_exact:
                yanked = yanked or each
            elif self.offline and not cache.pack_folder(each).is_dir():
                uncached = uncached or each
            else:
                return each
        if yanked and not uncached:
            raise OnlyYanked(reference, yanked)
        return uncached

    def obtain(self, release: Release) -> tuple[Path, Files]:
        """A folder with exactly the release's files."""
        if self.is_built_in:
            return built_in().path(release.folder), self._published_files(release)
        folder = cache.pack_folder(release)
        if self.offline:
            if not folder.is_dir():
                missing = Problem(str(release), "is not in the cache", "Pull it when online.")
                raise Unreachable(*self.offline.problems, missing)
            return folder, cache.cached_files(release)
        self._warn_if_replaced(release)
        files = self._published_files(release)
        if folder.is_dir():
            try:
                return folder, cache.cached_files(release)
            except BenchError as error:
                log.warning(f"{error.problems[0].cause} in the cached {release}; fetching it again")
        cache.store(self.source, release, files)
        return folder, files

    def _published_files(self, release: Release) -> Files:
        files = self.source.files_of(release)
        self.source.check_in_place(release, files)
        return files

    def _warn_if_replaced(self, release: Release) -> None:
        if self.last_seen is None:
            return
        try:
            before = self.source.parse_index(self.last_seen).find(release.name, release.version)
        except BenchError:
            return
        if before and before.entry.digest != release.entry.digest:
            log.warning(
                f"{self.label} has replaced the content of {release}, which was "
                f"{before.entry.digest}. Earlier results are not from the same pack."
            )


def catalogs(registry: str | None) -> Iterator[Catalog]:
    shipped, source = built_in(), named_source(registry)
    if source and source.label != shipped.label:
        try:
            yield _open(source)
        except Unreachable as error:
            if registry:
                raise
            log.warning(f"{_reason(error)}; only the built-in registry is searched")
    yield Catalog(shipped, shipped.parse_index(shipped.read_index()), is_built_in=True)


def _open(source: Source) -> Catalog:
    kept = cache.registry_cache(source) / INDEX_FILE
    last_seen = kept.read_bytes() if kept.is_file() else None
    try:
        content = source.read_index()
    except Unreachable as error:
        if last_seen is None:
            raise
        log.warning(f"{_reason(error)}; using what the cache holds of it")
        return Catalog(source, source.parse_index(last_seen), offline=error)
    index = source.parse_index(content)
    if content == last_seen:
        return Catalog(source, index)
    write_atomic(kept, content)
    return Catalog(source, index, last_seen=last_seen)


def _reason(error: Unreachable) -> str:
    return f"{error.problems[0].place}: {error.problems[0].cause}"


def resolve(reference: Reference, registry: str | None) -> tuple[Catalog, Release]:
    searched = []
    for catalog in catalogs(registry):
        if release := catalog.select(reference):
            return catalog, release
        searched.append(catalog)
    raise not_found(reference, searched)


def not_found(reference: Reference, searched: Sequence[Catalog]) -> NotFound:
    versions = [
        each.version + " (yanked)" * each.entry.yanked
        for catalog in searched
        for each in reversed(catalog.index.releases(reference.name))
    ]
    if versions:
        fix = f"Its versions: {', '.join(versions[:30])}{', ...' * (len(versions) > 30)}."
        return NotFound(Problem(str(reference), f"no version of {reference.name} fits", fix))
    names = dict.fromkeys(name for catalog in searched for name in catalog.index.names())
    where = " or ".join("the built-in registry" if c.is_built_in else c.label for c in searched)
    fix = did_you_mean(reference.name, names, "Packs") + "\nName another with --registry WHERE."
    return NotFound(Problem(str(reference), f"no such pack in {where}", fix))
