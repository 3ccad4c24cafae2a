"""Loading typed answers: merging, digests, reserved names and what is refused."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

import benchpack
from support.command import BENCH, bench, call, say, write_pack

SIZE = {"type": "integer", "expect": 380}
OWN_SUBMIT = {"name": "submit", "description": "Send it.", "returns": "Sent."}
PAGES = {"data": [{"path": "pages"}], "files": {"pages/returns.md": "Within 30 days."}}


def one_case(answer, pack=None, **keys):
    case = {"id": "a", "task": "Do it.", "answer": answer, **keys}
    return write_pack(cases=[case], **pack or {})


def outcomes(pack, *flags):
    bench("run", pack, "--out", "run", *flags)
    return {each.case_id: each.outcome for each in benchpack.open_bundle("run").results()}


@pytest.mark.parametrize(
    ("field", "pack", "words"),
    [
        ({"type": "integer", "expect": "many"}, {}, "does not fit"),
        ({"enum": ["a"], "expect": "a", "accept": ["b"]}, {}, '"b" does not fit'),
        ({"expect": None, "expect_sql": "SELECT 1"}, {}, "Keep one"),
        ({"type": "integer", "expected": 1}, {}, 'Did you mean "expect"'),
        ({"type": "int", "expect": 1}, {}, "integer"),
        ({"type": [{}], "enum": 3, "expect": 1}, {}, 'field "x"'),
        ({"type": "array", "items": {"expect": 1}, "expect": []}, {}, "which the agent sees"),
        ({"const": 1, "expect": 1}, {}, "would show the agent"),
        ({"expect_state": "SELECT 1"}, {}, "no state"),
        ({"expect": 30, "cite": ["return"]}, PAGES, 'Did you mean "returns"'),
        ({"expect": 30, "cite": []}, {}, "no page to cite"),
        ({"type": "integer"}, {}, "nothing else scores"),
        (380, {}, "must describe a field"),
        (SIZE, {"tools": [OWN_SUBMIT]}, "the pack has its own"),
        (SIZE, {"scorers": [{"use": "equals", "name": "answer", "expect": "a"}]}, "another"),
        (SIZE, {"scorers": [{"use": "answer"}]}, "is not listed"),
    ],
)
def test_a_mistake_is_refused_with_its_place(field, pack, words):
    error = bench("run", one_case({"x": field}, pack), code=2).err
    assert re.search(r"pack\.yaml:\d+:\d+", error)
    assert words in " ".join(error.split())


@pytest.mark.parametrize(
    ("field", "words"),
    [
        ({"expect_sql": "FROM range(2)"}, "gives 2 rows"),
        ({"expect_sql": "SELECT 'many'"}, "does not fit"),
        ({"expect_state": "SELECT 1, 2"}, "gives 2 columns"),
        ({"expect_state": "SELEC 1"}, "syntax error"),
    ],
)
def test_a_query_that_cannot_fill_its_field_stops_the_run(field, words):
    answer, state = {"x": {"type": "integer", **field}}, {"state": "CREATE TABLE t (id INT)"}
    error = bench("run", one_case(answer, state, solution=[say("Hi.")]), code=2).err
    assert 'field "x"' in error
    assert words in " ".join(error.split())


def test_a_mistake_in_the_packs_form_is_reported_once():
    cases = [{"id": name, "task": "Do it."} for name in "ab"]
    pack = write_pack(answer={"x": {"type": "integer", "expect": "many"}}, cases=cases)
    assert bench("run", pack, code=2).err.count("does not fit") == 1


@pytest.mark.parametrize("ending", ["csv", "jsonl"])
def test_a_case_file_merges_over_the_packs_form(ending):
    shared = {"n": {"type": "integer", "expect": None}, "code": {"type": "string"}}
    cases = {
        "var": ({"n": {"expect": "{{rooms}}"}}, {"n": 7}),
        "query": ({"n": {"expect_sql": "SELECT 2"}}, {"n": 2}),
        "digits": ({"code": {"expect": 4417}}, {"n": None, "code": "4417"}),
        "guess": ({}, {"n": 1}),
    }
    rows = [
        {"id": name, "task": "Do it.", "answer": answer, "solution": [call("submit", **form)]}
        for name, (answer, form) in cases.items()
    ]
    text = "\n".join(map(json.dumps, rows))
    if ending == "csv":
        cells = [[json.dumps(row[key]) for key in ("answer", "solution")] for row in rows]
        lines = [",".join('"{}"'.format(cell.replace('"', '""')) for cell in two) for two in cells]
        text = "id,task,answer,solution\n"
        text += "\n".join(f"{name},Do it.,{line}" for name, line in zip(cases, lines, strict=True))
    name = f"cases.{ending}"
    pack = write_pack(files={name: text}, answer=shared, vars={"rooms": 3}, cases=name)
    assert outcomes(pack, "--var", "rooms=7") == dict.fromkeys(cases, "pass") | {"guess": "fail"}


def test_a_form_bears_on_the_digests_of_the_cases_that_it_reaches():
    def digests(shared=None, **keys):
        cases = [{"id": name, "task": "Do it.", "must_include": ["x"]} for name in "ab"]
        cases[0] |= keys
        pack = benchpack.load(write_pack(cases=cases, **{"answer": shared} if shared else {}))
        return [pack.case_digest(case) for case in pack.cases]

    a, b = digests()
    assert digests(alternatives={"short": [say("x")]}, waive={"mutants": "None fit."}) == [a, b]
    fields = [{}, {"expect": None}, {"expect": 0}, {"abs": 1}]
    own = [digests(answer={"x": field}) for field in fields]
    assert len({a, *(first for first, _ in own)}) == 5
    assert {second for _, second in own} == {b}
    assert not {a, b} & set(digests({"x": {}}))
    assert (
        digests({"x": {"type": "integer"}}, answer={"x": {"expect": 380}})[0]
        == (digests(answer={"x": SIZE})[0])
    )


def test_the_names_are_reserved_only_in_cases_with_a_form():
    own = {"use": "called", "name": "answer", "tool": "submit"}
    typed = {"answer": {"x": SIZE}, "tools": [], "scoring": {"answer": 2}}
    cases = [
        {"id": "own", "task": "Do it.", "scorers": [own], "solution": [call("submit")]},
        {"id": "typed", "task": "Do it.", **typed, "solution": [call("submit", x=380)]},
    ]
    assert outcomes(write_pack(tools=[OWN_SUBMIT], cases=cases)) == {"own": "pass", "typed": "pass"}
    bench("run", one_case({"x": SIZE}, tools=["submit"], solution=[call("submit", x=380)]))
    unformed = one_case(None, must_include=["x"], alternatives={"b": [call("submit")]})
    assert 'unknown tool "submit"' in bench("run", unformed, code=2).err


def test_a_plug_in_keeps_the_kind_answer():
    info = Path("site", "mine-1.dist-info")
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: mine\nVersion: 1\n")
    target = "benchpack._scorers.text:Equals"
    (info / "entry_points.txt").write_text(f"[benchpack.scorers]\nanswer = {target}\n")
    theirs = {"use": "answer", "name": "theirs", "expect": "Yes"}
    steps = [call("submit", x=380), say("Yes.")]
    pack = one_case({"x": SIZE}, scorers=[theirs], solution=steps)
    environment = os.environ | {"PYTHONPATH": str(info.parent.resolve())}
    subprocess.run([*BENCH, "run", pack, "--out", "run"], env=environment, check=True)
    (result,) = benchpack.open_bundle("run").results()
    assert {each.scorer: each.verdict for each in result.scores} == {
        "answer": "pass",
        "theirs": "pass",
    }
