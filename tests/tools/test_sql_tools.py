import json

import pytest

from benchpack._spec.tool_output import ToolError
from benchpack._workspace.resources import RunResources


def test_rows_come_as_csv_in_which_null_is_not_text(trial):
    sql = """SELECT NULL AS a, 'NULL' AS b, '' AS c, 'x,"y"' AS d, [1, 2] AS e, true AS f"""
    expected = 'a,b,c,d,e,f\nNULL,"NULL","","x,""y""","[1, 2]",true\n(1 row)'
    assert trial("execute_sql", sql=sql) == expected


def test_every_statement_shows_its_result_and_tables_last(trial):
    sql = "CREATE VIEW v AS FROM orders; DELETE FROM orders WHERE order_id = 1; SELECT 1 AS n"
    assert trial("execute_sql", sql=sql) == (
        "-- Statement 1\nOK\n\n-- Statement 2\nOK. Count: 1\n\n-- Statement 3\nn\n1\n(1 row)"
    )
    assert trial("execute_sql", sql="SELECT status FROM v") == "status\nshipped\n(1 row)"


def test_a_failure_says_how_far_the_call_got(trial):
    with pytest.raises(ToolError, match=r"(?s)absent.*statement 2; those before it have run"):
        trial("execute_sql", sql="CREATE TABLE t (n INT); FROM absent")


@pytest.mark.parametrize(
    ("sql", "hint"),
    [
        ("FROM range(100000000)", "OFFSET 100"),
        ("SELECT repeat('x', 900) FROM range(90)", "OFFSET 22"),
        ("SELECT repeat('x', 1000000)", "substr()"),
        ("SELECT " + ",".join(f"1 AS column_{n}" for n in range(3000)), "fewer columns"),
        ("SELECT repeat('x', 900) FROM range(90);" * 60, "The first 20 statements ran"),
    ],
    ids=["rows", "characters", "cell", "columns", "statements"],
)
def test_output_is_capped_and_says_how_to_get_the_rest(trial, sql, hint):
    shown = trial("execute_sql", sql=sql)
    assert len(shown) < 20_500
    assert hint in shown


@pytest.mark.parametrize(
    ("sql", "repeatable"),
    [
        ("FROM orders", True),
        ("DELETE FROM orders; SELECT 1", False),
        ("WITH d AS (DELETE FROM orders RETURNING *) FROM d", False),
        ("COPY orders TO 'a.csv'", False),
    ],
)
def test_only_a_call_without_effect_has_a_handle(trial, sql, repeatable):
    assert bool(trial.output("execute_sql", sql=sql).handle) == repeatable


def test_the_time_limit_is_an_option(trial):
    with pytest.raises(ToolError, match=r"0\.05 seconds"):
        trial({"use": "execute_sql", "seconds": 0.05}, sql="SELECT sum(1) FROM range(1e15::BIGINT)")


def test_validate_sql_finds_faults_and_runs_nothing(trial):
    assert trial("validate_sql", sql="DELETE FROM orders") == "The SQL is valid."
    with pytest.raises(ToolError, match="totl"):
        trial("validate_sql", sql="SELECT totl FROM orders")
    assert trial("execute_sql", sql="FROM orders").endswith("(2 rows)")


def test_what_real_models_sent_works(start, shared_data, tmp_path):
    (sample,) = (shared_data / "taxi-other").glob("*2025*.parquet")
    months = {f"data/yellow_tripdata_2025-0{month}.parquet": sample for month in range(1, 10)}
    copy = tmp_path / "sample.parquet"
    copy.write_bytes(sample.read_bytes())
    inputs = RunResources(dict.fromkeys(months, copy), tmp_path)
    sql_calls, refusals = 0, []
    for script in sorted((shared_data / "recorded").glob("*.json")):
        trial = start(inputs)
        for step in json.loads(script.read_text())["*"]:
            if "call" in step:
                sql_calls += step["call"] == "execute_sql"
                try:
                    trial(step["call"], **step["args"])
                except ToolError as error:
                    refusals.append((step["call"], str(error)))
    assert sql_calls == 93
    into_data = [text for tool, text in refusals if tool == "execute_sql"]
    assert ["top of the workspace instead" in text for text in into_data] == [True] * 3
    # One query that a model had validated fails in plain DuckDB too.
    (invalid,) = [text for tool, text in refusals if tool != "execute_sql"]
    assert 'Column "hour" does not exist' in invalid
