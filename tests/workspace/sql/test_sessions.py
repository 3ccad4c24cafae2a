import asyncio
import json

import pytest

from benchpack._workspace.sql import Rows, SqlError, SqlSession
from benchpack._workspace.sql.common import SetupError


def test_several_statements_give_the_rows_of_the_last_or_of_each(session, wait):
    sql = "-- a view\nCREATE OR REPLACE VIEW v AS FROM 'data/ord*.csv'; SELECT id FROM v; -- done"
    assert wait(session.run(sql)) == Rows(["id"], [[1], [2]], more=False)
    assert [result.rows for result in wait(session.run_all(sql))] == [[], [[1], [2]]]


def test_parameters_are_bound_and_each_statement_takes_its_own(rows):
    text = "'); DROP TABLE orders; --"
    sql = "INSERT INTO orders VALUES ($id, 1); SELECT $Text, count(*) FROM orders"
    assert rows(sql, {"id": 3, "text": text, "unused": 0}) == [[text, 3]]
    with pytest.raises(SqlError, match=r"No value was given for \$id"):
        rows("SELECT $id")


@pytest.mark.parametrize(
    ("sql", "value"),
    [
        ("1.50", 1.5),
        ("12::DECIMAL(38, 0)", 12),
        ("1.1::FLOAT", 1.1),
        ("(1::HUGEINT << 100)", 2**100),
        ("['nan'::DOUBLE, 'inf', '-inf']", ["NaN", "inf", "-inf"]),
        ("DATE '2025-01-02'", "2025-01-02"),
        ("TIMESTAMP '2025-01-02 03:04:05'", "2025-01-02T03:04:05"),
        ("TIMESTAMPTZ '2025-01-02 03:00:00+02'", "2025-01-02T01:00:00+00:00"),
        ("-INTERVAL 90 MINUTE", "-1:30:00"),
        ("{'a': MAP {1: [TIME '01:02:03']}}", {"a": {"1": ["01:02:03"]}}),
        (r"'a\xFF'::BLOB", r"a\xff"),
        ("'Zürich 東京'", "Zürich 東京"),
    ],
)
def test_values_are_strict_json(rows, sql, value):
    assert json.dumps(rows(f"SELECT {sql}"), allow_nan=False) == json.dumps([[value]])


def test_every_type_of_duckdb_gives_json_or_a_plain_error(rows):
    for name, *_ in rows("DESCRIBE FROM test_all_types()"):
        try:
            json.dumps(rows(f'SELECT "{name}" FROM test_all_types()'), allow_nan=False)
        except SqlError as error:
            assert "VARCHAR" in str(error), name


def test_rows_past_the_limit_are_flagged_and_a_change_still_completes(session, wait, rows):
    assert wait(session.run("FROM range(10000000000000)", max_rows=2)).more
    assert not wait(session.run("FROM range(2)", max_rows=2)).more
    rows("INSERT INTO orders SELECT range, 0 FROM range(9998) RETURNING *", max_rows=1)
    assert rows("SELECT count(*) FROM orders") == [[10_000]]


def test_check_binds_and_leaves_nothing(session, wait, rows, folder):
    for sql in (
        "CREATE TABLE t AS FROM orders; SELECT total FROM t",
        "DELETE FROM orders WHERE id = $id",
        "EXPLAIN ANALYZE DELETE FROM orders",
        "COPY orders TO 'out.csv'; COMMIT; DROP TABLE orders; PRAGMA version",
        "PIVOT orders ON id USING sum(total)",
    ):
        wait(session.check(sql))
    with pytest.raises(SqlError, match="totl"):
        wait(session.check("SELECT totl FROM orders"))
    assert rows("SHOW TABLES") == [["orders"]]
    assert rows("SELECT count(*) FROM orders") == [[2]]
    assert not (folder / "out.csv").exists()


def test_a_failed_transaction_is_rolled_back_and_the_session_goes_on(rows):
    with pytest.raises(SqlError, match="no stock"):
        rows("BEGIN; DELETE FROM orders; SELECT error('no stock'); COMMIT")
    assert rows("SELECT count(*) FROM orders") == [[2]]


def test_a_later_session_in_the_same_folder_starts_clean(pool, wait, folder):
    first = SqlSession(pool, folder)
    wait(first.run("CREATE TABLE a (x INT); CREATE TEMP TABLE b (x INT); SET VARIABLE c = 1"))
    wait(first.run("CREATE MACRO d() AS 1; CREATE SCHEMA e; USE e; BEGIN; CREATE TABLE f (x INT)"))
    wait(first.close())
    second = SqlSession(pool, folder)
    assert wait(second.run("SHOW ALL TABLES")).rows == []
    assert wait(second.run("SELECT getvariable('c'), current_schema()")).rows == [[None, "main"]]
    with pytest.raises(SqlError, match="does not exist"):
        wait(second.run("SELECT d()"))


def test_closing_a_session_keeps_its_worker(pool, wait, folder, rows):
    rows("CREATE TABLE luck AS SELECT random() AS r")
    before = rows("FROM luck")  # a replay after the worker's death would draw again
    other = SqlSession(pool, folder)
    wait(other.run("SELECT 1"))
    wait(other.close())
    assert rows("FROM luck") == before


def test_sessions_that_share_a_worker_keep_their_own_folder_and_tables(pool, wait, tmp_path):
    async def play(number):
        folder = tmp_path / str(number)
        folder.mkdir()
        session = SqlSession(pool, folder)
        await session.run(f"CREATE TABLE t AS SELECT {number} AS n; COPY t TO 'n.csv'")
        result = await session.run("SELECT * FROM t, 'n.csv'")
        await session.close()
        return result.rows

    async def play_all():
        return await asyncio.gather(*map(play, range(5)))

    assert wait(play_all()) == [[[number, number]] for number in range(5)]


def test_a_broken_setup_is_told_apart_from_a_broken_statement(pool, wait, folder):
    with pytest.raises(SetupError, match=r"absent\.csv"):
        wait(SqlSession(pool, folder, setup="CREATE TABLE t AS FROM 'absent.csv'").run("SELECT 1"))
