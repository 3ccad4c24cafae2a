"""The command in a shell: help, completion and locale."""

import os
import subprocess

from benchpack._cli.app import COMMANDS
from support.command import BENCH, bench


def test_the_help_cuts_no_summary_short():
    assert "..." not in bench("--help").out.partition("Commands:")[2]


def test_completion_gives_the_commands():
    env = os.environ | {
        "_BENCH_COMPLETE": "complete_bash",
        "COMP_WORDS": "bench",
        "COMP_CWORD": "1",
    }
    assert subprocess.check_output(BENCH, env=env, text=True).split() == list(COMMANDS)


def test_a_folder_named_in_utf8_under_an_ascii_locale():
    env = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0"}
    command = [*BENCH, "run", "course-assistant", "--limit", "1", "--out", "é 日本"]
    assert "Bundle: é 日本" in subprocess.check_output(command, env=env, encoding="utf-8")
