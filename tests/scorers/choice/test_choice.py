import random
from pathlib import Path

import pytest

from benchpack._scorers.choice.reading import read_choice
from support.command import bench, write_pack
from support.scoring import case

CITIES = {"A": "Rome", "B": "Paris", "C": "New York", "D": "York"}


def test_many_answers_both_ways(score):
    lines = Path(__file__).with_name("answers.txt").read_text("utf-8").splitlines()[1:]
    wrong = []
    for line in lines:
        expect, verdict, answer = line.split(" | ", 2)
        got = score("choice", answer.replace("⏎", "\n"), expect=expect.split(","))
        if got.verdict != verdict:
            wrong.append((line, got.evidence))
    assert wrong == []


@pytest.mark.parametrize(
    ("answer", "chosen"),
    [
        ("Paris", "B"),
        ("The capital is Paris.", "B"),
        ("Answer: New York", "C"),
        ("Paris (B)", "B"),
        ("B) Paris\nD) York", "BD"),
        ("B) Rome", "AB"),
        ("Paris or Rome", ""),
        ('{"answer": "A", "answer": "B"}', ""),
    ],
)
def test_an_options_text_stands_for_its_label(answer, chosen):
    assert read_choice(answer, CITIES, several=False).chosen == tuple(chosen)


def test_the_evidence_says_what_was_read(score):
    hedged = score("choice", "B or C", expect="B").evidence
    assert (
        hedged == 'expected B, but it mentions B, C but states no choice; the answer says "B or C"'
    )
    wrong = score("choice", "Answer: no", expect="yes", pitfalls={"denies": "No."})
    assert wrong.evidence.startswith("expected yes, got no;") and wrong.pitfalls == ["denies"]
    assert score("choice", "True.", expect=True, options=[True, False]).verdict == "pass"


def test_no_text_breaks_it_or_makes_it_choose_what_is_absent():
    pieces = [*'AB(){}[]<>":,.?*$\\\n \ue100\ue000İß', "Answer", " or ", "\\boxed{", "</a>", "<a>"]
    draw = random.Random(1)
    for _ in range(1500):
        text = "".join(draw.choices(pieces, k=draw.randint(0, 14)))
        assert set(read_choice(text, CITIES, several=True).chosen) <= set(text.upper()), text


def test_a_label_outside_the_options_is_refused():
    scorer = {"use": "choice", "expect": "E", "options": CITIES}
    pack = write_pack(Path("pack"), cases=[{"id": "one", **case(scorer, "E")}])
    assert '"E" is not among the options' in bench("run", pack, code=2).err
