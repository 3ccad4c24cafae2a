import gc
import os

import pytest

from benchpack._base.errors import BenchError
from benchpack._base.files import cache_dir
from benchpack._spec.tool_output import ToolError
from benchpack._spec.trial import Trial
from benchpack._workspace.state import query_end_state

STATE = "CREATE TABLE t AS FROM 'data/n.csv'"
TRIAL = "trials/arm/case/1"


@pytest.fixture
def resources(make_resources):
    return make_resources({"data/n.csv": "n\n1\n"})


def finish(trial, bundle):
    folder = bundle / TRIAL
    trial.wait(trial.workspace.store(folder))
    trial.wait(trial.workspace.close())
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.*"))


def stored_rows(engine, bundle):
    pool, wait = engine
    return wait(query_end_state(pool, Trial([], bundle / TRIAL), "FROM t", 10)).rows


def test_a_trial_that_only_reads_touches_no_disk(start, resources, tmp_path, monkeypatch):
    monkeypatch.setenv("BENCH_HOME", str(tmp_path / "home"))
    trial = start(resources)
    trial("list_files")
    trial("read_file", path="data/n.csv")
    assert finish(trial, tmp_path / "trial") == []
    assert not (tmp_path / "home").exists()
    assert not (tmp_path / "trial").exists()


def test_inputs_are_linked_not_copied(start, resources):
    start(resources)("execute_sql", sql="FROM 'data/n.csv'")
    assert resources.inputs["data/n.csv"].stat().st_nlink == 2


def test_what_was_written_and_the_end_state_are_stored(start, resources, engine, tmp_path):
    trial = start(resources, STATE)
    trial("write_file", path="out/a.csv", content="n\n2\n")
    trial("execute_sql", sql="INSERT INTO t FROM 'out/a.csv'; COPY t TO 'b.csv'")
    stored = finish(trial, tmp_path / "trial")
    assert stored == [
        "files/b.csv",
        "files/out/a.csv",
        "state/changes/t.parquet",
        "state/tables.json",
    ]
    assert stored_rows(engine, tmp_path / "trial") == [[1], [2]]


def test_untouched_state_is_stored_as_set_up(start, resources, engine, tmp_path):
    for name, sql, rows in (("a", "DELETE FROM t", []), ("b", None, [[1]]), ("c", "FROM t", [[1]])):
        trial = start(resources, STATE)
        if sql:
            trial("execute_sql", sql=sql)
        finish(trial, tmp_path / name)
        assert stored_rows(engine, tmp_path / name) == rows


def test_random_state_is_stored_as_the_trial_saw_it(start, resources, engine, tmp_path):
    trial = start(resources, "CREATE TABLE t AS SELECT random() AS r")
    seen = trial("execute_sql", sql="FROM t").splitlines()[1]
    finish(trial, tmp_path / "trial")
    assert stored_rows(engine, tmp_path / "trial") == [[float(seen)]]


def test_no_table_of_the_agents_keeps_the_state_from_being_stored(
    start, resources, engine, tmp_path
):
    trial = start(resources, STATE)
    trial("execute_sql", sql=f"CREATE TABLE {'x' * 400} AS SELECT 1")
    trial("execute_sql", sql="CREATE TABLE odd AS SELECT -INTERVAL 1 DAY AS i, (1, 2) AS pair")
    assert len(finish(trial, tmp_path / "trial")) == 3
    assert stored_rows(engine, tmp_path / "trial") == [[1]]


def test_a_trial_sees_nothing_of_one_beside_or_before_it(start, resources):
    first, beside = start(resources, STATE), start(resources, STATE)
    first("execute_sql", sql="DELETE FROM t; COPY t TO 'out/mine.csv'")
    with pytest.raises(ToolError, match="Only files in the workspace"):
        beside("execute_sql", sql=f"FROM '{first.workspace.locate('out/mine.csv')}'")
    first.wait(first.workspace.close())
    for trial in (beside, start(resources, STATE)):
        sql = "SELECT file, n FROM glob('**'), t"
        assert trial("execute_sql", sql=sql) == "file,n\ndata/n.csv,1\n(1 row)"


def test_broken_state_is_the_packs_fault(start, resources, tmp_path):
    trial = start(resources, "CREATE TABLE t AS FROM absent")
    with pytest.raises(BenchError, match="absent"):
        trial("execute_sql", sql="SELECT 1")
    with pytest.raises(BenchError, match="absent"):
        trial.wait(trial.workspace.store(tmp_path / TRIAL))


def test_scratch_goes_with_its_run_and_a_killed_runs_with_the_next(
    make_resources, tmp_path, monkeypatch
):
    monkeypatch.setenv("BENCH_HOME", str(tmp_path / "home"))
    killed = cache_dir() / "workspaces/killed"
    killed.mkdir(parents=True)
    running, later = make_resources({}), make_resources({})
    kept = running.new_folder().parent
    for folder in (killed, kept):
        os.utime(folder, (0, 0))
    later.new_folder()
    del later
    gc.collect()
    assert list(kept.parent.iterdir()) == [kept]
