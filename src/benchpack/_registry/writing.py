"""The two changes that a registry knows: a new version, and a yank."""

from dataclasses import replace

from benchpack._base.errors import Problem, Refused, bad_input
from benchpack._base.progress import log
from benchpack._registry.address import writable_source
from benchpack._registry.catalog import Catalog
from benchpack._registry.index import Index, Reference, Release, version_order
from benchpack._registry.locating import not_found
from benchpack._registry.pack_files import changes
from benchpack._registry.source import Source, Upload

_SHOWN_CHANGES = 20


def add_release(source: Source, upload: Upload) -> bool:
    """False if the registry has this very content already."""
    new = upload.release

    def edit(index: Index) -> bool:
        old = index.find(new.name, new.version)
        if old is None:
            index.put(new)
        elif old.entry.digest != new.entry.digest:
            raise _version_taken(source, index, old, upload)
        else:
            source.check_in_place(old, source.files_of(old))
            if old.entry.yanked:
                log.warning(f"{old} stays yanked. To bring it back: bench yank {old} --undo")
        return old is None

    return source.update(edit, f"Publish {new}", upload)


def _version_taken(source: Source, index: Index, old: Release, upload: Upload) -> Refused:
    changed = changes(source.files_of(old), upload.files)
    lines = [f"{kind}: {path}" for kind, paths in changed.items() for path in paths]
    if len(lines) > _SHOWN_CHANGES:
        lines[_SHOWN_CHANGES:] = [f"and {len(lines) - _SHOWN_CHANGES:,} more"]
    used = [version_order(each.version)[0] for each in index.releases(old.name)]
    major, minor, _ = version_order(old.version)[0]
    patch = max(numbers[2] for numbers in used if numbers[:2] == [major, minor]) + 1
    lines += [
        f'A published version never changes. Set "version: {major}.{minor}.{patch}" in pack.yaml,',
        f"or {used[-1][0] + 1}.0.0 if old and new scores must not be compared: `bench diff` tells.",
    ]
    return Refused(Problem(str(old), "is already published with other content", "\n".join(lines)))


def set_yanked(
    reference: str, registry: str | None, *, yanked: bool, reason: str | None = None
) -> tuple[Release, bool]:
    """The release as it now stands, and whether that is a change."""
    wanted = Reference.parse(reference)
    if not wanted.is_version:
        fix = f"Write {wanted.name}@1.2.0. To see its versions: bench show {wanted.name}"
        raise bad_input(reference, "a yank needs one exact version", fix)
    source = writable_source(registry)
    source.read_index()  # a yank must not create a registry
    results = []

    def edit(index: Index) -> bool:
        old = index.find(wanted.name, wanted.wanted)
        if old is None:
            raise not_found(wanted, [Catalog(source, index)])
        kept = (reason or old.entry.yank_reason) if yanked else None
        entry = old.entry.model_copy(update={"yanked": yanked, "yank_reason": kept})
        results.append(replace(old, entry=entry))
        index.put(results[-1])
        return (old.entry.yanked, old.entry.yank_reason) != (yanked, kept)

    changed = source.update(edit, f"{'Yank' if yanked else 'Un-yank'} {wanted}")
    return results[-1], changed
