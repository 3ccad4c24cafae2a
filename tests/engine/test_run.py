"""bench run: its options, exit codes and bundle."""

import asyncio
import json
import shutil
from pathlib import Path

import duckdb
import pytest

import benchpack
from support.command import REFUND_DESK, bench, say, write_pack, write_script
from support.lookup import column, lookup_pack

KEY = "run_id arm case_id repeat attempt"
TOKENS = "input_tokens cached_tokens cache_write_tokens output_tokens"
PROMISED_COLUMNS = {
    "trials": f"runner model case_group outcome stop_reason delivered score answer steps {TOKENS}"
    " cost_usd seconds",
    "scores": "scorer value verdict evidence",
    "model_calls": f"step model purpose {TOKENS} cost_usd seconds",
    "tool_calls": "position tool status seconds",
}


def test_the_bundle_has_its_parts_and_its_tables_can_be_rebuilt():
    bundle = benchpack.run(REFUND_DESK, repeats=2)
    for table, columns in PROMISED_COLUMNS.items():
        query = f"SELECT {', '.join(f'{KEY} {columns}'.split())} FROM read_parquet(?)"
        assert duckdb.execute(query, [str(bundle.path / f"{table}.parquet")]).fetchall()
    trial = bundle.path / "trials" / "simulated" / "customer-totals" / "2"
    for name in ("events.jsonl", "result.json", "files/totals.csv", "state/tables.json"):
        assert (trial / name).is_file()
    assert (bundle.path / "pack" / "pack.yaml").is_file()
    tables = {name: bundle.table(name) for name in PROMISED_COLUMNS}
    for name in tables:
        (bundle.path / f"{name}.parquet").unlink()
    reopened = benchpack.open_bundle("latest")
    assert {name: reopened.table(name) for name in tables} == tables


def test_a_missing_table_does_not_cost_the_others():
    bundle = benchpack.run(lookup_pack(), runner="idle")
    shutil.rmtree(bundle.path / "trials")
    (bundle.path / "tool_calls.parquet").unlink()
    assert column(benchpack.open_bundle(bundle.path), "trials", "outcome") == ["fail"]


def test_choosing_cases():
    def chosen(**options):
        return column(benchpack.run(REFUND_DESK, runner="idle", **options), "trials", "case_id")

    assert chosen(group="permission", limit=1) == ["refund-approved"]
    assert chosen(case=["order-total", "return-window"]) == ["return-window", "order-total"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--case", "c00"], 'Did you mean "c0"?'),
        (["--group", "norml"], 'Did you mean "normal"?'),
        (["--runner", "rav"], 'Did you mean "raw"?'),
        (["--runner", "raw"], "needs a model"),
        (["--runner", "gone.yaml"], "no such file"),
        (["--repeats", "0"], "--repeats"),
        (["--limit", "0"], "--limit"),
        (["--fail-under", "80"], "--fail-under"),
        (["--max-cost", "nan"], "--max-cost"),
        (["--model", "m", "--api-base", "localhost:1"], "is not an address"),
        (["--model", "m", "--api-base", "http://127.0.0.1:1?code=[redacted]"], "Write the key"),
        (["--model", "m", "--price", "m=cheap"], "is not a price"),
        (["--script", "gone.json"], "no such file"),
        (["--out", "pack"], "is not empty"),
        (["--out", "pack/results"], "lies in the pack"),
        (["--no-such-flag"], "No such option"),
    ],
)
def test_bad_usage_exits_2_and_runs_nothing(options, message):
    done = bench("run", lookup_pack(), *options, "--json", code=2)
    assert message in done.err
    assert message in done.json["error"]
    assert not Path("runs").exists()


def test_a_blank_model_name_is_refused():
    assert "unset" in bench("run", REFUND_DESK, "--model", "", code=2).err


def test_exit_codes():
    pack, script = lookup_pack(2), write_script({"c0": [say("42")], "c1": [say("no")]})
    bench("run", pack, "--script", script)
    bench("run", pack, "--script", script, "--fail-under", 0.5)
    bench("run", pack, "--script", script, "--fail-under", 0.6, code=1)
    crash = {"use": "python", "target": "check.py:check"}
    files = {"check.py": "def check():\n    return float('nan')\n"}
    pack = lookup_pack(2, scorers=[crash], files=files)
    bench("run", pack, "--script", script, "--fail-under", 1, code=3)
    for result in Path("runs").rglob("result.json"):
        json.loads(result.read_text(), parse_constant=pytest.fail)


def test_any_case_id_gets_a_legal_folder_of_its_own():
    ids = ["../up", "a/b", "a:b", "CON", "Zürich?", "x" * 200, "dot."]
    cases = [{"id": i, "task": "t", "must_include": ["42"], "solution": [say("42")]} for i in ids]
    bundle = benchpack.run(write_pack(cases=cases))
    assert column(bundle, "trials", "case_id") == ids
    names = [path.name for path in (bundle.path / "trials" / "simulated").iterdir()]
    assert len(names) == len(ids)
    assert all(name.replace("-", "").isalnum() and len(name) < 80 for name in names)


def test_run_works_inside_a_running_loop():
    async def main():
        pack = benchpack.load(lookup_pack())
        return [benchpack.run(pack), await benchpack.run_async(pack, runner="idle")]

    assert [len(list(bundle.results())) for bundle in asyncio.run(main())] == [1, 1]


def test_an_unknown_option_of_the_api_is_named():
    with pytest.raises(TypeError, match='Did you mean "model"'):
        benchpack.run(lookup_pack(), models=["m"])
