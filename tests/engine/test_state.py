"""State through a run, a moved bundle and a rescore."""

import json
import shutil
from pathlib import Path

import pyarrow.parquet as pq

import benchpack

CHECKS = """
import pyarrow.parquet as pq

def four_paid(trial):
    return pq.read_table(trial.state / "orders.parquet")["status"].to_pylist().count("paid") == 4
"""
PAID = "SELECT id FROM orders WHERE status = 'paid'"
PACK = {
    "name": "orders",
    "version": "1.0.0",
    "state": """CREATE TABLE orders AS
        SELECT i AS id, 'open' AS status, md5(i::TEXT) AS note FROM range(20000) r(i)""",
    "tools": [{"use": "execute_sql"}],
    "cases": [
        {
            "id": f"from-{first}",
            "task": "Pay four orders.",
            "solution": [
                {
                    "call": "execute_sql",
                    "args": {"sql": f"UPDATE orders SET status = 'paid' WHERE id % 5000 = {first}"},
                },
                {"say": "Done."},
            ],
            "scorers": [
                {"use": "state", "sql": PAID, "expect": list(range(first, 20000, 5000))},
                {"use": "python", "target": "checks.py:four_paid"},
            ],
        }
        for first in (1, 2)
    ],
}


def outcomes(bundle):
    return bundle.table("trials")["outcome"].to_pylist()


def test_a_bundle_holds_the_start_once_and_is_scored_again_wherever_it_is_moved():
    Path("pack").mkdir()
    Path("pack/pack.yaml").write_text(json.dumps(PACK))
    Path("pack/checks.py").write_text(CHECKS)
    bundle = benchpack.run("pack", runner="simulated", allow_code=True)
    assert outcomes(bundle) == ["pass", "pass"]
    moved = Path(shutil.move(bundle.path, "moved"))
    assert len(list(moved.glob("starting-state/*"))) == 1
    assert all(file.stat().st_size < 5000 for file in moved.glob("trials/**/*.parquet"))

    again = benchpack.rescore(moved, allow_code=True)
    shutil.rmtree(moved / "starting-state")
    assert outcomes(again) == ["pass", "pass"]
    assert pq.read_table(again.trial("from-2").state / "orders.parquet").num_rows == 20000
    damaged = benchpack.rescore(moved, allow_code=True)
    assert outcomes(damaged) == ["error", "error"]
    assert "starting-state" in damaged.table("trials")["reason"][0].as_py()
