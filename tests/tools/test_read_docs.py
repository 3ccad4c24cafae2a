import re

import pytest

from benchpack._spec.tool_output import ToolError
from benchpack._tools.docs import _written

SAMPLE = """
    CREATE TABLE sales AS SELECT range AS id, ['north', 'lake'][range % 2 + 1] AS shop,
        TIMESTAMP '2025-01-01' + INTERVAL (range * 9) DAY AS sold_at, range * 7.5 AS amount
    FROM range(8);
    COPY sales TO 'data/sales.csv'; COPY sales TO 'data/sales.json';
    COPY sales TO 'data/sales-01.parquet'; COPY sales TO 'data/sales-02.parquet'
"""


@pytest.mark.parametrize("page", sorted(_written().keys() - {"index"}))
def test_every_example_runs_and_gives_the_result_it_states(start, page):
    trial = start({}, SAMPLE)
    blocks = re.findall(r"```sql\n(.*?)```", trial("read_docs", path=page), re.DOTALL)
    assert blocks
    for block in blocks:
        trial("execute_sql", sql=block)
        for sql, stated in re.findall(r"(.*;) +-- = (.*)", block):
            ((value,),) = trial.wait(trial.workspace.sql.run(sql)).rows
            assert (str(value).lower() if isinstance(value, bool) else str(value)) == stated


def test_every_page_of_the_index_opens_and_is_short(trial):
    cells = re.findall(r"^\| ([a-z].*?) \|", trial("read_docs"), re.M)
    paths = [path.replace("NAME", "median") for cell in cells for path in cell.split(", ")]
    assert _written().keys() - {"index"} < set(paths)
    pages = [trial("read_docs", path=path) for path in paths]
    assert len(set(pages)) == len(paths)
    assert all(60 < len(page) < 17_000 for page in pages)


def test_a_guessed_path_finds_the_nearest_page(trial):
    for path, words in {
        "": "# DuckDB reference",
        "/docs/index.md": "# DuckDB reference",
        "data/parquet/overview.md": "# Reading files",
        "docs/stable/sql/statements/copy.html": "# Writing files",
        "sql/query_syntax/groupby": "# Aggregates",
        "sql/functions/timestamp.md": "# Dates",
        "sql/functions/text": "- upper(",
        "functions/date": "- date_trunc(",
        "strftime": "Example: strftime(",
        "functions/read_csv": "sample_size",
    }.items():
        assert words in trial("read_docs", path=path), path


def test_an_unknown_path_gives_the_index(trial):
    with pytest.raises(ToolError, match=r"(?s)No page '\.\./pack\.yaml'.*functions/NAME"):
        trial("read_docs", path="../pack.yaml")
