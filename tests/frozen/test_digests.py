"""Pack and case digests as 1.0.0 computed them. Stored baselines are matched by these."""

import json
import shutil
from pathlib import Path

import pytest

import benchpack
from support.command import ROOT, bench

DIGESTS = json.loads((Path(__file__).with_name("1.0.0") / "digests.json").read_text())
TAXI = "nyc-taxi-fleet@1.0.0"


def with_made_up_trips(pack, variant):
    """A copy whose variant has the demo's synthetic trips, as a run would download the real ones.

    A pack's data has hashes of its own, and is no part of a case's digest.
    """
    source = Path(shutil.copytree(pack.folder, "taxi"), "pack.yaml")
    text = source.read_text(encoding="utf-8")
    variants = text.partition("\nvariants:\n")[2]
    blocks = variants.split("\n\n  ")
    (chosen,) = (block for block in blocks if block.startswith(f"{variant}:"))
    data = variants.partition("\n    data:\n")[2].partition("\n\n  green-2025q1:")[0]
    for old, new in {
        "{{seed}}": "1",
        "{{rows}}": "2000",
        "yellow_": "{{fleet}}_",
        "tpep_pickup_datetime": "{{pickup}}",
        "tpep_dropoff_datetime": "{{dropoff}}",
    }.items():
        data = data.replace(old, new)
    real = chosen.partition("\n    data:\n")[2]
    text = text.replace(real, data + "\n").replace("- *zone_lookup", "")
    source.write_text(text, encoding="utf-8")
    return source.parent


@pytest.mark.parametrize("then", DIGESTS, ids=lambda then: f"{then['pack']}:{then['variant']}")
def test_the_digests_stand(then):
    reference, variant = then["pack"], then["variant"]
    if "@" not in reference:
        reference = ROOT / reference
    pack = benchpack.load(reference, variant=variant)
    assert pack.digest == then["digest"]

    if reference == TAXI and variant != "demo":
        reference = with_made_up_trips(pack, variant)
    chosen = ("--variant", variant) if variant else ()
    bench("run", reference, *chosen, "--runner", "idle", "--out", "new")
    cases = json.loads(Path("new/run.json").read_text())["cases"]
    assert {case["id"]: case["digest"] for case in cases} == then["cases"]
