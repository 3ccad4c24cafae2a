"""For maintainers: bring the checkout's registry.json and .sha256 files in line with taskpacks/.

Run `python -m benchpack._registry.shipped [NAME ...]` after changing a pack that no release
has shipped yet.
"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from benchpack._base import limits
from benchpack._base.errors import BenchError, bad_input, did_you_mean
from benchpack._base.files import shipped_root, write_atomic
from benchpack._base.text import read_text
from benchpack._registry.folder import FolderSource
from benchpack._registry.index import Index, Release
from benchpack._registry.listing import digest_of, list_files, render_listing
from benchpack._spec.document import parse_json, read_document
from benchpack._spec.pack import PACK_FILE
from benchpack._spec.registry import RegistryEntry


def refresh(root: Path, names: Sequence[str] = ()) -> list[Release]:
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
                    releases.append(_describe(folder, before.get(folder.name)))
                    index.put(releases[-1])
        return True

    source.update(edit, "Refresh the shipped packs")
    return releases


def _describe(folder: Path, before: RegistryEntry | None) -> Release:
    pack = read_document(folder / PACK_FILE).data
    name, version = folder.parent.name, folder.name
    if not isinstance(pack, dict) or (pack.get("name"), pack.get("version")) != (name, version):
        raise bad_input(folder / PACK_FILE, f"is not {name}@{version}", "Rename it or its folder.")
    files = list_files(folder)
    write_atomic(folder.with_name(f"{version}.sha256"), render_listing(files))
    cases = _cases(folder, pack.get("cases"))
    entry = RegistryEntry(
        digest=digest_of(files),
        description=pack.get("description", ""),
        yanked=bool(before and before.yanked),
        yank_reason=before.yank_reason if before else None,
        unproven=any(case.get("solution") is None for case in cases),
        waivers={str(case["id"]): case["waive"] for case in cases if case.get("waive")},
    )
    return Release(name, version, entry)


def _cases(folder: Path, cases: object) -> list[dict]:  # type: ignore[type-arg]
    if isinstance(cases, str) and cases.endswith(".jsonl"):
        lines = read_text(folder / cases, limits.TABLE_BYTES).split("\n")
        cases = [parse_json(line, cases) for line in lines if line.strip()]
    elif isinstance(cases, str) and not cases.endswith(".csv"):
        cases = read_document(folder / cases).data
    return cases if isinstance(cases, list) else []


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchpack._registry.shipped", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="only these packs")
    try:
        for release in refresh(shipped_root(), parser.parse_args().names):
            print(release, release.entry.digest)
    except BenchError as error:
        print(error, file=sys.stderr)
        return error.exit_code
    return 0


if __name__ == "__main__":
    sys.exit(main())
