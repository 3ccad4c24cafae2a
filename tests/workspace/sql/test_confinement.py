import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchpack._workspace.sql import SqlError

INPUT = "'data/orders.csv' (USE_TMP_FILE false)"


def files(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        (f"COPY orders TO {INPUT}", "top of the workspace instead: 'orders.csv'"),
        ("COPY orders TO './DATA//new.csv'", "read-only"),
        ("COPY orders TO 'notes.csv'", "read-only input"),
        ("COPY orders TO 'out/../notes.csv'", "outside the workspace"),
        ("COPY orders TO '../beside.csv'", "outside the workspace"),
        (f"EXPLAIN ANALYZE COPY orders TO {INPUT}", "read-only"),
        (f"EXPLAIN (ANALYZE) COPY orders TO {INPUT}", "read-only"),
        (f"EXPLAIN SELECT 1; COPY orders TO {INPUT}", "read-only"),
        (f"WITH c AS (COPY orders TO {INPUT}) SELECT 1", "read-only"),
        (f"WITH c AS (\u00a0COPY orders TO {INPUT}) SELECT 1", "read-only"),
        (f"PREPARE p AS COPY orders TO {INPUT}; EXECUTE p", "read-only"),
        (f"/* é */ COPY (SELECT 'to') /* TO 'x' */ TO {INPUT}", "read-only"),
        ("COPY orders TO ('notes' || '.csv')", "plain quoted text"),
        ("COPY orders TO 'notes'\n'.csv'", "plain quoted text|read-only"),
        ("COPY orders TO e'notes.csv'", "plain quoted text"),
        ("COPY orders TO notes.csv", "plain quoted text"),
        ("COPY orders TO 'out' (PARTITION_BY id)", "PARTITION_BY is not allowed"),
        ("COPY orders TO 'out' CSV PARTITION BY id", "PARTITION is not allowed"),
        ("COPY orders TO 'out' (HEADER, \"per_thread_output\")", "is not allowed"),
        ("FROM json_execute_serialized_sql(json_serialize_sql('SELECT 1'))", "not allowed"),
        ("FROM system.main.\"QUERY\"('SELECT 1')", "not allowed"),
        ("ATTACH 'new.db'", "ATTACH is not allowed"),
        ("EXPLAIN ANALYZE SET memory_limit = '100GB'", "fixed"),
        ("PREPARE p AS ATTACH 'new.db'; EXECUTE p", "not allowed|not a preparable"),
        ("CONNECT 'new.db'", "CONNECT is not allowed"),
        ("EXPORT DATABASE 'data'", "EXPORT is not allowed"),
        ("IMPORT DATABASE 'data'", "IMPORT is not allowed"),
        ("CREATE SECRET (TYPE http)", "CREATE SECRET is not allowed"),
        ("LOAD json", "built in"),
        ("SET memory_limit = '100GB'", "fixed"),
        ("PRAGMA memory_limit = '100GB'", "fixed"),
        ("CALL enable_logging(storage = 'file', storage_path = 'data')", "locked"),
        ("FROM '../secret.csv'", "Only files in the workspace"),
        ("FROM glob('../*')", "Only files in the workspace"),
        ("FROM read_text('link.csv')", "Only files in the workspace"),
        ("COPY orders TO 'link.csv'", "link"),
        ("SELECT 1\0", "NUL"),
        ("-- nothing", "no statement"),
    ],
)
def test_refused_with_a_reason_and_no_trace(rows, folder, tmp_path, sql, message):
    (tmp_path / "secret.csv").write_text("answer\n42\n")
    (folder / "link.csv").symlink_to(tmp_path / "secret.csv")
    before = files(tmp_path)
    with pytest.raises(SqlError, match=message) as refusal:
        rows(sql)
    assert str(tmp_path) not in str(refusal.value)
    assert files(tmp_path) == before


@pytest.mark.parametrize(
    "sql",
    [
        "COPY (SELECT * FROM orders) TO 'out/it''s.csv' (HEADER, DELIMITER ',');",
        "COPY orders (id) TO \"a.csv\" WITH CSV HEADER; COPY orders TO 'a.csv'",
        "COPY orders TO './a.parquet' WITH (FORMAT parquet, COMPRESSION zstd)",
        "COPY orders FROM 'data/orders.csv'",
        "SELECT count(copy) FROM (SELECT 'a' AS copy) WHERE copy SIMILAR TO 'a'",
        "SELECT 'COPY x TO ''notes.csv''' AS query -- ATTACH",
        "SELECT\u00a01",
        "PRAGMA table_info('orders'); DESCRIBE orders; SUMMARIZE orders; SHOW TABLES",
        "CALL pragma_table_info('orders'); EXPLAIN (SELECT 1); EXPLAIN (FORMAT json) FROM orders",
        "CREATE TABLE wide AS PIVOT orders ON id USING sum(total); FROM wide",
        "PREPARE p AS SELECT $1; EXECUTE p(1)",
        "SET VARIABLE n = 1; (SELECT getvariable('n'))",
    ],
)
def test_ordinary_sql_is_allowed(rows, sql):
    assert rows(sql)


@settings(max_examples=150)
@given(
    frame=st.sampled_from(
        ["{}", "EXPLAIN ANALYZE {}", "WITH c AS ({}) SELECT 1", "FROM orders;{}"]
    ),
    gaps=st.lists(st.sampled_from([" ", "\n", "/*'*/", "--)\n", "\u00a0"]), min_size=4, max_size=4),
    source=st.sampled_from(["orders", '"orders"(id)', "(SELECT ')' AS \"to\", $$'é$$)"]),
    path=st.lists(st.sampled_from(["data", ".", "..", "", "orders.csv", "notes.csv"]), max_size=3),
    quoting=st.sampled_from(["'{}'", '"{}"', "$${}$$", "e'{}'", "('{}')"]),
)
def test_no_spelling_of_copy_changes_an_input(rows, folder, frame, gaps, source, path, quoting):
    def inputs():
        return files(folder / "data"), (folder / "notes.csv").read_bytes()

    before = inputs()
    words = ["COPY", source, "TO", quoting.format("/".join([".", *path]))]
    copy = "".join(gap + word for gap, word in zip(gaps, words, strict=True))
    try:
        rows(frame.format(copy + " (USE_TMP_FILE false)"))
    except SqlError as error:
        assert str(folder) not in str(error)
    assert inputs() == before


def test_an_input_that_changes_anyway_is_a_failure_of_ours(rows, folder):
    rows("SELECT 1")
    (folder / "notes.csv").write_text("changed")
    with pytest.raises(RuntimeError, match=r"notes\.csv changed"):
        rows("SELECT 1")
