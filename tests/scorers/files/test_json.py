import pytest

EXPECT = {"total": 1250, "best": {"zone": "Bern", "open": True}, "hours": [7, 17]}
RIGHT = '{"total": 1250, "best": {"zone": "Bern", "open": true}, "hours": [7, 17]}'


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + RIGHT,
        f"[{RIGHT}]",
        '{"Hours": ["07", 17.0], "BEST": {"open": "true", "Zone": " bern"}, "total": "$1,250.00",'
        ' "note": null}',
    ],
)
def test_spelling_does_not_matter(score, content):
    assert score("json", content, file="a.json", expect=EXPECT).verdict == "pass"


@pytest.mark.parametrize(
    ("content", "value", "evidence"),
    [
        (RIGHT.replace("1250", "-1250"), 0.75, "total: expected 1250, got -1250"),
        (RIGHT.replace("1250", "1e999"), 0.75, "total: expected 1250, got Infinity"),
        (RIGHT.replace("1250", "9" * 400), 0.75, "total: expected 1250, got 999"),
        (RIGHT.replace("Bern", r"\ud800"), 0.75, "best.zone: expected Bern"),
        (RIGHT.replace("7, 17", "17, 7"), 0.75, "hours: expected [7, 17], got [17, 7]"),
        (RIGHT.replace("best", "worst"), 0.5, "best.zone: expected Bern, got nothing"),
        (f"[{RIGHT}, {RIGHT}]", 0, "got nothing"),
        (RIGHT.replace("1250", "NaN"), 0, "NaN is not a JSON value"),
        (RIGHT.replace("{", '{"total": 1, ', 1), 0, 'the key "total" has two values'),
        (RIGHT[:-1], 0, "a.json is not JSON"),
        ("[" * 200 + "]" * 200, 0, "nested too deeply"),
        ("[" * 100_000, 0, "nested too deeply"),
    ],
    ids=lambda each: str(each)[:20],
)
def test_credit_and_evidence(score, content, value, evidence):
    result = score("json", content, file="a.json", expect=EXPECT)
    assert (result.verdict, result.value) == ("fail", value)
    assert evidence in result.evidence


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        (RIGHT, "pass"),
        (f'Draft: {{"total": 1}}\n```json\n{RIGHT}\n```\nDone.', "pass"),
        (f"Using {{braces}}, it is {RIGHT} [1].", "pass"),
        (f'{RIGHT} No, wait: {{"total": 1}}', "fail"),
        ("", "fail"),
    ],
)
def test_json_in_an_answer(score, answer, verdict):
    assert score("json", answer, expect=EXPECT).verdict == verdict


def test_any_one_row_of_the_sql_is_right(score):
    options = {"expect_sql": "FROM (VALUES ('a', 100, 10), ('b', 200, 10)) t(zone, sum, n)"}
    options |= {"rel": 0.1, "exact": "n"}
    assert score("json", '{"zone": "b", "sum": 219, "n": 10}', **options).verdict == "pass"
    assert score("json", '{"zone": "b", "sum": 100, "n": 10}', **options).verdict == "fail"
    wrong = score("json", '{"zone": "c", "sum": 100, "n": 11}', **options)
    assert wrong.evidence == "zone: expected a or b, got c; n: expected 10, got 11"


def test_a_pitfall_is_named_by_its_wrong_value(score):
    options = {
        "expect": {"a": 1, "b": 2},
        "abs": 0.01,
        "pitfalls": {"gross": '{"a": 1, "b": 2.754}'},
    }
    assert score("json", '{"a": 1, "b": "2.75"}', **options).pitfalls == ["gross"]
    assert score("json", '{"a": 1, "b": 3}', **options).pitfalls == []
