"""Past a stated limit, the command names it."""

import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

import benchpack
from benchpack._base import limits
from benchpack._base.json_schema import validator_of
from benchpack._spec.yaml_reader import fewest_values, parse_yaml
from support.command import bench, call, say, write_pack

RUNAWAY, BAIT = "^(a|aa)+$", "a" * 60 + "!"
SCHEMA = {"type": "object", "properties": {"s": {"pattern": RUNAWAY}}}
BY_KEY = {"patternProperties": {RUNAWAY: {}}, "additionalProperties": False}
STACKED = "".join(f"- &a{n} {'[' * 40}{f'*a{n - 1}' if n else 'x'}{']' * 40}\n" for n in range(3))
HUGE = {"id": "a", "task": "t", "scorers": [{"use": "regex", "pattern": "(?:a{400}){400}"}]}


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("c.json", "[" * 100_000, "nested deeper than 64"),
        ("c.jsonl", '{"a":' * 100_000, "nested deeper than 64"),
        ("c.yaml", STACKED, "nested deeper than 64"),
        ("c.jsonl", "x\n" * 200_001, "more than 200,000 cases"),
        ("c.json", str([1] * 200_001), "more than 200,000 cases"),
        ("c.csv", "id,task\n" + "a,b\n" * 200_001, "more than 200,000 rows"),
        ("c.csv", "id,task" + "," * 10_000 + "\n" + "a,b\n" * 2_001, "20,000,000 cells"),
        ("c.json", json.dumps([HUGE]), "100,000 characters with its repeats"),
    ],
    ids=range(8),
)
def test_cases_past_a_limit_are_refused(name, content, words):
    assert words in bench("run", write_pack(files={name: content}, cases=name), code=2).err


def test_yaml_is_bounded_in_bytes_and_in_values(monkeypatch):
    folder = write_pack(files={"pack.yaml": "#" * (limits.YAML_BYTES + 1)})
    assert "limit of 16 MB" in bench("run", folder, code=2).err
    monkeypatch.setattr(limits, "YAML_VALUES", 50)
    assert "more than 50 values" in bench("run", write_pack(cases=[1] * 50), code=2).err


def test_a_runaway_pattern_costs_its_trial_wherever_it_stands(monkeypatch):
    monkeypatch.setattr(limits, "REGEX_SECONDS", 0.05)

    def delivers(schema, value):
        write = call("write_file", path="a.json", content=json.dumps(value))
        return {"deliverables": [{"path": "a.json", "schema": schema}], "solution": [write]}

    cases = {
        "when": {"user": [{"when": RUNAWAY, "say": "y"}], "solution": [say(BAIT)]},
        "parameters": {"solution": [call("t", s=BAIT)]},
        "schema": delivers(SCHEMA, {"s": BAIT}),
        "keys": delivers(BY_KEY, {BAIT: 1}),
    }
    tool = {"name": "t", "description": "d", "parameters": SCHEMA, "returns": ""}
    listed = [{"id": k, "task": "t", "must_include": "a", **v} for k, v in cases.items()]
    results = list(
        benchpack.run(write_pack(tools=[tool, {"use": "write_file"}], cases=listed)).results()
    )
    assert [result.outcome for result in results] == ["error"] * 4
    assert all("ran for more than" in result.model_dump_json() for result in results)


def test_timed_patterns_judge_as_jsonschema_does():
    from jsonschema import Draft202012Validator

    schema = {
        "properties": {"id": {"pattern": "^x*$"}},
        "patternProperties": {"^n_": {"type": "integer"}},
        "additionalProperties": False,
    }
    values = [{"id": ""}, {"id": "y"}, {"id": 1}, {"n_a": 1}, {"n_a": "1"}, {"other": 1}, []]
    theirs = list(map(Draft202012Validator(schema).is_valid, values))
    assert list(map(validator_of(schema).is_valid, values)) == theirs


def test_a_tools_output_is_cut_and_a_deep_deliverable_fails():
    tool = {"name": "t", "description": "d", "python": "t.py:long"}
    steps = [call("t"), call("write_file", path="a.json", content="[" * 65 + "]" * 65)]
    case = {"id": "a", "task": "t", "deliverables": [{"path": "a.json"}], "solution": steps}
    files = {"t.py": "def long():\n    return 'x' * 1_000_000\n"}
    bundle = benchpack.run(
        write_pack(files=files, tools=[tool, {"use": "write_file"}], cases=[case])
    )
    assert 99_500 < len(bundle.trial("a").tool_calls[0].text) <= 100_000
    (result,) = bundle.results()
    assert (result.outcome, result.scores[0].evidence) == ("fail", "a.json is nested too deeply")


@given(
    st.recursive(
        st.none() | st.integers(0, 9) | st.text("a ,:-[]{}&!?#\n", max_size=4),
        lambda inner: st.lists(inner) | st.dictionaries(st.text("ab:,", max_size=2), inner),
    ).filter(lambda data: isinstance(data, list | dict)),
    st.sampled_from([True, False, None]),
)
def test_the_quick_count_of_values_is_never_too_high(data, flow_style):
    writer, text = YAML(typ="safe"), io.StringIO()
    writer.default_flow_style = flow_style
    writer.dump(data, text)
    assert fewest_values(text.getvalue()) <= len(parse_yaml(text.getvalue(), "file")[1])


def test_the_quick_count_is_exact_for_a_plain_list():
    assert fewest_values("cases:\n" + "  - a\n" * 500) == 502


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_a_deliverable_with_too_many_rows_fails(ending):
    copy = call("execute_sql", sql=f"COPY (SELECT 1 AS n FROM range(1000100)) TO 'a.{ending}'")
    case = {"id": "a", "task": "t", "deliverables": [{"path": f"a.{ending}"}], "solution": [copy]}
    (result,) = benchpack.run(write_pack(tools=[{"use": "execute_sql"}], cases=[case])).results()
    assert result.outcome == "fail" and "1,000,000 rows" in result.reason
