import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchpack._base.strict_json import Forbidden, TooDeep, parse_arguments, read_json

SCALARS = st.none() | st.booleans() | st.integers() | st.text(max_size=5)
VALUES = st.recursive(
    SCALARS | st.floats(allow_nan=False, allow_infinity=False),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=8,
)


@given(VALUES)
def test_json_reads_back(value):
    text = json.dumps({"a": value})
    assert read_json(text) == {"a": value}
    assert parse_arguments(text) == ({"a": value}, None)


@pytest.mark.parametrize("text", ['{"a": NaN}', '{"a": -Infinity}', '{"a": 1,}', "{'a': 1}"])
def test_what_is_not_json_is_refused(text):
    with pytest.raises((Forbidden, json.JSONDecodeError)):
        read_json(text)
    assert parse_arguments(text)[1].startswith("not valid JSON")


def test_a_repeated_key():
    with pytest.raises(Forbidden, match="appears twice"):
        read_json('{"a": 1, "a": 1}')
    assert read_json('{"a": 1, "a": 1}', allow_equal_duplicates=True) == {"a": 1}
    with pytest.raises(Forbidden, match="two values"):
        read_json('{"a": 1, "a": 2}', allow_equal_duplicates=True)
    assert parse_arguments('{"a": 1, "a": 2}') == ({"a": 2}, None)


def test_depth_counts_the_containers_around_a_value():
    assert read_json('[{"a": 1}, [2], [3]]', max_depth=2) == [{"a": 1}, [2], [3]]
    for text in '[{"a": [1]}]', "[" * 100_000:
        with pytest.raises(TooDeep):
            read_json(text, max_depth=2)


def test_arguments_are_an_object_of_finite_numbers_or_blank():
    assert parse_arguments(" ") == ({}, None)
    assert parse_arguments("[1]") == (None, "not a JSON object: [1]")
    assert parse_arguments('{"a": 1e999}')[0] is None
