import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import benchpack
from benchpack._spec.yaml_reader import parse_yaml
from support.command import REFUND_DESK, bench, write_pack

HEAD = "name: sample\nversion: 1.0.0\n"
CASE = "cases:\n  - {id: a, task: t, must_include: [x]}\n"


def refusal(text, files=None):
    folder = write_pack(files={"pack.yaml": text, **(files or {})})
    return bench("run", folder, code=2).err


def test_all_errors_come_at_once_with_place_and_suggestion():
    source = (REFUND_DESK / "pack.yaml").read_text()
    for right, wrong in [
        ("limits:", "limts:"),
        ("permission: confirm", "permission: confrim"),
        ("kind: timeout", "kind: timout"),
        ("call: refund_order", "call: refund_ordr"),
        ("use: number", "use: numbr"),
        ("coverage: 2", "coverge: 2"),
    ]:
        source = source.replace(right, wrong, 1)
    data = {str(p.relative_to(REFUND_DESK)): p.read_bytes() for p in REFUND_DESK.rglob("*.*")}
    del data["pack.yaml"]
    message = refusal(source, data)
    for right in ("limits", "confirm", "timeout", "refund_order", "number", "coverage"):
        assert f'Did you mean "{right}"?' in message
    line = source[: source.index("refund_ordr")].count("\n") + 1
    assert f'pack.yaml:{line}:16: case "refund-approved": unknown tool "refund_ordr"' in message
    assert message.count("pack.yaml:") == 6
    assert not Path("runs").exists()


def test_duplicate_key_names_both_lines():
    text = HEAD + "cases:\n  - id: a\n    scorers: []\n    task: t\n    scorers: []\n"
    assert '"scorers" appears twice, on lines 5 and 7' in refusal(text)


def test_numbers_given_for_text_keep_their_spelling():
    assert '"1.10" is not a version' in refusal("name: sample\nversion: 1.10\n" + CASE)
    text = HEAD + "cases:\n  - {id: 007, task: 2025-01-01, must_include: [1.10, no, 1e3]}\n"
    case = benchpack.load(write_pack(files={"pack.yaml": text})).cases[0]
    assert (case.id, case.task, case.must_include) == ("007", "2025-01-01", ("1.10", "no", "1e3"))


BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)
)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is not a pack"),
        (BOMB, "aliases expand to more than"),
        ("a: " + "[" * 100 + "]" * 100, "nested deeper than 64"),
        ("a: &a [*a]", "unknown alias"),
        (HEAD + "cases:\n\t- id: a", "Indent with spaces"),
        (HEAD + "system: a: b", "Quote text"),
        (HEAD + "system: !include x\n", "tags such as"),
        (HEAD + "system: \x00\n", "not valid YAML"),
        (HEAD + "cases: []", "there are no cases"),
        (HEAD + "spec: 2\nnovelty: 1\n" + CASE, "Upgrade benchpack"),
        (HEAD + CASE + "  - {id: A, task: t}", "an earlier case has this id"),
        (HEAD + "cases: [{id: a, task: t, must_not_do: [lie]}]", 'no rule enforces "lie"'),
        (HEAD + "cases: [{id: a, task: t}]", "nothing would score 1 case (a)"),
        (HEAD + "data: [{path: ../x}]\n" + CASE, "not a path inside"),
        (HEAD + "data: [{path: pack.yaml}]\n" + CASE, "cannot be data"),
        (HEAD + "data: [{path: missing.csv}]\n" + CASE, "has no file or folder"),
        (HEAD + "limits: {steps: 0}\n" + CASE, '"steps" must be greater than or equal to 1'),
        (HEAD + "vars: {city: Oslo}\nsystem: '{{cty}}'\n" + CASE, 'Did you mean "city"?'),
    ],
    ids=lambda each: each[-25:],
)
def test_bad_packs_are_refused_with_the_cause(text, cause):
    assert cause in refusal(text)


def test_variants_and_vars():
    variants = {"north": {"vars": {"city": "Oslo"}}, "south": {"vars": {"city": "Rome"}}}
    folder = write_pack(variants=variants, cases=[{"id": "a", "task": "Visit {{city}}."}])
    assert benchpack.load(folder).cases[0].task == "Visit Oslo."
    assert benchpack.load(folder, variant="south").cases[0].task == "Visit Rome."
    assert benchpack.load(folder, vars={"city": "Bern"}).cases[0].task == "Visit Bern."
    assert 'Did you mean "south"?' in bench("run", folder, "--variant", "soth", code=2).err


def test_braces_stay_text_in_a_pack_without_vars():
    folder = write_pack(cases=[{"id": "a", "task": "Explain {{name}}."}])
    assert benchpack.load(folder).cases[0].task == "Explain {{name}}."


CASES = [
    {"id": "a", "task": "Where is Zürich, then?", "must_include": ["Switzerland"]},
    {"id": "b", "task": "Two\nlines", "must_include": ["x", "y"], "scoring": {"coverage": 2}},
]
CSV = (
    'id,task,must_include,scoring\na,"Where is Zürich, then?",Switzerland,\n'
    'b,"Two\nlines","[""x"", ""y""]","{""coverage"": 2}"\n'
)
SHEET = (
    "My cases;;;\n;;;\nID;Task;Must Include;Scoring\na;Where is Zürich, then?;Switzerland;\n;;;\n"
    'b;"Two\nlines";"[""x"", ""y""]";"{""coverage"": 2}"\n'
)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("cases.json", json.dumps(CASES, indent="\t").encode("utf-16")),
        ("cases.yaml", json.dumps({"cases": CASES})),
        ("cases.jsonl", "\r\n\r\n".join(map(json.dumps, CASES)).encode("utf-8-sig")),
        ("cases.csv", CSV),
        ("cases.csv", CSV.replace("\n", "\r\n").encode("utf-8-sig")),
        ("cases.csv", SHEET.encode("cp1252")),
    ],
    ids=range(6),
)
def test_case_files_as_people_save_them(name, content):
    inline = benchpack.load(write_pack("inline", cases=CASES))
    assert benchpack.load(write_pack(files={name: content}, cases=name)).cases == inline.cases


def test_errors_in_case_files_name_their_lines():
    lines = '{"id": "a", "task": "t"}\n\n{"id": "b", "tsk": "t"}\n{"id": \n'
    message = refusal(HEAD + "cases: cases.jsonl", {"cases.jsonl": lines})
    assert 'cases.jsonl:3:1: case "b": unknown key "tsk"' in message
    assert "cases.jsonl:4:" in message


TEXT = st.text(st.characters(exclude_categories=["Cs"], max_codepoint=0xFFFF), max_size=12)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(10**9), 10**9) | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=10,
)


@given(VALUES)
def test_the_reader_agrees_with_json(value):
    assert parse_yaml(json.dumps(value), "x")[0] == value


def _places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from _places(value[key], (*path, key))


@settings(max_examples=25)
@given(st.data())
def test_any_value_in_any_place_loads_or_is_refused_with_a_place(data):
    pack = json.loads(json.dumps(parse_yaml((REFUND_DESK / "pack.yaml").read_text(), "x")[0]))
    pack |= {"vars": {"a": "b"}, "variants": {"v": {"data": pack["data"]}}, "default_variant": "v"}
    *parents, last = data.draw(st.sampled_from(list(_places(pack))[1:]))
    holder = pack
    for key in parents:
        holder = holder[key]
    holder[last] = data.draw(VALUES)
    files = {"data/orders.csv": "a\n1", "data/policies/returns.md": "x"}
    try:
        assert benchpack.load(write_pack(files=files | {"pack.yaml": json.dumps(pack)})).cases
    except benchpack.BenchError as error:
        assert all("pack.yaml:" in problem.place for problem in error.problems)
