"""Scoring scripted trials through `bench run`, many cases to a run."""

from pathlib import Path
from tempfile import mkdtemp

from benchpack._spec.results import TrialResult
from support.command import bench, say, write_pack

_PACK_KEYS = {"files", "data", "tools", "state", "rules"}


class Scores(dict):
    """Each case's first score, in the order of the cases."""

    def having(self, verdict):
        return [name for name, score in self.items() if score.verdict == verdict]

    @property
    def passed(self):
        return self.having("pass")


def case(scorer, *steps, **keys):
    """A case that plays these steps, of which a text is said."""
    solution = [say(step) if isinstance(step, str) else step for step in steps]
    return {"task": "Do it.", "scorers": [scorer], "solution": solution, **keys}


def scores(*flags, **named):
    """Run a pack made of the pack's keys and of cases by id."""
    keys = {key: named.pop(key) for key in _PACK_KEYS & set(named)}
    folder = Path(mkdtemp(dir="."))
    pack = write_pack(folder / "pack", cases=[{"id": k, **v} for k, v in named.items()], **keys)
    outcome = bench("run", pack, "--out", folder / "run", *flags, code=None)
    assert outcome.code in (0, 3), outcome.err
    stored = (folder / "run").rglob("result.json")
    results = [TrialResult.model_validate_json(path.read_bytes()) for path in stored]
    by_id = {result.case_id: result.scores[0] for result in results}
    return Scores({name: by_id[name] for name in named})


def mislabelled(make_case, right, wrong, **pack):
    """The inputs whose case does not pass though it is right, or fail though it is wrong."""
    labelled = [(each, "pass") for each in right] + [(each, "fail") for each in wrong]
    got = scores(**pack, **{f"c{n}": make_case(each) for n, (each, _) in enumerate(labelled)})
    return [
        (each, score.verdict, score.evidence)
        for (each, verdict), score in zip(labelled, got.values(), strict=True)
        if score.verdict != verdict
    ]
