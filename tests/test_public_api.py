"""What programs and scripts may rely on.

frozen/1.0.0/api.json is `describe_api()` and `run_defaults()` as 1.0.0 answered them, and is never
edited. public_api.txt lists today's API, so that nothing becomes public by accident.
"""

import json
from pathlib import Path

import pytest

import benchpack
from support.api_breaks import api_breaks
from support.command import bench, say, write_pack
from support.public_api import describe_api

LISTED = Path(__file__).with_name("public_api.txt")
RELEASED = Path(__file__).parent / "frozen" / "1.0.0" / "api.json"


@pytest.fixture(scope="module")
def today():
    return describe_api()


@pytest.fixture
def released():
    return json.loads(RELEASED.read_text())


def test_programs_written_against_the_release_keep_working(released, today):
    found = list(api_breaks(released, today))
    assert not found, "\n".join(found)


def test_a_run_with_no_options_has_the_released_settings(released):
    for way, settings in run_defaults().items():
        expected = released["run_defaults"][way]
        assert {key: settings.get(key, "gone") for key in expected} == expected


def test_the_public_names_and_flags_are_the_listed_ones(today):
    listed = LISTED.read_text().splitlines()
    assert sorted(lines_of(today)) == listed, f"if this is public for good, add it to {LISTED.name}"


def parameter(name, kind="positional_or_keyword", **default):
    return {"name": name, "kind": kind, **default}


def compare_of(api):
    return api["names"]["compare"]["parameters"]


def export_of(api):
    return api["commands"]["bench export"]


def rename_side(api):
    api["classes"]["Half"] = api["classes"].pop("Side")
    for name in ("base", "new"):
        api["classes"]["Comparison"]["members"][name]["classes"] = ["Half"]


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda api: api["names"].update(more={"kind": "value"}), None),
        (lambda api: compare_of(api).insert(2, parameter("more", default="1")), None),
        (lambda api: export_of(api)["arguments"][0].update(default="None"), None),
        (lambda api: export_of(api)["options"]["--format"]["choices"].append("zip"), None),
        (rename_side, None),
        (lambda api: api["names"].pop("load"), "load is gone"),
        (lambda api: api["names"]["run"].update(kind="async function"), "its kind was"),
        (lambda api: compare_of(api).insert(0, parameter("more", default="1")), "has moved"),
        (lambda api: compare_of(api).append(parameter("more", "keyword_only")), "new and required"),
        (lambda api: compare_of(api)[1].update(kind="keyword_only"), "become keyword_only"),
        (lambda api: compare_of(api)[-1].update(default="True"), "its default was False"),
        (lambda api: compare_of(api)[-1].pop("default"), "has become required"),
        (lambda api: api["classes"]["Side"]["members"].pop("arm"), "Comparison.base.arm is gone"),
        (lambda api: api["classes"]["Scorer"]["abstract"].append("more"), "must now define"),
        (lambda api: api["classes"]["ToolError"]["bases"].clear(), "Exception is gone"),
        (lambda api: export_of(api)["options"].pop("-o"), "-o is gone"),
        (lambda api: export_of(api)["options"]["-o"].update(same_as="--to"), "no longer means"),
        (lambda api: export_of(api)["options"]["--format"]["choices"].clear(), "atif is gone"),
        (lambda api: api["environment"].remove("BENCH_HOME"), "BENCH_HOME is gone"),
    ],
)
def test_an_addition_passes_and_a_break_is_named(released, change, complaint):
    later = json.loads(RELEASED.read_text())
    change(later)
    found = "\n".join(api_breaks(released, later))
    assert complaint in found if complaint else not found


def run_defaults():
    """The signatures say None for most of these: the values are filled in later."""
    case = {"id": "one", "task": "Say yes.", "must_include": ["yes"], "solution": [say("yes")]}
    pack = write_pack(cases=[case])
    bundles = {
        "function": benchpack.run(pack),
        "command": benchpack.open_bundle(bench("run", pack, "--json").json["bundle"]),
    }
    return {way: each.manifest.settings.model_dump(mode="json") for way, each in bundles.items()}


def lines_of(api):
    for name, command in api["commands"].items():
        arguments = [each["name"] for each in command["arguments"]]
        yield " ".join([f"{name}:", *arguments, *sorted(command["options"])])
    for name, value in api["names"].items():
        yield name + signature(value)
    for name, cls in api["classes"].items():
        if members := [key + signature(member) for key, member in cls["members"].items()]:
            yield f"{name}: {', '.join(members)}"


def signature(member):
    """The parameters' names, order and kinds; "=" marks one that may be left out."""
    words = []
    for each in member.get("parameters", ()):
        if each["kind"] == "keyword_only" and "*" not in words:
            words.append("*")
        words.append(each["name"] + "=" * ("default" in each))
    return f"({' '.join(words)})" if "parameters" in member else ""
