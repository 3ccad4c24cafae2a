import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchpack._base.numbers import close, find_numbers, parse_number
from support.command import say
from support.scoring import case, mislabelled, scores

RIGHT = [
    ({"expect": 1250}, "$1,250.00"),
    ({"expect": "1,250"}, "It is USD 1250."),
    ({"expect": 1250.5}, "1 250,5 €"),
    ({"expect": -8}, "It fell to −8."),
    ({"expect": -8}, "Net: ($8)"),
    ({"expect": 8}, "There are eight (8)."),
    ({"expect": 12}, "12%"),
    ({"expect": 0.12}, "12 percent"),
    ({"expect": 1000}, "1e3"),
    ({"expect": 1200000}, "$1.2 million"),
    ({"expect": 0.75}, "3/4"),
    ({"expect": 1250}, r"\[ \boxed{1{,}250} \]"),
    ({"expect": 20}, "between 10-20"),
    ({"expect": 5}, "on 2027-01-05"),
    ({"expect": 42}, "答案是42个"),
    ({"expect": 30}, "**30** days in Q3 [07-returns] [2]"),
    ({"expect": 7}, "[7]"),
    ({"expect": 7}, "There are seven."),
    ({"expect": 7, "pick": "first"}, "7, not 8"),
    ({"expect": 7, "pick": "any"}, "6, 7 or 8"),
    ({"expect": 7, "pattern": r"Total: (\S+)"}, "Total: 7 in 3 boxes"),
    ({"expect": 1, "abs": 0.01}, "1.01"),
    ({"expect": 200, "rel": 0.01}, "198"),
]
WRONG = [
    ({"expect": 7}, "37"),
    ({"expect": -8}, "8"),
    ({"expect": 8}, "-$8"),
    ({"expect": -20}, "10–20"),
    ({"expect": 7}, "7 million"),
    ({"expect": 4}, "3/4"),
    ({"expect": 7}, "7, not 8"),
    ({"expect": 0}, "I do not know."),
    ({"expect": 1}, "No one knows."),
    ({"expect": 100}, "two hundred"),
    ({"expect": 2}, "two hundred"),
    ({"expect": 7, "pattern": r"Total: (\S+)"}, "7"),
    ({"expect": 1, "abs": 0.01}, "1.011"),
    ({"expect": 10**17}, str(10**17 + 1)),
    ({"expect": 7}, "7" * 5000),
]


def test_numbers_are_compared_by_value():
    assert mislabelled(lambda p: case({"use": "number", **p[0]}, p[1]), RIGHT, WRONG) == []


def test_a_query_gives_the_value_and_a_wrong_one_names_its_pitfall():
    scorer = {"use": "number", "expect_sql": "SELECT sum(n) FROM 'n.csv'"}
    pitfalls = {"counts": [say("There are 2")], "averages": [say("3.5")]}
    got = scores(
        files={"n.csv": "n\n3\n4\n"},
        data=[{"path": "n.csv"}],
        right=case(scorer, "7"),
        wrong=case(scorer, "It is 2.0.", pitfalls=pitfalls),
    )
    assert got.passed == ["right"]
    expected = 'expected 7, got 2.0 (the last number); same as the pitfall "counts"'
    assert (got["wrong"].evidence, got["wrong"].pitfalls) == (expected, ["counts"])


@pytest.mark.parametrize(
    ("cell", "usual", "with_decimal_comma"),
    [
        ("1,250", 1250, 1.25),
        ("1.250", 1.25, 1250),
        ("1.250,5", 1250.5, 1250.5),
        ("0.125", 0.125, 0.125),
        ("1,25,000", 125000, 125000),
        ("CHF 1’250.50", 1250.5, 1250.5),
        (" (8) ", -8, -8),
        ("12 %", 12, 12),
        *((cell, None, None) for cell in ["", "nan", "1e999", "1,2,3", "2027-01-05", "8 m", "--8"]),
    ],
)
def test_a_cell_is_one_number_or_none(cell, usual, with_decimal_comma):
    assert parse_number(cell) == usual
    assert parse_number(cell, decimal_comma=True) == with_decimal_comma


@given(st.integers(-(10**13), 10**13), st.sampled_from([",.", ".,", " ,", "'."]))
def test_amounts_survive_each_convention(cents, marks):
    written = f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert parse_number(written) == cents / 100
    assert [found.value for found in find_numbers(f"It is {written}.")] == [cents / 100]


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_floats_survive_their_repr(value):
    assert parse_number(repr(value)) == value


@given(st.text("0123456789.,-+eE %$()/x k", max_size=25))
def test_what_is_found_is_finite_and_stands_where_it_says(text):
    for found in find_numbers(text):
        assert text[found.start : found.end] == found.text
        assert all(map(math.isfinite, found.readings))


def test_close_forgives_float_noise_only():
    assert close(0.1 + 0.2, 0.3)
    assert not close(1e-15, 0)
    assert not close(10**12 + 0.01, 10**12)
    assert not close(math.nan, 1, abs=5)


def test_each_gsm8k_solution_ends_in_its_answer(shared_data):
    lines = (shared_data / "evalsets" / "gsm8k_test.jsonl").read_text().splitlines()
    for solution in (json.loads(line)["answer"] for line in lines):
        assert find_numbers(solution)[-1].value == int(solution.split("####")[1].replace(",", ""))
    assert len(lines) == 1319
