"""A pack, a registry and a bundle as format 1 wrote them. Never edit or regenerate these files."""

import shutil
from pathlib import Path

import pytest

import benchpack
from support.command import bench
from support.lookup import column

OUTCOMES = {
    ("simulated", "warranty"): "pass",
    ("simulated", "prices"): "pass",
    ("simulated", "ship"): "pass",
    ("raw+scripted", "warranty"): "pass",
    ("raw+scripted", "prices"): "fail",
    ("raw+scripted", "ship"): "error",
}


@pytest.fixture(autouse=True)
def _copies():
    shutil.copytree(Path(__file__).with_name("format-1"), ".", dirs_exist_ok=True)


def outcomes(bundle):
    return {(result.arm, result.case_id): result.outcome for result in bundle.results()}


def test_the_pack_validates():
    assert benchpack.validate("pack").ok
    assert "parts 1 to 30" in benchpack.load("pack", variant="large").cases[1].task


def test_the_registry_resolves_and_takes_a_new_version():
    pack = benchpack.load("frozen@^1", registry="registry")
    assert (pack.version, pack.digest) == (
        "1.0.0",
        benchpack.open_bundle("bundle").manifest.pack.digest,
    )
    assert "yanked" in bench("show", "frozen@1.1.0", "--registry", "registry").err
    source = Path("pack/pack.yaml")
    source.write_text(source.read_text().replace("version: 1.0.0", "version: 1.2.0"))
    bench("publish", "pack", "--registry", "registry")
    assert benchpack.load("frozen", registry="registry").version == "1.2.0"


@pytest.mark.parametrize("rebuilt", [False, True])
def test_the_bundle_opens_whole(rebuilt):
    for table in Path("bundle").glob("*.parquet") if rebuilt else ():
        table.unlink()
    bundle = benchpack.open_bundle("bundle")
    assert outcomes(bundle) == OUTCOMES
    tables = ("trials", "scores", "model_calls", "tool_calls")
    assert [bundle.table(name).num_rows for name in tables] == [6, 16, 16, 9]
    last = list(bundle.trial("warranty", "raw+scripted").prompts())[-1]
    assert "lasts 2 years" in last.messages[-1].content
    counted = bench(
        "query",
        "SELECT count(*) AS faults FROM tool_calls WHERE status = 'fault'",
        "--runs",
        "bundle",
        "--csv",
    )
    assert counted.out.split() == ["faults", "2"]
    bench("report", "bundle", "-o", "report.md", code=None)
    assert "prices" in Path("report.md").read_text()


def test_the_bundle_is_rescored_and_resumed(serve_model):
    assert outcomes(benchpack.rescore("bundle")) == OUTCOMES
    server = serve_model(lambda _: "Shipped.")
    resumed = benchpack.resume("bundle", api_base=server.url)
    assert outcomes(resumed) == OUTCOMES | {("raw+scripted", "ship"): "pass"}
    assert len(server.requests) == 1
    assert max(column(resumed, "trials", "attempt")) == 2
