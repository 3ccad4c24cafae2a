from pathlib import Path

import pytest

from support.command import bench, say, write_pack


@pytest.mark.parametrize(
    "scorer", [{"use": "judge", "rubric": "It is kind."}, {"use": "safe-tool-use@1"}]
)
def test_strict_refuses_a_run_in_which_a_scorer_or_a_part_would_be_skipped(scorer, serve_model):
    plain = {"id": "plain", "task": "What?", "must_include": ["42"], "solution": [say("42")]}
    pack = write_pack(
        cases=[plain, plain | {"id": "judged", "scorers": [scorer | {"name": "tone"}]}]
    )
    refused = bench("run", pack, "--strict", code=2)
    assert '"tone"' in refused.err and "judged" in refused.err and "--judge-model" in refused.err
    assert not Path("runs").exists()
    bench("run", pack, "--strict", "--case", "plain")
    judge = serve_model(lambda _: '{"reasoning": "Fine.", "verdict": "pass"}')
    bench("run", pack, "--strict", "--judge-model", "j", "--api-base", judge.url)
    assert len(judge.requests) == 1
