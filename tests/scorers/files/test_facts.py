import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchpack._workspace.sql import SqlError


@pytest.fixture
def states(score):
    return lambda text, **fact: score("facts", text, facts={"it": fact}).verdict == "pass"


@pytest.mark.parametrize("number", ["146486", "146,486", "146 486", "146.486,0", "**146'486**"])
def test_spellings_of_a_number(states, number):
    assert states(f"Rows: {number}\n100 of them are odd.", expect=146486)


def test_other_numbers_do_not_count(states):
    assert not states("37 trips, -7 fares, on 2025-07-07", expect=7)
    assert not states("about 35.8 million", expect=35807453)
    assert states("about 35.8 million", expect=35807453, rel=0.01)


@pytest.mark.parametrize(
    "period",
    [
        "2025-01-01 00:00:03 to 2025-09-30T23:59:00",
        "2025/1/1-2025/9/30",
        "01/01/2025 - 09/30/2025",
        "1.1.2025 to 30.09.2025",
        "January 1, 2025 through Sept. 30th, 2025",
        "Jan 1 – Sep 30, 2025",
        "the 1st of January to 30 September 2025",
        "**01-Jan-2025** and **30-Sep-2025**",
        "January–September 2025",
        "2025-01 to 2025-09",
    ],
)
def test_spellings_of_a_period(states, period):
    days = ["2025-01-01", "2025-09-30", "2025-01-10", "2024-01-01", "2025-09-03"]
    assert [states(f"From {period}.", expect=day) for day in days] == [True] * 2 + [False] * 3


def test_file_names_are_no_dates(states):
    assert not states("trips_2025-01 through 2025-09", expect="2025-01-01")


@given(st.dates().filter(lambda day: day.year >= 1000), st.data())
def test_any_date_is_found(score, day, data):
    form = data.draw(st.sampled_from(["%F", "%d/%m/%Y", "%m/%d/%Y", "%B %d, %Y", "%d %b %Y"]))
    facts = {"day": {"expect": day.isoformat()}}
    assert score("facts", f"It was on {day:{form}}.", facts=facts).verdict == "pass"


def test_phrases_and_patterns(states):
    fact = {"any": ["fare_amount", "tip", "tolls"], "at_least": 2}
    assert states("`Fare_Amount` and the tip", **fact)
    assert not states("fare_amount, fare_amount, multiple", **fact)
    assert states("Negative fares", pattern="(?i)negative")
    assert not states("", pattern=".*")


def test_credit_evidence_and_pitfalls(score):
    facts = {
        "rows": {"expect_sql": "SELECT 9000"},
        "day": {"expect_sql": "SELECT DATE '2025-01-31'"},
    }
    pitfalls = {"one-file": "Count: 1000", "silent": "It is 2025-01-31."}
    result = score("facts", "1,000 rows until 31 Jan 2025", facts=facts, pitfalls=pitfalls)
    assert (result.value, result.pitfalls) == (0.5, ["one-file"])
    assert "rows: expected 9000, found 1,000" in result.evidence


def test_a_copy_of_the_task_states_nothing(score):
    task = "Say whether there are negative fares."
    assert score("facts", task, task=task, facts={"it": {"any": "negative"}}).value == 0


def test_a_fact_needs_numbers_or_dates(states):
    with pytest.raises(SqlError, match='The fact "it" needs'):
        states("Bern", expect_sql="SELECT 'Bern'")
