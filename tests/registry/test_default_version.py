import json
import shutil
from pathlib import Path

import pytest

import benchpack
from benchpack._authoring.shipped import refresh
from support.command import bench
from support.registries import FileServer, bare_repository, publish, sound_pack

VERSIONS = ["0.9.0", "1.0.0", "1.1.0", "1.2.0-rc.1", "2.0.0", "3.0.0-rc.1"]
INDEX = Path("registry/registry.json")


def command(*words, registry="registry", code=0):
    return bench(*words, "--registry", registry, code=code)


def pull(reference="sample", **options):
    return command("pull", reference, "--json", **options)


@pytest.fixture(autouse=True)
def registry(home):
    for version in VERSIONS:
        sound_pack(f"registry/taskpacks/sample/{version}", version=version)
    refresh(Path("registry"))
    command("default", "sample@1.0.0")


def test_a_bare_name_runs_the_default_and_names_the_newer_version_once():
    run = command("run", "sample", "--json")
    assert benchpack.open_bundle(run.json["bundle"]).manifest.pack.version == "1.0.0"
    assert run.err.count("sample@2.0.0") == 1
    assert benchpack.load("sample", registry="registry").version == "1.0.0"


def test_other_references_ignore_the_default():
    selects = {"latest": "2.0.0", "1": "1.1.0", "*": "2.0.0", "0.9.0": "0.9.0", "1.0.0": "1.0.0"}
    for wanted, version in selects.items():
        pulled = pull(f"sample@{wanted}")
        assert (pulled.json["version"], pulled.err) == (version, "")


@pytest.mark.parametrize("version", ["2.0.0", "3.0.0-rc.1"])
def test_nothing_is_said_if_no_release_is_newer(version):
    command("default", f"sample@{version}")
    pulled = pull()
    assert (pulled.json["version"], pulled.err) == (version, "")


def test_a_yanked_default_gives_way_to_its_major_version_first():
    assert "is the default" in command("yank", "sample@1.0.0").err
    pulled = pull()
    assert pulled.json["version"] == "1.1.0"
    assert "the default, sample@1.0.0, is yanked; using sample@1.1.0" in pulled.err
    command("yank", "sample@1.1.0")
    assert pull().json["version"] == "2.0.0"
    for version in VERSIONS:
        command("yank", f"sample@{version}")
    assert "every version that fits is yanked" in pull(code=2).err
    assert "1.0.0 (default) (yanked)" in command("show", "sample").out
    command("yank", "sample@1.0.0", "--undo")
    assert pull().json["version"] == "1.0.0"


def test_list_and_show_tell_the_default_from_the_latest():
    [listed] = command("list", "sample", "--json").json["packs"]
    assert (listed["version"], listed["default"], listed["latest"]) == ("1.0.0", "1.0.0", "2.0.0")
    assert "1.0.0 (latest: 2.0.0)" in command("list").out
    assert "1.1.0, 1.0.0 (default), 0.9.0" in command("show", "sample@2").out


def test_a_default_is_set_once_and_can_be_unset():
    assert not command("default", "sample@1.0.0", "--json").json["changed"]
    unset = command("default", "sample", "--unset", "--json").json
    assert unset == {"name": "sample", "default": None, "changed": True}
    assert "default" not in json.loads(INDEX.read_text())
    assert pull().json["version"] == "2.0.0"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["sample"], "one exact version"),
        (["sample@^1"], "one exact version"),
        (["sample@7.0.0"], "Its versions"),
        (["sample@0.9.0"], "is yanked"),
        (["sample@1.0.0", "--unset"], "takes a name alone"),
        (["sampel", "--unset"], 'Did you mean "sample"?'),
    ],
)
def test_a_default_that_cannot_be_set_changes_nothing(words, message):
    command("yank", "sample@0.9.0")
    before = INDEX.read_bytes()
    assert message in command("default", *words, code=2).err
    assert INDEX.read_bytes() == before


def test_a_git_registry_keeps_its_default_through_a_publish():
    url = bare_repository()
    publish(url)
    command("default", "sample@1.0.0", registry=url)
    assert "bench default sample@2.0.0" in publish(url, version="2.0.0").err
    assert pull(registry=url).json["version"] == "1.0.0"


def test_offline_no_other_version_stands_in_for_the_default():
    with FileServer("registry") as server:
        pull("sample@2", registry=server.url)
    assert "sample@1.0.0: is not in the cache" in pull(registry=server.url, code=2).err


def test_a_default_that_is_not_published_stops_only_the_bare_name():
    INDEX.write_text(json.dumps(json.loads(INDEX.read_text()) | {"default": {"sample": "7.0.0"}}))
    assert "names sample@7.0.0 as the default" in pull(code=2).err
    assert pull("sample@1").json["version"] == "1.1.0"
    command("default", "sample@1.1.0")
    assert pull().json["version"] == "1.1.0"


def test_a_refresh_keeps_the_default_and_refuses_to_lose_it():
    sound_pack("registry/taskpacks/sample/4.0.0", version="4.0.0")
    refresh(Path("registry"))
    assert pull().json["version"] == "1.0.0"
    shutil.rmtree("registry/taskpacks/sample/1.0.0")
    with pytest.raises(benchpack.BenchError, match="is the default"):
        refresh(Path("registry"))
