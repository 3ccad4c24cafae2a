"""The changes that a registry knows: a new version, a yank, and a pack's default version."""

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
    default = None

    def edit(index: Index) -> bool:
        nonlocal default
        default = index.defaults.get(new.name)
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

    changed = source.update(edit, f"Publish {new}", upload)
    if changed and default and version_order(new.version) > version_order(default):
        log.info(f"The default stays {new.name}@{default}. To move it: bench default {new}")
    return changed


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
    source = _existing(registry)
    release, default = None, None

    def edit(index: Index) -> bool:
        nonlocal release, default
        old = _published(source, index, wanted)
        kept = (reason or old.entry.yank_reason) if yanked else None
        entry = old.entry.model_copy(update={"yanked": yanked, "yank_reason": kept})
        release, default = replace(old, entry=entry), index.defaults.get(old.name)
        index.put(release)
        return (old.entry.yanked, old.entry.yank_reason) != (yanked, kept)

    changed = source.update(edit, f"{'Yank' if yanked else 'Un-yank'} {wanted}")
    assert release
    if yanked and release.version == default:
        log.warning(
            f"{release} is the default, so the bare name now selects another version, if any "
            f"is left. To choose it: bench default {release.name}@VERSION"
        )
    return release, changed


def set_default(reference: str, registry: str | None, *, unset: bool) -> tuple[Reference, bool]:
    """The new default, or the bare name if `unset`, and whether that is a change."""
    wanted = Reference.parse(reference)
    if unset and not wanted.is_bare:
        raise bad_input(reference, "--unset takes a name alone", f"Write {wanted.name} --unset")
    if not (unset or wanted.is_version):
        fix = f"Write {wanted.name}@1.2.0, or add --unset to let the name select the newest."
        raise bad_input(reference, "a default is one exact version", fix)
    source = _existing(registry)

    def edit(index: Index) -> bool:
        before = index.defaults.pop(wanted.name, None)
        if unset:
            if before is None and not index.releases(wanted.name):
                raise not_found(wanted, [Catalog(source, index)])
            return before is not None
        if _published(source, index, wanted).entry.yanked:
            fix = f"Choose another, or bring it back first: bench yank {wanted} --undo"
            raise bad_input(wanted, "is yanked, so it cannot be the default", fix)
        index.defaults[wanted.name] = wanted.wanted
        return before != wanted.wanted

    summary = f"Unset the default of {wanted}" if unset else f"Make {wanted} the default"
    return wanted, source.update(edit, summary)


def _existing(registry: str | None) -> Source:
    source = writable_source(registry)
    source.read_index()  # only publishing may create a registry
    return source


def _published(source: Source, index: Index, wanted: Reference) -> Release:
    release = index.find(wanted.name, wanted.wanted)
    if release is None:
        raise not_found(wanted, [Catalog(source, index)])
    return release
