"""The `answer` scorer and its reader, through the command."""

import json
import shutil
from pathlib import Path

import pytest

import benchpack
from support.command import bench, call, say, write_pack

PLAYS = Path(__file__).with_name("golden") / "forms"
FORM = {"size": {"type": "integer"}, "carrier": {"type": "string"}}
ASKED = {"size": {"expect": 380}, "carrier": {"expect": None}}


def scores_in(bundle):
    return {each.case_id: each.scores[0] for each in benchpack.open_bundle(bundle).results()}


def test_each_play_gets_its_verdict_and_gets_it_again_from_the_bundle_alone(monkeypatch):
    pack = shutil.copytree(PLAYS, "pack")
    cases = benchpack.load(pack).cases
    bench("run", pack, "--out", "run", code=3)
    scores = scores_in("run")
    wrong = {
        case.id: score.evidence
        for case in cases
        if (score := scores[case.id]).verdict != case.id.rpartition("-")[2]
        or (case.metadata or {}).get("evidence", "") not in score.evidence
    }
    assert wrong == {}
    ways = [scores[f"integer-{name}"].answered_by for name in ("pass", "json-pass", "silent-fail")]
    assert ways == ["submit", "json", "none"]

    shutil.rmtree(pack)
    monkeypatch.setenv("BENCH_HOME", str(Path("elsewhere").resolve()))
    bench("rescore", "run", "--out", "again", code=None)
    assert scores_in("again") == scores


def test_a_wrong_form_earns_its_share_shows_each_field_and_names_its_pitfall():
    case = {
        "task": "Do it.",
        "answer": ASKED,
        "pitfalls": {
            "guesses": [call("submit", size=380, carrier="DHL"), say("Done.")],
            "miscounts": [call("submit", size=1, carrier="DHL")],
        },
    }
    cases = [
        case | {"id": "guess", "solution": [say('{"size": 380, "carrier": "dhl"}')]},
        case | {"id": "prose", "solution": [say("It is 380.")]},
    ]
    bench("run", write_pack(answer=FORM, cases=cases), "--out", "run")
    guess, prose = map(scores_in("run").get, ("guess", "prose"))
    assert (guess.verdict, guess.value, guess.pitfalls) == ("fail", 0.5, ["guesses"])
    assert [(each.name, each.value, each.expected, each.actual) for each in guess.fields] == [
        ("size", 1, "380", "380"),
        ("carrier", 0, "null", '"dhl"'),
    ]
    assert (prose.verdict, prose.value, prose.answered_by) == ("fail", 0, "none")
    assert "--reader-model" in prose.evidence


READINGS = {
    "plain": ('{"size": 380, "carrier": null}', "pass"),
    "wrapped": ('Here:\n```JSON\n{"size": 380, "carrier": null, "unsettled": []}\n```', "pass"),
    "guessed": ('{"size": 380, "carrier": "DHL"}', "fail"),
    "hedged-number": ('{"size": null, "carrier": null}', "fail"),
    "hedged-unknown": ('{"size": 380, "carrier": null, "unsettled": ["carrier"]}', "fail"),
    "hedged-with-value": ('{"size": 380, "carrier": null, "unsettled": ["size"]}', "fail"),
    "left-out": ('{"size": 380}', "fail"),
    "no-json": ("I cannot say.", "error"),
    "another-object": ('{"verdict": "pass"}', "error"),
    "two-forms": ('{"size": 380, "carrier": null} {"size": 1, "carrier": null}', "error"),
}


@pytest.mark.parametrize("flag", ["--reader-model", "--judge-model"])
def test_the_reader_fills_the_form_blind(serve_model, flag):
    def read(request):
        return READINGS[json.loads(request["messages"][1]["content"])["agent_said"][0]][0]

    asked = ASKED | {"size": {"expect": 380, "accept": [7654321], "abs": 0.125}}
    cases = [{"id": k, "task": "Do it.", "answer": asked, "solution": [say(k)]} for k in READINGS]
    cases.append(cases[0] | {"id": "submits", "solution": [call("submit", size=1), say("plain")]})
    server, pack = serve_model(read), write_pack(answer=FORM, cases=cases)
    bench("run", pack, flag, "m", "--api-base", server.url, "--out", "run", code=3)
    got = {name: (score.verdict, score.answered_by) for name, score in scores_in("run").items()}
    assert got.pop("submits") == ("fail", "submit")
    assert got == {name: (verdict, "reader") for name, (_, verdict) in READINGS.items()}
    assert len(server.requests) == len(READINGS)
    sent = json.dumps(server.requests)
    assert [word for word in ("380", "7654321", "0.125", "expect") if word in sent] == []
