import asyncio
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from benchpack._workspace.sql import SqlError, SqlPool, SqlSession

ENDLESS = "SELECT count(*) FROM range(1000000000000000)"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


@pytest.fixture
def changed(rows):
    """Changes of several kinds, which must all outlast whatever the test does."""
    rows("UPDATE orders SET total = $total", {"total": 7})
    rows("WITH gone AS (DELETE FROM orders WHERE id = 1 RETURNING *) SELECT 1")
    rows("CREATE SEQUENCE s; SELECT nextval('s'); CREATE TEMP VIEW v AS FROM orders")
    with pytest.raises(SqlError):
        rows("SET VARIABLE n = 5; BEGIN; DELETE FROM orders; SELECT error('no')")
    yield
    assert rows("SELECT *, nextval('s'), getvariable('n') FROM v") == [[2, 7, 2, 5]]


def test_an_endless_query_costs_that_call_only(rows, changed):
    with pytest.raises(SqlError, match=r"Stopped after 0\.1 seconds"):
        rows(ENDLESS, seconds=0.1)


def test_a_query_that_ignores_interrupts_costs_that_call_only(rows, changed):
    with pytest.raises(SqlError, match="Stopped after"):
        rows("SELECT levenshtein(repeat('a', 900000), repeat('b', 900000))", seconds=0.1)


def test_a_giant_cell_costs_that_call_only(rows, changed):
    with pytest.raises(SqlError, match="larger than 64 MB"):
        rows("SELECT repeat('x', 70000000)")


def test_a_query_past_the_memory_limit_costs_that_call_only(rows, changed):
    with pytest.raises(SqlError, match="Out of Memory"):
        rows("SELECT bitstring_agg(id, 0, 999999999) FROM (FROM range(20) t(id)) GROUP BY id")


def test_an_endless_file_is_removed(session, wait, folder):
    with pytest.raises(SqlError, match="1 MB"):
        wait(session.run_all("COPY (FROM range(1e12::BIGINT)) TO 'big.csv'", max_file_bytes=2**20))
    assert not list(folder.glob("*big.csv"))


def test_a_cancelled_call_is_undone(session, wait, changed):
    async def cancel():
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(session.run(f"DELETE FROM orders; {ENDLESS}"), 0.1)

    wait(cancel())


def test_a_long_query_does_not_hold_up_a_session_on_the_same_worker(wait, folder):
    async def play():
        pool = SqlPool(max_workers=2)
        sessions = [SqlSession(pool, folder / name) for name in (".", "data", ".")]
        for number, session in enumerate(sessions):
            await session.run(f"CREATE TABLE t AS SELECT {number}")
        slow = asyncio.create_task(sessions[0].run("SELECT sleep_ms(60000)", seconds=60))
        await asyncio.sleep(0.05)
        result = await sessions[2].run("FROM t")
        still_running = not slow.done()
        slow.cancel()
        await pool.close()
        return result.rows, still_running

    assert wait(play()) == ([[2]], True)


def running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@on_linux
def test_a_worker_ignores_ctrl_c_and_dies_with_its_parent(folder, tmp_path):
    program = f"""
import asyncio, pathlib, sys
from benchpack._workspace.sql import SqlPool, SqlSession
async def main():
    session = SqlSession(SqlPool(), pathlib.Path.cwd())
    await session.run("SELECT 1")
    print("duckdb" in sys.modules, flush=True)
    input()
    print((await session.run("SELECT 2")).rows, flush=True)
    await session.run("{ENDLESS}")
asyncio.run(main())
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    env = os.environ | {"BENCH_HOME": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", program], cwd=folder, env=env, **pipes) as parent:
        assert parent.stdout.readline() == "False\n"
        (worker,) = [
            int(status.parent.name)
            for status in Path("/proc").glob("[0-9]*/status")
            if running(status.parent.name) and f"PPid:\t{parent.pid}\n" in status.read_text()
        ]
        os.kill(worker, signal.SIGINT)
        print(file=parent.stdin, flush=True)
        assert parent.stdout.readline() == "[[2]]\n"
        assert running(worker)
        parent.kill()
    deadline = time.monotonic() + 10
    while running(worker) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert not running(worker)
    assert not list((tmp_path / "cache/spill").iterdir())


def test_a_worker_starts_without_the_callers_heavy_imports():
    program = "import sys, benchpack._workspace.sql.worker; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "duckdb" in imported
    assert {"asyncio", "pydantic", "pyarrow", "aiohttp"}.isdisjoint(imported)
