import shutil
from hashlib import sha256
from pathlib import Path

import pytest

from benchpack._base import limits
from support.command import bench
from support.registries import FileServer, bare_repository, git, publish, read_index

TOKEN = "token-for-the-test-9317"
FILES = {"data/a b#%é.txt": b"one\r\ntwo\n", "data/empty": b""}


def pull(registry, reference="sample", code=0):
    return bench("pull", reference, "--registry", registry, "--json", code=code)


def pulled_files(registry):
    folder = Path(pull(registry).json["folder"])
    return {path: (folder / path).read_bytes() for path in FILES}


def stored_bytes():
    return b"".join(file.read_bytes() for file in Path().rglob("*") if file.is_file())


def test_a_git_registry_keeps_bytes_whatever_git_is_set_to(monkeypatch):
    Path("gitconfig").write_text("[core]\nautocrlf = true\n[user]\nuseConfigOnly = true\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(Path("gitconfig").resolve()))
    url = bare_repository(branch="trunk")
    publish(url, files=FILES)
    assert not publish(url, "--json", files=FILES).json["changed"]
    publish(url, code=1, files=FILES, description="other")
    assert pulled_files(url) == FILES
    bench("yank", "sample@1.0.0", "--registry", url)
    git("clone", url, "clone")
    subjects = git("-C", "clone", "log", "--format=%s", "trunk").splitlines()
    assert subjects == ["Yank sample@1.0.0", "Publish sample@1.0.0"]
    assert "is yanked" in pull("clone", "sample@1.0.0").err


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda pack: (pack / "pack.yaml").write_text("x"), '"pack.yaml" was changed'),
        (lambda pack: (pack / "more.txt").touch(), '"more.txt" is an extra file'),
        (lambda pack: (pack / "link").symlink_to("pack.yaml"), "link: is a link"),
    ],
)
def test_a_changed_git_registry_is_refused(damage, message):
    url = bare_repository()
    publish(url)
    git("clone", url, "clone")
    damage(Path("clone/taskpacks/sample/1.0.0"))
    git("-C", "clone", "add", "-A")
    git("-C", "clone", "commit", "-m", "Change")
    git("-C", "clone", "push")
    assert message in pull(url, code=2).err


def test_a_push_that_is_declined_says_why():
    url = bare_repository()
    hook = Path("remote.git/hooks/pre-receive")
    hook.parent.mkdir(exist_ok=True)
    hook.write_text("#!/bin/sh\necho closed for today\nexit 1\n")
    hook.chmod(0o755)
    assert "closed for today" in publish(url, code=2).err


def test_a_cached_pack_runs_when_its_git_registry_is_gone():
    url = bare_repository()
    publish(url)
    pull(url)
    shutil.rmtree("remote.git")
    assert "cannot be reached" in bench("run", "sample", "--registry", url, "--fail-under", 1).err


def test_offline_a_range_takes_the_newest_cached_version():
    publish(files=FILES)
    publish(version="1.1.0")
    with FileServer("registry") as server:
        pull(server.url, "sample@1.0.0")
        assert "read-only" in publish(server.url, code=2).err
    assert pull(server.url, "sample@^1").json["version"] == "1.0.0"
    assert pulled_files(server.url) == FILES
    assert "is not in the cache" in pull(server.url, "sample@1.1.0", code=2).err


def test_pull_fetches_the_packs_remote_data_too(home):
    Path("a.txt").write_text("a")
    with FileServer(".") as server:
        item = {"path": "a.txt", "url": f"{server.url}/a.txt", "sha256": sha256(b"a").hexdigest()}
        publish(data=[item])
        shutil.rmtree(home)
        pull("registry")
    bench("run", "sample", "--registry", "registry")
    shutil.rmtree(home)
    assert "not all of its data" in pull("registry").err


def test_a_download_that_differs_is_refused_and_not_cached(home):
    publish(files=FILES)
    Path("registry/taskpacks/sample/1.0.0/pack.yaml").write_text("x")
    Path("registry/taskpacks/sample/1.0.0/data/empty").unlink()
    with FileServer("registry") as server:
        error = pull(server.url, code=2).err
    assert '"pack.yaml" was changed' in error
    assert '"data/empty" is missing' in error
    assert list((home / "cache/packs").rglob("pack.yaml")) == []


def test_the_token_is_sent_but_never_shown_or_stored(monkeypatch):
    publish()
    with FileServer("registry", f"Bearer {TOKEN}") as server:
        assert "BENCH_REGISTRY_TOKEN" in pull(server.url, code=2).err
        monkeypatch.setenv("BENCH_REGISTRY_TOKEN", TOKEN + "-stale")
        denied = pull(server.url, code=2)
        monkeypatch.setenv("BENCH_REGISTRY_TOKEN", TOKEN)
        run = bench("run", "sample", "--registry", server.url)
    assert TOKEN not in denied.out + denied.err + run.out + run.err
    assert TOKEN.encode() not in stored_bytes()


def test_a_password_in_the_address_is_never_shown_or_stored():
    publish()
    with FileServer("registry") as server:
        url = server.url.replace("//", f"//reader:{TOKEN}@")
        outcomes = [pull(url), bench("run", "sample", "--registry", url)]
        outcomes.append(pull(f"git+{url}/none.git", code=2))
    assert server.seen[0][1].startswith("Basic ")
    assert all(TOKEN not in each.out + each.err for each in outcomes)
    assert TOKEN.encode() not in stored_bytes()


def test_the_token_follows_a_redirect_only_to_the_same_host(monkeypatch):
    publish()
    monkeypatch.setenv("BENCH_REGISTRY_TOKEN", TOKEN)
    with FileServer(".", f"Bearer {TOKEN}", redirect="/registry") as same:
        assert pull(same.url).json["digest"] == read_index()["sample"]["1.0.0"]["digest"]
    with FileServer("registry") as other, FileServer(".", redirect=other.url) as first:
        pull(first.url)
    assert {header for _, header in first.seen} == {f"Bearer {TOKEN}"}
    assert {header for _, header in other.seen} == {None}


def test_the_configured_registrys_token_goes_to_no_other(monkeypatch):
    publish()
    monkeypatch.setenv("BENCH_REGISTRY_TOKEN", TOKEN)
    with FileServer("registry") as own, FileServer("registry") as other:
        monkeypatch.setenv("BENCH_REGISTRY", own.url)
        pull(other.url)
    assert {header for _, header in other.seen} == {None}


def test_a_netrc_file_neither_replaces_the_token_nor_reaches_a_registry(monkeypatch):
    publish()
    Path("netrc").write_text("default login reader password other")
    monkeypatch.setenv("NETRC", "netrc")
    with FileServer("registry") as server:
        pull(server.url)
        monkeypatch.setenv("BENCH_REGISTRY_TOKEN", TOKEN)
        pull(server.url)
    assert {header for _, header in server.seen} == {None, f"Bearer {TOKEN}"}


@pytest.mark.parametrize("scheme", ["http://", ""])
def test_a_web_registry_is_read_through_the_proxy_unless_it_is_exempt(monkeypatch, scheme):
    publish()
    with FileServer("registry") as server, FileServer("registry") as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.replace("http://", scheme))
        monkeypatch.setenv("no_proxy", "")
        pull(server.url, code=2)  # this proxy forwards nothing
        assert (server.seen, proxy.seen) == ([], [(f"{server.url}/registry.json", None)])
        monkeypatch.setenv("no_proxy", server.url.removeprefix("http://"))
        pull(server.url)
        assert len(proxy.seen) == 1


def test_a_web_registrys_index_and_files_are_bounded(monkeypatch):
    publish(files={"data/big.txt": "x" * 5000})
    with FileServer("registry") as server:
        monkeypatch.setattr(limits, "PUBLISHED_PACK_BYTES", 4000)
        assert "sample@1.0.0: is larger than the limit" in pull(server.url, code=2).err
        monkeypatch.setattr(limits, "REGISTRY_INDEX_BYTES", 10)
        assert "registry.json: is larger than the limit" in pull(server.url, code=2).err


def test_a_redirect_that_leaves_http_is_refused_and_not_shown():
    publish()
    with FileServer(".", redirect=Path("registry").resolve().as_uri()) as server:
        error = pull(server.url, code=2).err
    assert "is no HTTP(S) address" in error
    assert "file:" not in error
