import hashlib
import unicodedata
from pathlib import Path

import pytest

import benchpack
from benchpack._base.files import shipped_root
from benchpack._registry import list_files
from support.command import bench, say
from support.registries import publish, read_index, sound_case, sound_pack

PUBLISHED = Path("registry/taskpacks/sample/1.0.0")


def everything_in(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_publish_makes_a_registry_of_plain_files_that_runs():
    left_out = {".env": "KEY=1", "runs/old/run.json": "{}", "__pycache__/a.pyc": ""}
    files = left_out | {unicodedata.normalize("NFD", "é.txt"): "x"}
    printed = publish("registry", "--json", description="Capitals", files=files).json
    assert sorted(path.name for path in PUBLISHED.iterdir()) == ["pack.yaml", "é.txt"]
    listing = PUBLISHED.with_name("1.0.0.sha256").read_bytes()
    digest = "sha256:" + hashlib.sha256(listing).hexdigest()
    entry = {"digest": digest, "description": "Capitals", "yanked": False}
    entry |= {"unproven": False, "waivers": {}, "mutants": {"killed": 0, "total": 0}}
    assert read_index() == {"sample": {"1.0.0": entry}}
    bundle = benchpack.run("sample@1.0.0", registry="registry")
    assert bundle.manifest.pack.digest == printed["digest"] == digest


def test_the_same_content_again_changes_nothing():
    publish()
    bench("yank", "sample@1.0.0", "--registry", "registry")
    before = everything_in("registry")
    again = publish()
    assert "Nothing changed" in again.out
    assert "stays yanked" in again.err
    assert everything_in("registry") == before


def test_other_content_under_a_used_version_is_refused_with_what_changed():
    publish(files={"old.txt": ""})
    publish(version="1.0.1")
    before = everything_in("registry")
    Path("pack/old.txt").rename("pack/new.txt")
    error = publish(code=1, description="new").err
    for part in ("changed: pack.yaml", "added: new.txt", "removed: old.txt", "version: 1.0.2"):
        assert part in error
    assert everything_in("registry") == before


def test_waivers_and_unproven_cases_are_recorded():
    waive = {"echo": "The task offers a choice."}
    cases = [sound_case(task="Paris or Lyon?", waive=waive), sound_case("open", solution=None)]
    assert "--unproven" in publish(code=1, cases=cases, ignore_warnings=["no-solution"]).err
    publish("registry", "--unproven", cases=cases)
    entry = read_index()["sample"]["1.0.0"]
    assert (entry["unproven"], entry["waivers"]) == (True, {"capital": waive})
    shown = bench("show", "sample", "--registry", "registry").out
    assert "capital (echo: The task offers a choice.)" in shown
    assert entry["digest"] in shown


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"cases": [sound_case(solution=[say("Lyon")])]}, 'case "capital": the solution fails'),
        ({"version": "1"}, "is not a version"),
        ({"files": {"data/A.txt": "", "data/a.txt": ""}}, '"data/A.txt" and "data/a.txt"'),
        ({"data": [{"path": "../x"}]}, '"../x" is not a path inside'),
        ({"files": {"conf/prod.env": ""}}, "conf/prod.env: looks like a secret"),
    ],
)
def test_a_refused_pack_leaves_no_trace(keys, message):
    error = publish("registry", "--unproven", code=1, **keys).err
    assert message in error
    assert error.startswith("pack") or "/pack: " in error  # the author's folder, not its copy
    assert not Path("registry").exists()


def test_a_link_is_refused():
    sound_pack()
    Path("pack/notes.txt").symlink_to("pack.yaml")
    assert "notes.txt: is a link" in publish(code=1).err


@pytest.mark.parametrize(
    "secret",
    [
        "-----BEGIN RSA " + "PRIVATE KEY-----",
        "AKIA" + "X" * 16,
        "sk-" + "a1" * 20,
        "ghp_" + "a" * 36,
    ],
)
def test_a_secret_is_refused_by_name_and_never_quoted(secret):
    files = {"notes.md": f"key = {secret}\n", "fine.md": "task-" + "a1" * 20}
    error = publish(code=1, files=files).err
    assert "notes.md: looks like a secret" in error
    assert secret not in error
    publish("registry", "--allow-secret", "notes.md", files=files)


def test_presets_are_copied_into_the_published_pack_only():
    preset = "safe-tool-use@1"
    folder = sound_pack(scorers=[{"use": preset}])
    before = list_files(folder)
    bench("publish", folder, "--registry", "registry")
    copy = f"scorers/{preset}.yaml"
    assert (PUBLISHED / copy).read_bytes() == (shipped_root() / copy).read_bytes()
    assert list_files(folder) == before
    assert bench("diff", "sample", folder, "--registry", "registry", "--json").json["identical"]


def test_a_pack_that_rewrites_itself_while_it_is_played_is_refused():
    code = "open(__file__ + '.log', 'w').close()\n\ndef score(trial):\n    return 1\n"
    scorers = [{"use": "python", "target": "check.py:score"}]
    assert "check.py.log" in publish(code=1, scorers=scorers, files={"check.py": code}).err


def test_publish_needs_a_registry_of_the_users_own():
    assert "--registry" in bench("publish", sound_pack(), code=2).err
    assert "inside the pack" in publish("pack/registry", code=2).err
    assert "is a file" in publish(Path("pack/pack.yaml").rename("file"), code=2).err
    assert "installed" in publish(Path(benchpack.__file__).parent / "_data", code=2).err
    bench("publish", "nowhere", "--registry", "registry", code=2)


def test_an_unlisted_folder_in_the_way_is_kept():
    PUBLISHED.mkdir(parents=True)
    (PUBLISHED / "mine.txt").write_text("work")
    assert "was not in the index" in publish().err
    assert [file.read_text() for file in Path("registry").rglob("mine.txt")] == ["work"]


BASE = {"data": [{"path": "data"}], "files": {"data/a.txt": "a"}, "variants": {"big": {}}}
OTHER_DATA = {"big": {"data": [{"path": "b.csv", "sql": "SELECT 1"}]}}


@pytest.mark.parametrize(
    ("change", "reason", "same_cases"),
    [
        ({"description": "new", "files": {"README.md": "Hello"}}, None, 1),
        ({"cases": [sound_case(solution=[say("It is Paris.")])]}, None, 1),
        ({"cases": [sound_case(task="France's capital?")]}, "1 case changed: capital", 0),
        ({"cases": [sound_case(), sound_case("more")]}, "1 case added: more", 1),
        ({"system": "Be brief."}, '"system" changed', 0),
        ({"files": {"data/a.txt": "b"}}, "data/a.txt", 0),
        ({"variants": OTHER_DATA}, "variant big", 1),
    ],
)
def test_diff_says_whether_scores_are_comparable(change, reason, same_cases):
    publish(**BASE)
    publish(**BASE | change, version="1.1.0")
    arguments = ["diff", "sample@1.0.0", "sample@1.1.0", "--registry", "registry"]
    found = bench(*arguments, "--json").json
    assert (found["comparable"], found["comparable_cases"]) == (reason is None, same_cases)
    assert "pack.yaml" in found["files"]["changed"]
    assert (reason or "Scores are comparable") in bench(*arguments).out
