import json
import os
from pathlib import Path

import pytest

from benchpack._base.errors import BenchError
from benchpack._workspace.sql import SqlError

FILES = {"data/orders.csv": "id,total\n1,10\n2,32\n", "data/docs/a.md": "A", "pack.yaml": "secret"}
ORDERS = {"path": "data/orders.csv"}
DOUBLED = {"path": "data/doubled.parquet", "sql": "SELECT 2 * total AS n FROM 'data/orders.csv';"}
STATE = "CREATE TABLE orders AS FROM 'data/orders.csv'"


def test_no_data_touches_no_disk(cached, home):
    assert cached(pool=None).files == {}
    assert not home.exists()


def test_own_files_and_folders_are_private_copies(cached, home):
    data = cached(ORDERS, {"path": "data/docs"}, files=FILES)
    assert {path: file.read_text() for path, file in data.files.items()} == {
        path: FILES[path] for path in ("data/orders.csv", "data/docs/a.md")
    }
    for path, file in data.files.items():
        assert file.is_relative_to(home)
        assert not file.samefile(Path("pack", path))


@pytest.mark.parametrize(
    ("items", "message"),
    [
        ([{"path": "data/order"}], "no such file or folder"),
        ([ORDERS | {"sha256": "0" * 64}], "does not have the sha256"),
        ([ORDERS, ORDERS | {"sql": "SELECT 1"}], "two data items claim this path"),
        ([DOUBLED, ORDERS], "listed before it"),
        ([{"path": "x.csv", "sql": "SELEC 1"}], "x.csv: its sql failed"),
    ],
)
def test_bad_items_are_named(cached, items, message):
    with pytest.raises(BenchError, match=message):
        cached(*items, files=FILES)


def test_generating_sql_is_confined(cached):
    outside = Path("pack/pack.yaml").absolute()
    with pytest.raises(BenchError, match="Permission"):
        cached({"path": "x.csv", "sql": f"FROM read_text('{outside}')"}, files=FILES)


def test_cached_data_and_a_cached_query_need_no_sql(cached, wait):
    sql = "SELECT sum(n) AS n FROM 'data/*.parquet'"
    first = cached(ORDERS, DOUBLED, files=FILES)
    assert wait(first.query(sql)).rows == [[84]]
    second = cached(ORDERS, DOUBLED, files=FILES, pool=None)
    assert second.hashes == first.hashes
    assert wait(second.query(sql)) == wait(first.query(sql))


def test_changed_data_or_state_is_not_answered_from_the_cache(cached, wait):
    def total(files, state):
        data = cached(ORDERS, DOUBLED, files=files, state=state)
        sql = "SELECT (SELECT sum(total) FROM orders), sum(n) FROM 'data/doubled.parquet'"
        return wait(data.query(sql)).rows

    assert total(FILES, STATE) == [[42, 84]]
    assert total(FILES, STATE + " WHERE id = 1") == [[10, 84]]
    assert total({"data/orders.csv": "id,total\n1,5\n"}, STATE) == [[5, 10]]


def test_each_query_sees_the_starting_state(cached, wait):
    data = cached(ORDERS, files=FILES, state=STATE)
    assert wait(data.query("DELETE FROM orders; SELECT count(*) FROM orders")).rows == [[0]]
    assert wait(data.query("SELECT count(*) FROM orders")).rows == [[2]]


def test_a_cut_result_is_an_error(cached, wait):
    with pytest.raises(SqlError, match="too large"):
        wait(cached().query("SELECT repeat('x', 40000000) FROM range(2)"))


@pytest.mark.parametrize("path", ["data/orders.csv", "data/doubled.parquet"])
@pytest.mark.parametrize("damage", ["same size", "gone", "stamp"])
def test_a_damaged_entry_is_made_again(cached, path, damage):
    file = cached(ORDERS, DOUBLED, files=FILES).files[path]
    sound = file.read_bytes()
    if damage == "same size":
        file.write_bytes(bytes(len(sound)))
        os.utime(file, (1, 1))
    elif damage == "gone":
        file.unlink()
    else:
        file.with_name("stamp.json").write_text("[1")
    assert cached(ORDERS, DOUBLED, files=FILES).files[path].read_bytes() == sound


def test_a_touched_entry_is_checked_and_kept(cached):
    os.utime(cached(ORDERS, DOUBLED, files=FILES).files[DOUBLED["path"]], (1, 1))
    assert cached(ORDERS, DOUBLED, files=FILES, pool=None).files[DOUBLED["path"]].exists()


def test_generated_formats(cached):
    sql = "SELECT sum(2) AS n, 'é' AS s -- a remark"
    data = cached(*({"path": f"x.{end}", "sql": sql} for end in ("csv", "json", "jsonl")))
    assert data.files["x.csv"].read_text("utf-8") == "n,s\n2,é\n"
    assert json.loads(data.files["x.json"].read_bytes()) == [{"n": 2, "s": "é"}]
    assert json.loads(data.files["x.jsonl"].read_bytes()) == {"n": 2, "s": "é"}


def test_generated_data_is_identified_by_its_rows(cached):
    def identity(sql):
        return cached({"path": "x.parquet", "sql": sql}).hashes["x.parquet"]

    rows = """SELECT i, i / 3 AS f, nullif('t' || i % 7, 't0') AS s, i % 2 = 0 AS b, [i] AS l,
        DATE '2025-01-01' + i::INT AS d, make_timestamp(i) AS t, i * 1.5 AS m FROM range(50) r(i)"""
    # Pinned, so that a new version of DuckDB or Arrow cannot move it unseen.
    pinned = "1544ff4197a2d8d6668e5c122ae0e2760e17a14165aeb5e50b8c6aa66382c81b"
    assert identity(rows) == identity(rows + " ORDER BY i DESC") == pinned
    changes = ["i + 1 AS i", "-f AS f", "coalesce(s, '') AS s", "NOT b AS b", "l || l AS l"]
    changes += ["d + 1 AS d", "t + INTERVAL 1 DAY AS t", "m * 2 AS m", "49 - i AS i"]
    others = [f"SELECT * REPLACE ({change}) FROM ({rows})" for change in changes]
    others += [rows + " LIMIT 0", f"{rows} UNION ALL {rows}", rows.replace("AS f", "AS g")]
    assert len({identity(sql) for sql in [rows, *others]}) == len(others) + 1
