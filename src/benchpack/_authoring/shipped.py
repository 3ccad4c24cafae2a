"""For maintainers: bring the checkout's registry.json and .sha256 files in line with taskpacks/.

Run `python -m benchpack._authoring.shipped [NAME ...]` after changing a pack that no release
has shipped yet. Yanks and default versions stay as they are. Mutants are counted for a pack that
is new or changed, and again for one that is named.
"""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from benchpack._authoring.publishing import mutant_count
from benchpack._authoring.validation import validate
from benchpack._base.errors import BenchError, bad_input, did_you_mean
from benchpack._base.files import shipped_root, write_atomic
from benchpack._packs import load
from benchpack._registry.folder import FolderSource
from benchpack._registry.index import Index, Release
from benchpack._registry.pack_files import render_listing
from benchpack._spec.pack import PACK_FILE
from benchpack._spec.registry import INDEX_FILE, RegistryEntry


def refresh(root: Path, names: Sequence[str] = (), count_mutants: bool = False) -> list[Release]:
    source = FolderSource(root)
    folders = sorted(file.parent for file in source.root.glob(f"taskpacks/[!.]*/[!.]*/{PACK_FILE}"))
    present = dict.fromkeys(folder.parent.name for folder in folders)
    releases: list[Release] = []

    def edit(index: Index) -> bool:
        known = dict.fromkeys([*present, *index.names()])
        for name in names or known:
            if name not in known:
                raise bad_input(name, "is not in taskpacks/", did_you_mean(name, known))
            before = {each.version: each.entry for each in index.releases(name)}
            index.remove(name)
            for folder in folders:
                if folder.parent.name == name:
                    release = _describe(folder, before.get(folder.name))
                    if count_mutants and (names or not release.entry.mutants):
                        counted = {"mutants": mutant_count(validate(folder))}
                        release = replace(release, entry=release.entry.model_copy(update=counted))
                    releases.append(release)
                    index.put(releases[-1])
            if (default := index.defaults.get(name)) and not index.find(name, default):
                fix = f'Restore it, or change "default" in {INDEX_FILE}.'
                raise bad_input(f"{name}@{default}", "is the default, but not in taskpacks/", fix)
        return True

    source.update(edit, "Refresh the shipped packs")
    return releases


def _describe(folder: Path, before: RegistryEntry | None) -> Release:
    pack = load(folder)
    name, version = folder.parent.name, folder.name
    if (pack.name, pack.version) != (name, version):
        raise bad_input(folder / PACK_FILE, f"is not {name}@{version}", "Rename it or its folder.")
    write_atomic(folder.with_name(f"{version}.sha256"), render_listing(pack.located.files))
    entry = RegistryEntry(
        digest=pack.digest,
        description=pack.description,
        yanked=bool(before and before.yanked),
        yank_reason=before.yank_reason if before else None,
        unproven=bool(pack.unsolved()),
        waivers=pack.waivers(),
        mutants=before.mutants if before and before.digest == pack.digest else None,
    )
    return Release(name, version, entry)


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchpack._authoring.shipped", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="only these packs")
    try:
        for release in refresh(shipped_root(), parser.parse_args().names, count_mutants=True):
            print(release, release.entry.digest)
    except BenchError as error:
        print(error, file=sys.stderr)
        return error.exit_code
    return 0


if __name__ == "__main__":
    sys.exit(main())
