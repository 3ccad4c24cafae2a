import csv
import io
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchpack._base.tables import csv_text
from support.command import REFUND_DESK, bench, say, write_pack


def test_runs_lists_the_newest_first(play):
    assert bench("runs", "--json").json == []
    play("runs/z", "P F")
    play("runs/a", "P E")
    assert [run["bundle"] for run in bench("runs", "--json").json] == ["runs/a", "runs/z"]
    assert "1 of 2, 1 error" in bench("runs").out
    assert "no such folder" in bench("runs", "--runs", "nowhere", code=2).err


def test_query_joins_all_bundles_and_counts_a_copy_once(play):
    play("old/it's [1]*/arm=x", "P F")
    play("old/two", "V P")
    shutil.copytree("old/two", "old/two-copy")
    sql = """SELECT pack, count(*) n, sum(input_tokens) tokens, (SELECT count(*) FROM tool_calls) t
             FROM trials JOIN runs USING (run_id) WHERE arm LIKE 'raw%' GROUP BY ALL"""
    done = bench("query", sql, "--runs", "old", "--json")
    assert done.json == [{"pack": "sample", "n": 4, "tokens": 5000, "t": 1}]
    assert "the same run" in done.err
    assert "holds no bundle" in bench("query", "FROM trials", code=2).err


def test_query_formats(play):
    play("runs/one", "F")
    sql = "SELECT answer, -1 a, NULL a, 1.5::DECIMAL d, 'nan'::DOUBLE > 0 b, [1] l FROM trials"
    assert bench("query", sql, "--csv").out == "answer,a,a_1,d,b,l\n'=no,-1,,1.5,true,[1]\n"
    assert bench("query", sql).out.split()[6:] == ["=no", "-1", "NULL", "1.5", "true", "[1]"]
    assert bench("query", "SELECT 'inf'::DOUBLE x", "--json").json == [{"x": None}]
    assert "first 1,000 rows" in bench("query", "FROM range(1001)").err
    assert len(bench("query", "SHOW TABLES", "--json").json) == 5
    assert "outcome" in bench("query", "SELECT outcom FROM trials", code=2).err


def test_query_reads_the_tables_and_nothing_else(play):
    play("runs/one", "P")
    Path("private.csv").write_text("a\n1\n")
    before = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    for sql in (
        "",
        "DELETE FROM trials",
        "FROM 'private.csv'",
        "COPY trials TO 'runs/one/trials.parquet' (USE_TMP_FILE false); SELECT 1",
        "EXPLAIN ANALYZE COPY trials TO 'out.csv'",
        "ATTACH 'new.db'; SELECT 1",
        "INSTALL 'private.csv'; SELECT 1",
        "SET enable_external_access = true; FROM 'private.csv'",
    ):
        assert bench("query", sql, code=2).err.startswith("SQL: ")
    assert {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()} == before


@given(st.lists(st.text(st.sampled_from('=+-@ \t\r\n,;"a\x1b')), min_size=2, max_size=4))
def test_csv_text_is_never_a_formula(cells):
    header, row = csv.reader(io.StringIO(csv_text(cells, [cells]), newline=""))
    assert header == row and len(row) == len(cells)
    assert not any(cell.lstrip().startswith(tuple("=+-@")) or "\x1b" in cell for cell in row)


def test_trace_shows_calls_faults_replies_and_scores():
    cases = ["--case", "lookup-times-out", "--case", "refund-approved"]
    bench("run", REFUND_DESK, *cases, "--runner", "simulated", "--runner", "idle")
    shown = bench("trace", "latest", "lookup-times-out").out
    for text in ("call 1: get_order", "result: fault (timeout)", "idle (simulated)", "recovered"):
        assert text in shown
    shown = bench("trace", "latest:simulated", "refund-approved").out
    assert shown.index("Shall I") < shown.index("Yes, refund it.") < shown.index("outcome: pass")
    assert '"refund-approved"?' in bench("trace", "latest", "refund-aproved", code=2).err
    assert "1 to 1" in bench("trace", "latest", "refund-approved", "--repeat", 2, code=2).err


def test_trace_keeps_model_text_harmless_and_short():
    steps = [say("\x1b[2J" + "x" * 5000 + "!")]
    bench(
        "run", write_pack(cases=[{"id": "a", "task": "?", "must_include": "x", "solution": steps}])
    )
    shown = bench("trace", "latest", "a").out
    assert "\x1b" not in shown and "x!" not in shown and "--full" in shown
    assert "x!" in bench("trace", "latest", "a", "--full").out


@pytest.mark.parametrize("line", [0, 1])
def test_a_damaged_log_is_shown_as_far_as_it_reads(play, line):
    play("run", "V")
    (log,) = Path("run").rglob("events.jsonl")
    lines = log.read_text().splitlines()
    lines[line] = "garbage"
    log.write_text("\n".join(lines) + "\n")
    shown = bench("trace", "run", "c0", code=3).out
    assert "damaged" in shown and "outcome: fail" in shown
    assert ("result: blocked" in shown) == bool(line)
    assert "Partial" in bench("export", "run", code=3).err
