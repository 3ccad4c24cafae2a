"""Names that Windows or macOS would refuse, or take for the same file."""

import re
import subprocess
import unicodedata
from collections import Counter
from pathlib import Path, PurePosixPath

import pytest

from benchpack._base.files import reserved_on_windows
from support.command import ROOT, bench, say, write_pack


def illegal(paths):
    entries = {each for path in map(PurePosixPath, paths) for each in (path, *path.parents[:-1])}
    folded = {each: unicodedata.normalize("NFC", str(each)).casefold() for each in entries}
    uses = Counter(folded.values())
    return sorted(
        str(each)
        for each in entries
        if re.search(r'[<>:"\\|?*\x00-\x1f]|[. ]$', each.name)
        or reserved_on_windows(each.name)
        or uses[folded[each]] > 1
        or len(str(each)) > 180  # leaves 80 of Windows' 260 characters for the folder above
    )


def test_illegal_names_are_noticed():
    assert illegal(["a:b", "nul.txt", "dot./x", "A/x", "a/y"]) == [
        "A",
        "a",
        "a:b",
        "dot.",
        "nul.txt",
    ]


def test_the_repository():
    if not (ROOT / ".git").exists():
        pytest.skip("not a git checkout")
    listed = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, encoding="utf-8")
    assert illegal(listed.split("\0")[:-1]) == []


def test_a_bundle_of_awkwardly_named_cases_and_arms():
    ids = ["CON", "a:b?", "dot.", "a/b", "é", "x" * 200]
    case = {"task": "Greet.", "must_include": ["hello"], "solution": [say("hello")]}
    pack = write_pack(cases=[{"id": name, **case} for name in ids])
    Path("arm.yaml").write_text('{kind: simulated, name: "aux|v2"}')
    bench("run", pack, "--runner", "arm.yaml")
    paths = [path.as_posix() for path in Path("runs").rglob("*")]
    assert sum(path.endswith("result.json") for path in paths) == len(ids)
    assert illegal(paths) == []
