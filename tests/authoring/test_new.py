import io
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator
from ruamel.yaml import YAML

import benchpack
from benchpack._authoring.scaffold import scaffold
from support.command import ROOT, bench

TEMPLATES = ["qa", "data", "tools"]


def files_in(folder):
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def cookiecutter(template, *settings):
    Path("settings.yaml").write_text("replay_dir: replay\ncookiecutters_dir: clones\n")
    command = [sys.executable, "-m", "cookiecutter", "--config-file", "settings.yaml"]
    source = os.path.relpath(ROOT / "templates" / template)
    subprocess.run([*command, "--no-input", source, *settings], check=True)


@pytest.mark.parametrize("template", TEMPLATES)
def test_a_new_pack_validates_runs_and_publishes_untouched(template):
    made = bench("new", "mine", "--template", template)
    validate, run = (shlex.split(line)[1:] for line in made.out.splitlines()[-2:])
    assert (validate[0], run[0]) == ("validate", "run")
    validation = bench(*validate, "--strict", "--json").json
    assert (validation["ok"], validation["warnings"], validation["waivers"]) == (True, [], {})
    assert validation["mutants"]["killed"] == validation["mutants"]["total"] > 0
    assert validation["proofs"]["alternatives"] > 0
    assert "by submit" in bench(*run, "--fail-under", 1).out
    bench("publish", "mine", "--registry", "registry")
    assert not benchpack.load("mine@0.1.0", registry="registry").located.release.entry.unproven


@pytest.mark.parametrize("template", TEMPLATES)
def test_the_readme_explains_each_case(template):
    bench("new", "mine", "--template", template)
    explained = re.findall(r"(?m)^\| `(.+?)` \|", Path("mine/README.md").read_text())
    assert explained == [case.id for case in benchpack.load("mine").cases]


@pytest.mark.parametrize("template", TEMPLATES)
def test_the_schema_header_survives_a_move(template):
    bench("new", "mine", "--template", template, "--no-input")
    pack = Path("mine").rename("moved") / "pack.yaml"
    target = pack.read_text().splitlines()[0].removeprefix("# yaml-language-server: $schema=")
    schema = json.loads((pack.parent / target).read_text())
    assert schema == json.loads((ROOT / "spec" / "pack.schema.json").read_text())
    Draft202012Validator(schema).validate(YAML(typ="safe").load(pack))
    assert target not in benchpack.load("moved").located.files


def test_plain_cookiecutter_makes_the_same_files():
    cookiecutter("qa")
    plain = files_in(Path("my-qa-pack").rename("plain"))
    bench("new", "my-qa-pack")
    assert plain == files_in("my-qa-pack")
    groups = {case.group for case in benchpack.load("plain").cases}
    assert groups == {"normal", "boundary", "tool-failure", "permission"}


def test_plain_cookiecutter_takes_odd_answers():
    cookiecutter("tools", "name=My Pack #2", 'description=a: "b" \\ 🙂')
    pack = benchpack.load("My Pack #2")
    assert (pack.name, pack.description) == ("my-pack-2", 'a: "b" \\ 🙂')


def test_the_templates_share_their_filters():
    copies = {(ROOT / "templates" / name / "pack_filters.py").read_bytes() for name in TEMPLATES}
    assert len(copies) == 1


@pytest.mark.parametrize("name", ["null", "007", "1.10", "a_b--c"])
def test_a_name_that_looks_like_something_else_stays_text(name):
    bench("new", name)
    assert benchpack.load(f"./{name}").name == name


@given(st.text())
@example("{{ 1 + 1 }} {% if %} # it's: \x85\u2028\x7f 🙂")
def test_any_description_stays_as_typed(text):
    name = f"pack-{len(list(Path().iterdir()))}"
    scaffold(name, "tools", {"description": text})
    head = Path(name, "pack.yaml").read_text(encoding="utf-8").partition("\nlicense:")[0]
    assert YAML(typ="safe", pure=True).load(head)["description"] == text


def test_a_terminal_is_asked_unless_told_not_to(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr(sys, "stdin", Terminal("Checks: refunds\n\n"))
    assert "Description" not in bench("new", "quiet", "--no-input").err
    bench("new", "asked")
    pack = benchpack.load("asked")
    assert (pack.description, pack.spec.license) == ("Checks: refunds", "CC0-1.0")


@pytest.mark.parametrize("name", ["../out", "a/b", "My Pack", "con", "", "{{x}}", "x" * 300])
def test_a_bad_name_is_refused_with_a_good_one(name):
    suggestion = bench("new", name, code=2).err.split()[-1]
    assert not list(Path().iterdir())
    bench("new", suggestion)


def test_nothing_is_overwritten_or_written_elsewhere(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    made = bench("new", "mine", "--json").json
    assert sorted(files_in(".")) == [f"mine/{path}" for path in sorted(made["files"])]
    Path("mine/pack.yaml").write_text("my work")
    Path("file").write_text("my notes")
    before = files_in(".")
    for name in ("mine", "file"):
        assert "already exists" in bench("new", name, code=2).err
    assert files_in(".") == before
