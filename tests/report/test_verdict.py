import json
import shutil
from pathlib import Path

import pytest

from support.command import bench


def verdicts(*references):
    return bench("report", *references, "-o", "r.md", "--json").json["tests"]


def arms(play, **words):
    for name, each in words.items():
        Path(f"{name}.yaml").write_text("kind: raw")
        play(name, each, "--runner", f"{name}.yaml")
    (found,) = verdicts(*words)
    return found


def test_errors_stay_in_the_denominator(play):
    play("run", "P P P F E", code=3)
    shown = bench("report", "run")
    assert "passed 3 of 5, 1 error" in shown.out and "no verdict for 1 of 5" in shown.err
    page = Path("report.html").read_text("utf-8")
    assert page.index("passed 3 of 5, 1 error") < page.index("<table>")
    assert "<strong>60%" in page and "<strong>75%" not in page


@pytest.mark.parametrize(
    ("base", "new", "says"),
    [
        ("P " * 6 + "F " * 4, "P " * 7 + "F " * 3, "Inconclusive: can't tell"),
        ("P " * 7, "F " * 7, "in new is worse than"),
        ("F " * 7, "P " * 7, "in new is better than"),
        ("P F P", "V P P", "but a gate failed"),
    ],
)
def test_two_arms_get_the_verdict_of_compare(play, base, new, says):
    play("base", base)
    play("new", new)
    (found,) = verdicts("base", "new")
    assert says in found["verdict"]
    assert found["comparisons"] == [bench("compare", "base", "new", "--json", code=None).json]


def test_a_winner_must_beat_every_other_arm(play):
    found = arms(play, a="F " * 6, b="P " * 6, c="F " * 6)
    assert found["verdict"] == "b+org-m-7b is better than each of the other 2 arms"


def test_a_lead_over_some_arms_allows_for_the_number_of_pairs(play):
    found = arms(play, a="P " * 8, b="P " * 7 + "F", c="P P " + "F " * 6, d="F " * 8)
    assert found["verdict"] == "No clear winner: can't tell a+org-m-7b from b+org-m-7b"
    assert "It is better than d+org-m-7b." in found["remarks"]  # p = 1/128, under 0.05 / 6
    assert found["remarks"][2].startswith("It is probably better than c+org-m-7b:")  # p = 1/32


def test_a_rerun_that_regressed_leads_among_many_arms(play):
    for name, words in {"one": "P P", "two": "P P", "three": "F P"}.items():
        play(name, words, guarded=1)
    (found,) = verdicts("one", "two", "three")
    assert found["verdict"].startswith("A gate failed for raw+org-m-7b in three")
    assert [len(each["regressed"]) for each in found["comparisons"]] == [0, 1]


@pytest.mark.parametrize("out", ["r.md", "r.html"])
def test_different_tests_are_not_ranked_together(play, out):
    play("base", "F " * 6)
    play("new", "P " * 6, version="1.0.1")
    shown = bench("report", "base", "new", "-o", out, "--json")
    first, second = shown.json["tests"]
    assert first["comparisons"] == second["comparisons"] == []
    assert "the pack differs" in second["differences"][0] and "pack differs" in shown.err
    text = Path(out).read_text("utf-8")
    assert text.index("did not take the same test") < text.index("passed 6 of 6")
    assert "better than" not in text


def test_a_copy_counts_once_and_an_arm_can_be_chosen(awkward):
    shutil.copytree("odd", "copy")
    shown = bench("report", "odd", "copy", "--json")
    assert shown.json["trials"] == 4 and "same run" in shown.err
    assert verdicts("odd:idle")[0]["verdict"] == "idle (simulated) passed 0 of 2"


def test_bad_input_leaves_an_earlier_report_alone(play):
    play("run", "P")
    Path("report.html").write_text("earlier")
    assert ".html, .md, .xml" in bench("report", "run", "-o", "r.pdf", code=2).err
    assert "no such bundle" in bench("report", "run", "gone", code=2).err
    manifest = json.loads(Path("run/run.json").read_text())
    Path("run/run.json").write_text(json.dumps(manifest | {"format": 99}))
    assert "99" in bench("report", "run", code=2).err
    assert Path("report.html").read_text() == "earlier"
