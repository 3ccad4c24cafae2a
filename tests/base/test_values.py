import pytest

from benchpack._base.values import Tolerance, same_argument, same_data, same_value


@pytest.mark.parametrize(
    ("actual", "expected", "as_value", "as_data", "as_argument"),
    [
        (3.0, 3, True, True, True),
        ("3", 3, True, True, True),
        ("3", 3.0, True, True, False),
        (0.1 + 0.2, 0.3, True, True, False),
        ("2025-01-31T08:00", "2025-01-31 08:00", True, True, False),
        ({"a": 1, "b": 2}, {"a": 1}, True, True, False),
        ("$1,250", 1250, True, False, False),
        ("ZÜRICH ", "Zürich", True, False, False),
        ("January 31, 2025", "2025-01-31", True, False, False),
        ({"Total Trips": [1]}, {"total_trips": [1]}, True, False, False),
        ("n/a", None, True, False, False),
        (1, True, True, False, True),
        ([2, 1], [1, 2], False, False, False),
        ([1], [1, 2], False, False, False),
        ({"a": 1}, {"a": 1, "b": None}, False, False, False),
        ([], {}, False, False, False),
        (4, 3, False, False, False),
    ],
)
def test_what_each_rule_lets_differ(actual, expected, as_value, as_data, as_argument):
    assert same_value(actual, expected) == as_value
    assert same_data(actual, expected) == as_data
    assert same_argument(actual, expected) == as_argument


def test_a_tolerance_reaches_nested_numbers():
    assert same_value({"a": [10.4]}, {"a": [10]}, Tolerance(abs=0.5))
    assert not same_value({"a": [10.6]}, {"a": [10]}, Tolerance(abs=0.5))
