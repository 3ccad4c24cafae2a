"""Publishers that race, and publishers that are killed."""

import itertools
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from benchpack._registry import locate
from support.command import BENCH
from support.registries import bare_repository, publish, read_index, sound_pack

# Forks its writers after the imports, which would otherwise take most of the test's time.
# A writer with a number kills itself just before that one of its changes to the disk.
WRITERS = """
import os, signal, sys
from pathlib import Path
import filelock
from benchpack._base.errors import Refused
from benchpack._registry import digest_of, list_files, locate
from benchpack._registry.address import writable_source
from benchpack._registry.index import EMPTY_INDEX, Index, Release
from benchpack._registry.source import Upload
from benchpack._registry.writing import add_release
from benchpack._spec.registry import RegistryEntry

def die_at(number):
    def count(event, details):
        nonlocal number
        writes = event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)
        if writes or event in ("os.rename", "os.mkdir", "os.remove", "subprocess.Popen"):
            number -= 1
            if number == 0:
                os.kill(os.getpid(), signal.SIGKILL)
    sys.addaudithook(count)

def write(registry, folder, version, dies_at):
    files = list_files(Path(folder))
    release = Release("sample", version, RegistryEntry(digest=digest_of(files)))
    die_at(int(dies_at))
    try:
        add_release(writable_source(registry), Upload(release, Path(folder), files))
    except Refused:
        return 1
    return 0

Index(EMPTY_INDEX, ""), RegistryEntry(digest=digest_of({}))  # builds the models
children = []
for job in sys.argv[1:]:
    if not (child := os.fork()):
        os._exit(write(*job.split(",")))
    children.append(child)
print(*(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) for child in children))
"""

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


def write_at_once(jobs):
    arguments = [",".join(map(str, job)) for job in jobs]
    printed = subprocess.check_output([sys.executable, "-c", WRITERS, *arguments])
    return [int(code) for code in printed.split()]


def test_twenty_writers_to_one_folder_all_land():
    versions = [f"1.0.{number}" for number in range(20)]
    jobs = [("registry", sound_pack(each, version=each), each, 0) for each in versions]
    assert write_at_once(jobs) == [0] * 20
    for version in versions:
        assert locate(f"sample@{version}", "registry").digest == locate(version).digest


def test_of_writers_that_want_one_version_one_wins():
    packs = [sound_pack(f"pack{number}", description=str(number)) for number in range(6)]
    codes = write_at_once(("registry", pack, "1.0.0", 0) for pack in packs)
    assert sorted(codes) == [0, 1, 1, 1, 1, 1]
    assert locate("sample", "registry").digest == locate(packs[codes.index(0)]).digest


def test_a_publisher_that_loses_the_race_to_a_git_remote_still_lands():
    url = bare_repository()
    # The first push to arrive is held until a second publisher has come and gone.
    rival = " ".join([*BENCH, "publish", str(sound_pack("rival", name="rival").resolve())])
    hook = Path("remote.git/hooks/pre-receive")
    hook.parent.mkdir(exist_ok=True)
    here = Path.cwd()
    hook.write_text(
        f"#!/bin/sh\nmkdir {here}/held || exit 0\n"
        f"cd {here} && BENCH_HOME={here}/rival-home {rival} --registry {url}\n"
    )
    hook.chmod(0o755)
    publish(url)
    assert locate("sample", url).published
    assert locate("rival@1.0.0", url).published


def test_a_kill_at_any_write_leaves_a_valid_folder_registry():
    pack = sound_pack("next", {"data/a.txt": "a"}, version="2.0.0")
    other = sound_pack("other", version="2.0.0")
    moments = range(1, 25)
    assert not any(write_at_once((f"r{n}", sound_pack(), "1.0.0", 0) for n in moments))
    codes = write_at_once((f"r{n}", pack, "2.0.0", n) for n in moments)
    killed = list(itertools.takewhile(lambda n: codes[n - 1] == -signal.SIGKILL, moments))
    assert 8 < len(killed) < len(moments)
    for n in killed:
        assert list(read_index(f"r{n}")["sample"]) == ["1.0.0"]
        assert locate("sample", f"r{n}").release.version == "1.0.0"
    assert not any(write_at_once((f"r{n}", other, "2.0.0", 0) for n in killed))
    assert {locate("sample", f"r{n}").digest for n in killed} == {locate("./other").digest}


def test_a_kill_between_git_commands_blocks_no_later_publisher():
    pack = sound_pack()
    urls = [bare_repository(f"r{n}.git") for n in range(5)]
    codes = write_at_once((url, pack, "1.0.0", 4 + 5 * n) for n, url in enumerate(urls))
    assert codes.count(-signal.SIGKILL) >= 3
    assert not any(write_at_once((url, pack, "1.0.0", 0) for url in urls))
    assert {locate("sample", url).digest for url in urls} == {locate("./pack").digest}
