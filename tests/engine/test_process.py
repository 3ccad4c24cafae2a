"""What only a process of its own shows: its streams, signals and limits."""

import json
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest

from support.command import BENCH, bench, call, say, write_pack
from support.lookup import lookup_pack


def start(*arguments, **options):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*BENCH, *map(str, arguments)], **streams | options)


def pack_with_tool(code):
    case = {"id": "a", "task": "Go.", "must_include": ["done"]}
    case["solution"] = [call("act"), say("done")]
    tool = {"name": "act", "description": "Act.", "python": "tools.py:act"}
    return write_pack(files={"tools.py": code}, tools=[tool], cases=[case])


def test_what_a_packs_code_prints_stays_out_of_the_json():
    pack = pack_with_tool('import os\nprint("own")\ndef act():\n  os.system("echo child")')
    out, err = start("validate", pack, "--json").communicate(timeout=60)
    assert json.loads(out)["cases"] == 1
    assert {"own", "child"} <= set(err.split())


@pytest.mark.parametrize("command", ["run", "validate"])
def test_ctrl_c_gets_through_code_that_blocks_the_loop(command):
    code = 'import time\nasync def act():\n  open("began", "w").close()\n  time.sleep(600)'
    process = start(command, pack_with_tool(code), "--json")
    try:
        while not Path("began").exists() and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        out, _ = process.communicate(timeout=30)
    finally:
        process.kill()
    assert process.returncode == 130
    assert json.loads(out)["error"].startswith("Interrupted.")


def test_ending_a_forked_helper_does_not_end_the_run():
    code = """import multiprocessing, time
def act():
    helper = multiprocessing.get_context("fork").Process(target=time.sleep, args=(60,))
    helper.start()
    time.sleep(0.2)
    helper.terminate()
    helper.join()
    time.sleep(1.7)
"""
    process = start("run", pack_with_tool(code), "--fail-under", 1)
    process.communicate(timeout=50)
    assert process.returncode == 0


def test_a_reader_that_leaves_changes_neither_the_run_nor_its_exit_code():
    with start("run", lookup_pack(), "--out", "out", stderr=subprocess.STDOUT) as process:
        process.stdout.close()
    assert process.returncode == 0
    assert bench("summary", "out", "--json").json["complete"]


def test_the_open_files_needed_are_counted_by_address():
    def few_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (1024, 1024))

    models = ["--model", "a", "--model", "b", "--api-base", "http://127.0.0.1:1/v1"]
    judge = ["--judge-model", "j", "--judge-api-base", "http://127.0.0.1:2/v1"]
    many = ["--repeats", 600, "--concurrency", 512]
    process = start("run", lookup_pack(), *models, *judge, *many, preexec_fn=few_files)
    assert "ulimit -n 1152" in process.communicate(timeout=60)[1]
    assert process.returncode == 2
