import hashlib
import os
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from semantic_version import Version

from benchpack._base.errors import BenchError
from benchpack._registry import digest_of, list_files, locate
from benchpack._registry.index import version_order
from benchpack._registry.pack_files import parse_listing, render_listing
from support.registries import sound_pack

ZEROS = "0" * 64


def test_the_digest_is_the_hash_of_the_sorted_list():
    decomposed = unicodedata.normalize("NFD", "é.txt")
    kept = ["a.txt", "a/b.txt", "B.txt", decomposed, "data/runs/x.txt"]
    skipped = [".env", ".git/HEAD", "data/.DS_Store", "x/__pycache__/a.pyc", "runs/1/run.json"]
    folder = sound_pack(files=dict.fromkeys(kept + skipped, "x"))
    located = locate(str(folder / "pack.yaml"))
    order = ["B.txt", "a.txt", "a/b.txt", "data/runs/x.txt", "pack.yaml", "é.txt"]
    assert list(located.files) == order
    assert located.files["a.txt"] == hashlib.sha256(b"x").hexdigest()
    text = "".join(f"{located.files[path]}  {path}\n" for path in order)
    assert located.digest == "sha256:" + hashlib.sha256(text.encode()).hexdigest()
    assert not located.published


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Path("pack/link").symlink_to("pack.yaml"), "link: is a link"),
        (lambda: Path("pack/up").symlink_to(".."), "up: is a link"),
        (lambda: os.mkfifo("pack/pipe"), "pipe: is not a regular file"),
        (lambda: Path("pack/a\\b").touch(), "is not a path inside the pack"),
        (lambda: Path("pack/a\nb").touch(), "is not a path inside the pack"),
    ],
)
def test_what_is_no_plain_file_is_refused_by_name(make, message):
    folder = sound_pack()
    make()
    with pytest.raises(BenchError, match=message):
        list_files(folder)


@pytest.mark.parametrize(
    ("paths", "message"),
    [
        (["../outside"], '"../outside" is not a path inside'),
        (["/rooted"], '"/rooted" is not a path inside'),
        (["A.txt", "a.txt"], '"A.txt" and "a.txt" collide'),
        (["Data/a", "data/b"], '"Data" and "data" collide'),
        (["a", "a/b"], "collide"),
        ([".git/config"], "no part of a pack"),
        (["__pycache__/tools.pyc"], "no part of a pack"),
    ],
)
def test_an_unsafe_list_is_refused_even_with_the_right_digest(paths, message):
    files = dict.fromkeys(paths, ZEROS)
    with pytest.raises(BenchError, match=message):
        parse_listing(render_listing(files), digest_of(files), "list")


@given(st.sets(st.from_regex(r"[a-zé日 ]{1,3}(/[a-z]{1,3})?\.txt", fullmatch=True), min_size=1))
def test_a_list_reads_back_in_byte_order(paths):
    files = dict.fromkeys(paths, ZEROS)
    read = parse_listing(render_listing(files), digest_of(files), "list")
    assert list(read) == sorted(paths, key=str.encode)


_NUMBERS = st.sampled_from([0, 1, 2, 10])
_LABELS = st.sampled_from(["", "-1", "-10", "-2", "-rc", "-rc.1", "-rc.10", "-rc.2", "-a-b"])


@given(st.lists(st.builds("{}.{}.{}{}".format, _NUMBERS, _NUMBERS, _NUMBERS, _LABELS)))
def test_versions_sort_as_the_semver_library_does(versions):
    assert sorted(versions, key=version_order) == sorted(versions, key=Version)
