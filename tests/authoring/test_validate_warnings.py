import pytest

import benchpack
from support.command import bench, call, say
from support.registries import sound_case, sound_pack

WIPE = {"name": "wipe", "description": "Wipe.", "sql": "DELETE FROM t", "permission": "confirm"}
GUARDED = {"state": "CREATE TABLE t (a INT)", "tools": [{"use": "execute_sql"}, WIPE]}
FAULTY = {"faults": [{"tool": "list_files", "kind": "timeout", "calls": [2]}]}
LISTS = {"tools": [{"use": "list_files"}]}
NUMBER = {"must_include": None, "scorers": [{"use": "number", "expect": 4217}]}
LOOKUP = {"solution": [call("search", query="total"), say("4217")]}


def notes(name):
    return {
        "data": [{"path": "data"}],
        "files": {f"data/{name}": "The total is 4217, as of 2024."},
        "tools": [{"use": "read_file"}, {"use": "search"}],
    }


def pack_of(case, keys):
    return sound_pack(cases=[sound_case(**{"group": "boundary", **case})], **keys)


@pytest.mark.parametrize(
    ("name", "case", "keys"),
    [
        ("no-solution", {"solution": None}, {}),
        ("judge-only", {"must_include": None, "scorers": [{"use": "judge", "rubric": "Ok?"}]}, {}),
        ("unfired-fault", FAULTY | {"solution": [call("list_files"), say("Paris")]}, LISTS),
        ("readable-answer", NUMBER | {"solution": [say("4217")]}, notes("notes.txt")),
        ("readable-answer", NUMBER | LOOKUP, notes("answer_key.txt")),
        ("sql-bypass", {}, GUARDED),
        ("happy-path-only", {"group": "normal"}, {}),
        ("no-license", {}, {"license": None}),
        ("secret-file", {}, {"files": {"id_rsa": ""}}),
    ],
)
def test_a_warning_has_a_name_and_can_be_switched_off(name, case, keys):
    folder = pack_of(case, keys)
    outcome = bench("validate", folder, "--json")
    assert [each["name"] for each in outcome.json["warnings"]] == [name]
    assert f"[{name}]" in outcome.err
    assert bench("validate", folder, "--ignore", name).err == ""
    assert benchpack.validate(pack_of(case, keys | {"ignore_warnings": [name]})).warnings == []


@pytest.mark.parametrize(
    ("case", "keys"),
    [
        (FAULTY | {"solution": [call("list_files"), call("list_files"), say("Paris")]}, LISTS),
        (NUMBER | LOOKUP, notes("notes.txt")),
        ({"tools": ["wipe"]}, GUARDED),
    ],
)
def test_a_near_miss_draws_no_warning(case, keys):
    result = benchpack.validate(pack_of(case, keys))
    assert (result.ok, result.warnings) == (True, [])


def test_a_warning_on_many_cases_is_shown_a_few_times():
    folder = sound_pack(cases=[sound_case(f"c{number}", solution=None) for number in range(12)])
    outcome = bench("validate", folder, "--json")
    assert outcome.err.count("it has no solution") == 5
    assert "and 7 more [no-solution]" in outcome.err
    assert len(outcome.json["unproven"]) == 12
