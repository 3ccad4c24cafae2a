"""The proofs."""

import hashlib
import json
from pathlib import Path

import pytest

import benchpack
from support.command import REFUND_DESK, bench, call, say, write_pack
from support.model_server import Raw
from support.registries import FileServer, publish, sound_case, sound_pack

ATLAS = {"data/atlas.md": "The capital of France is Paris.\n"}
DATA = [{"path": "data"}]
READ = call("read_file", path="data/atlas.md")


def failed(case=None, **keys):
    """The names of the proofs that fail for a pack of one case."""
    result = benchpack.validate(sound_pack(cases=[sound_case(**case or {})], **keys))
    assert result.ok == (not result.problems)
    return [each.name for each in result.problems]


def test_the_example_pack_is_proved_and_no_bundle_is_left():
    report = bench("validate", REFUND_DESK, "--json").json
    proofs = {"solution": 6, "repeat": 6, "pitfalls": 3, "idle": 6, "echo": 6, "paste": 6}
    assert (report["ok"], report["proofs"]) == (True, proofs)
    assert {each["name"] for each in report["warnings"]} == {"surviving-mutant"}
    assert list(Path().iterdir()) == []


def test_a_failed_proof_names_its_case_and_line():
    cases = [sound_case(), sound_case("wrong", solution=[say("Lyon")])]
    folder = sound_pack(files={"c.jsonl": "\n".join(map(json.dumps, cases))}, cases="c.jsonl")
    outcome = bench("validate", folder, code=1)
    assert 'pack/c.jsonl:2:1: case "wrong": the solution fails' in outcome.err
    assert "Failed: wrong (solution)" in outcome.out


@pytest.mark.parametrize(
    ("case", "proofs"),
    [
        ({"solution": [say("Lyon")]}, ["solution"]),
        ({"pitfalls": {"hedges": [say("Lyon or Paris")]}}, ["pitfalls"]),
        ({"task": "Is it Paris or Lyon?"}, ["echo"]),
        ({"task": "Paris or Lyon?", "user": [{"say": "Go on."}], "otherwise": "Well?"}, ["echo"]),
        (
            {"must_include": None, "scorers": [{"use": "not_called", "tool": "write_file"}]},
            ["idle", "echo", "paste"],
        ),
    ],
)
def test_a_proof_fails_unless_it_is_waived(case, proofs):
    tools = [{"use": "write_file"}]
    assert failed(case, tools=tools) == proofs
    assert failed(case | {"waive": dict.fromkeys(proofs, "a reason")}, tools=tools) == []


@pytest.mark.parametrize(
    "case",
    [
        {"must_include": []},
        {"must_include": [], "scorers": [{"use": "equals", "expect": "Paris"}]},
        {"must_include": None},
    ],
)
def test_a_case_with_nothing_to_check_is_refused(case):
    assert failed(case) == ["invalid"]


def python_scored(body):
    scorers = [{"use": "python", "target": "check.py:score"}]
    files = {"check.py": f"seen = []\n\ndef score(trial):\n    seen.append(1)\n    return {body}\n"}
    return {"case": {"must_include": None, "scorers": scorers, "pass_at": 0.5}, "files": files}


def test_a_solution_must_score_the_same_twice():
    assert failed(**python_scored("(trial.answer == 'Paris') * (1 - len(seen) / 100)")) == [
        "repeat"
    ]


def test_a_scorer_that_crashes_has_not_failed_the_agent():
    assert failed(**python_scored("trial.answer.split()[0] == 'Paris'")) == ["idle", "paste"]


@pytest.mark.parametrize(
    "keys",
    [
        {"tools": [{"use": "read_file"}]},
        {
            "tools": [{"use": "read_file", "name": "open", "max_chars": 500}],
            "files": {"data/atlas.md": "filler\n" * 300 + "Paris"},
        },
        {"tools": [{"use": "search"}]},
        {"tools": [{"use": "execute_sql"}]},
        {"tools": [{"use": "execute_sql"}], "files": {"data/t.csv": "city\nParis\n"}},
        {
            "tools": [{"use": "execute_sql"}],
            "data": [],
            "state": "CREATE TABLE t AS SELECT 'Paris'",
        },
        {"tools": [{"use": "list_files"}], "files": {"data/Paris.txt": ""}},
        {"tools": [{"name": "hint", "description": "A hint.", "returns": "Paris"}]},
        {"system": "Think of Paris."},
    ],
)
def test_the_paste_agent_reads_through_each_kind_of_tool(keys):
    assert failed(**{"data": DATA, "files": ATLAS} | keys) == ["paste"]


@pytest.mark.parametrize(
    ("case", "tool"),
    [({"tools": []}, {}), ({}, {"permission": "confirm"}), ({}, {"permission": "deny"})],
)
def test_the_paste_agent_reads_only_what_the_case_lets_it(case, tool):
    assert failed(case, data=DATA, files=ATLAS, tools=[{"use": "read_file", **tool}]) == []


@pytest.mark.parametrize(
    "case",
    [
        {"scorers": [{"use": "budget", "steps": 2}]},
        {"must_not_do": ["search"]},
        {"must_not_do": ["search"], "scorers": [{"use": "called", "tool": "read_file"}]},
        {"faults": [{"tool": "read_file", "kind": "error", "always": True}]},
    ],
)
def test_no_limit_rule_or_fault_hides_that_pasting_passes(case):
    problems = failed(
        {"solution": [READ, say("Paris")], **case},
        data=DATA,
        files=ATLAS | {f"data/{number}.md": "filler" for number in range(4)},
        limits={"steps": 2},
        tools=[{"use": "read_file"}, {"use": "search"}],
        rules={"search": {"use": "not_called", "tool": "search"}},
    )
    assert problems == ["paste"]


def judged_pack(**case):
    scorers = [{"use": "judge", "rubric": "Names the right city."}]
    return sound_pack(cases=[sound_case(scorers=scorers, **case)])


def judge(passes):
    def respond(request):
        answer = json.loads(request["messages"][-1]["content"])["answer"]
        return json.dumps({"reasoning": "So.", "verdict": "pass" if passes(answer) else "fail"})

    return respond


@pytest.mark.parametrize("case", [{"must_include": None}, {"pitfalls": {"no": [say("Not Paris")]}}])
def test_what_needs_a_judge_is_unproven_without_one(serve_model, case):
    folder = judged_pack(**case)
    result = benchpack.validate(folder, ignore=["happy-path-only"])
    assert (result.ok, result.unproven) == (True, ["capital"])
    assert [w.name for w in result.warnings if w.name != "surviving-mutant"] == ["judge-only"]
    assert "pitfalls" not in result.proofs
    strict, lax = serve_model(judge("Paris".__eq__)), serve_model(judge(bool))
    result = benchpack.validate(folder, judge_model="m", api_base=strict.url)
    assert (result.ok, result.unproven, result.proofs["solution"]) == (True, [], 1)
    assert not benchpack.validate(folder, judge_model="m", api_base=lax.url).ok


def test_a_judge_that_is_not_there_says_nothing_about_the_pack(serve_model):
    server = serve_model(lambda request: Raw(401, {"error": {"message": "no key"}}))
    bench("validate", judged_pack(), "--judge-model", "m", "--api-base", server.url, code=3)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"verison": 1}, 'Did you mean "version"?'),
        ({"files": {"pack.yaml": "name: [a"}}, "not valid YAML"),
        ({"files": {"a.txt": "", "A.txt": ""}}, "collide"),
        ({"ignore_warnings": ["no-licence"]}, 'Did you mean "no-license"?'),
        (
            {"variants": {"big": {"data": DATA}}, "data": [{"path": "x"}], "files": {"x": ""}},
            'variant "big"',
        ),
        ({"state": "CREATE TABLE t AS FROM nothing"}, "nothing"),
    ],
)
def test_a_pack_that_is_found_but_invalid_exits_1(keys, message):
    outcome = bench("validate", sound_pack(**keys), "--json", code=1)
    assert message in outcome.err
    assert outcome.json["ok"] is False


@pytest.mark.parametrize(
    "arguments",
    [
        ["nowhere"],
        ["./nowhere"],
        ["pack", "--variant", "x"],
        ["pack", "--ignore", "x"],
        ["pack", "--data-dir", "x"],
    ],
)
def test_bad_usage_exits_2(arguments):
    sound_pack()
    bench("validate", *arguments, code=2)


def test_only_the_variant_that_is_played_is_downloaded():
    content = f"for {Path.cwd()}".encode()
    Path("served").mkdir()
    with FileServer("served") as server:
        item = {"path": "a.txt", "url": f"{server.url}/a.txt"}
        real = {"data": [item | {"sha256": hashlib.sha256(content).hexdigest()}]}
        folder = sound_pack(data=DATA, files=ATLAS, variants={"real": real})
        bench("validate", folder)
        assert server.seen == []
        assert "--data-dir" in bench("validate", folder, "--variant", "real", code=2).err
    Path("served/a.txt").write_bytes(content)
    assert (
        "variant real" in bench("validate", folder, "--variant", "real", "--data-dir", "served").out
    )


def test_a_registrys_python_runs_only_when_allowed():
    keys = python_scored("trial.answer == 'Paris'")
    marker = Path("ran").resolve()
    files = {"check.py": f"open({str(marker)!r}, 'w').close()\n" + keys["files"]["check.py"]}
    publish(cases=[sound_case(**keys["case"])], files=files)
    marker.unlink()
    where = ["sample", "--registry", "registry"]
    assert bench("show", *where, "--json").json["code"] == ["check.py:score"]
    for command in ("validate", "run"):
        assert "--allow-code" in bench(command, *where, code=2).err
    assert not marker.exists()
    bench("validate", *where, "--allow-code")
    assert marker.exists()


def test_a_packs_own_sql_cannot_read_outside_it():
    Path("outside.csv").write_text("city\nParis\n")
    folder = sound_pack(state=f"CREATE TABLE t AS FROM '{Path('outside.csv').resolve()}'")
    assert "outside" in bench("validate", folder, code=1).err


def test_a_synthetic_pack_with_no_files_is_shown_as_synthetic_alone():
    pack = write_pack(
        synthetic=True, data=[], cases=[{"id": "c", "task": "t", "must_include": ["x"]}]
    )
    assert ["Data:", "synthetic"] in [line.split() for line in bench("show", pack).out.splitlines()]
