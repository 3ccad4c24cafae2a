from pathlib import Path
from tempfile import mkdtemp
from types import SimpleNamespace

from hypothesis import given, settings
from hypothesis import strategies as st

from benchpack._base.errors import BenchError
from benchpack._registry import digest_of, list_files
from benchpack._registry.index import Reference

VERSION = st.tuples(*[st.sampled_from([0, 1, 2, 10])] * 3)


def dotted(version):
    return ".".join(map(str, version))


def selected(wanted, versions):
    releases = [SimpleNamespace(version=version) for version in versions]
    return [each.version for each in Reference.parse(f"p@{wanted}").matching(releases)]


@given(st.sets(VERSION, min_size=10), VERSION, VERSION)
def test_a_range_selects_what_it_means_newest_first_and_no_prerelease(versions, low, high):
    fixed = next((index for index, part in enumerate(low) if part), 2) + 1
    meanings = {
        dotted(low): lambda v: v == low,
        f"^{dotted(low)}": lambda v: v >= low and v[:fixed] == low[:fixed],
        f"~{dotted(low)}": lambda v: v >= low and v[:2] == low[:2],
        f"{low[0]}.x": lambda v: v[0] == low[0],
        f">= {dotted(low)}, < {dotted(high)}": lambda v: low <= v < high,
    }
    published = [dotted(v) + label for v in sorted(versions) for label in ("-rc.1", "")]
    for wanted, fits in meanings.items():
        expected = [dotted(v) for v in sorted(versions, reverse=True) if fits(v)]
        assert selected(wanted, published) == expected, wanted


@given(st.text("0123.^~<>=-x*|, v", max_size=10))
def test_any_range_selects_or_is_refused(wanted):
    try:
        assert set(selected(wanted, ["0.1.0", "1.2.3"])) <= {"0.1.0", "1.2.3"}
    except BenchError as error:
        assert "name@^1.2" in str(error)


NAMES = st.sampled_from(["a", "b", "d/a"])
TREES = st.dictionaries(NAMES, st.sampled_from([b"", b"x\n", b"x\r\n"]), max_size=2)


def digest(files):
    folder = Path(mkdtemp(dir="."))
    for name, content in files:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    return digest_of(list_files(folder))


@settings(max_examples=40)
@given(TREES, TREES)
def test_a_digest_depends_on_names_and_bytes_alone(one, other):
    assert digest(one.items()) == digest([(".DS_Store", b"x"), *reversed(one.items())])
    assert (digest(one.items()) == digest(other.items())) == (one == other)
