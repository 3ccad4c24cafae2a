import json
from pathlib import Path

import benchpack
from support.command import bench, write_pack
from support.scoring import case, scores

PARIS, BOTH = {"use": "equals", "expect": "Paris"}, {"use": "includes", "all": ["red", "blue"]}
JUDGE = {"use": "judge", "rubric": "Names the capital."}
BROKEN = {"use": "python", "target": "checks.py:broken"}
CHECKS = {"checks.py": b"def broken(trial):\n    raise KeyError('oops')\n"}


def any_of(*parts):
    return {"use": "any_of", "of": list(parts)}


def preset(*parts):
    return json.dumps({"description": "A preset.", "parts": parts}).encode()


def pack_with(scorer, **keys):
    return write_pack(Path("pack"), cases=[{"id": "one", **case(scorer, "Paris")}], **keys)


def test_one_pass_is_enough_and_only_failures_make_a_failure():
    seven = {"use": "number", "expect_sql": "SELECT 7"}
    got = scores(
        files={**CHECKS, "scorers/paris@1.yaml": preset(any_of(BOTH, PARIS))},
        nested=case(any_of(PARIS, any_of(BOTH, seven)), "7"),
        preset=case(any_of(seven, {"use": "paris@1"}), "Paris"),
        past_an_error=case(any_of(BROKEN, PARIS), "Paris"),
        needs_no_judge=case(any_of(JUDGE, PARIS), "Paris"),
        half=case(any_of(PARIS, BOTH), "red"),
        error=case(any_of(BROKEN, PARIS), "Rome"),
        unjudged=case(any_of(JUDGE, PARIS), "Rome"),
    )
    assert got.passed == ["nested", "preset", "past_an_error", "needs_no_judge"]
    assert (got["half"].verdict, got["half"].value) == ("fail", 0.5)
    assert got["error"].verdict == "error" and "oops" in got["error"].evidence
    assert (got["unjudged"].verdict, got["unjudged"].unchecked) == ("skipped", ["judge"])
    assert got["needs_no_judge"].unchecked == []


def test_the_judge_is_asked_only_when_nothing_else_passes(serve_model):
    asked = []
    server = serve_model(lambda r: asked.append(r) or '{"reasoning": "Yes.", "verdict": "pass"}')
    got = scores(
        *("--judge-model", "m", "--judge-api-base", server.url),
        exact=case(any_of(JUDGE, PARIS), "Paris"),
        judged=case(any_of(JUDGE, PARIS), "The City of Light"),
    )
    assert (got.passed, len(asked)) == (["exact", "judged"], 1)


def test_the_code_and_presets_within_it_are_the_packs():
    files = {**CHECKS, "scorers/paris@1.yaml": preset(PARIS)}
    pack = pack_with(any_of(any_of(BROKEN, {"use": "paris@1"})), files=files)
    assert bench("show", pack, "--json").json["code"] == ["checks.py:broken"]
    bench("run", pack, "--out", "run")
    assert Path("run/pack/scorers/paris@1.yaml").is_file()
    versions = benchpack.open_bundle("run").manifest.scorer_versions
    assert versions.keys() == {"any_of", "python", "paris@1", "equals"}


def test_a_parts_mistake_is_named():
    pack = pack_with(any_of(PARIS, any_of({"use": "equals", "expcet": "Rome"})))
    assert 'unknown key "expcet"' in bench("run", pack, code=2).err


def test_a_preset_cannot_hold_itself():
    files = {"scorers/loop@1.yaml": preset(any_of({"use": "loop@1"}))}
    pack = pack_with({"use": "loop@1"}, files=files)
    assert 'names the preset "loop@1"' in bench("run", pack, code=2).err
