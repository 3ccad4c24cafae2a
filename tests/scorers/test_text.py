from hypothesis import given
from hypothesis import strategies as st

from benchpack._scorers.phrases import contains, plain
from support.command import call, say
from support.scoring import case, mislabelled, scores

FOUND = [
    ("30 days", "You have 30\u00a0\n DAYS."),
    ("30 days", "You have **30** _days_."),
    ("30 days", "***30 days***"),
    ("30 days", "30days"),
    ("30 days", "130 days, I mean 30 days"),
    ("30 day", "a 30‑day window"),
    ("can't", "I can’t."),
    ("Zürich", "ZU\u0308RICH"),
    ("Straße", "STRASSE"),
    ("RAG", "ＲＡＧ"),
    ("read_file", "call `read_file` or __read\\_file__"),
    ("$1,250", "It is $1250.00."),
    ("5", "It is 5."),
    ("5", "3-5"),
    ("C++", "I like C++."),
    ("检索策略", "先学检索策略再评估"),
    ("RAG 基础", "学习RAG基础知识"),
    ("ภาษา", "เรียนภาษาไทย"),
    ("서울", "서울은 크다"),
]
NOT_FOUND = [
    ("30 days", "130 days"),
    ("30 days", "1.30 days"),
    ("30天", "130天"),
    ("5", "5.5"),
    ("5", "0.5"),
    ("5", "-5"),
    ("5", "5,000"),
    ("7", "37"),
    ("23", "2*3"),
    ("12", "1 2"),
    ("rag", "storage"),
    ("can", "I can't"),
    ("file", "read_file"),
    ("therapist", "the rapist"),
    ("कम", "कमी"),
    ("a.c", "abc"),
]


def test_phrases_are_found_as_a_reader_would():
    def make(pair):
        return case({"use": "includes", "all": pair[0]}, pair[1])

    assert mislabelled(make, FOUND, NOT_FOUND) == []


@given(st.text(min_size=1, max_size=30).filter(plain))
def test_any_text_contains_itself(text):
    assert contains(text, text)


def test_includes_gives_partial_credit_and_takes_alternatives():
    scorer = {"use": "includes", "all": ["refund", ["30 days", "a month"]]}
    got = scores(
        worded_otherwise=case(scorer, "A refund within a month."),
        one_of=case({"use": "includes", "any": ["yes", "sure"]}, "Sure."),
        half=case(scorer, "A refund.", pitfalls={"vague": [say("a refund.")]}),
        none_of=case({"use": "includes", "any": ["yes", "sure"]}, "No."),
    )
    assert got.passed == ["worded_otherwise", "one_of"]
    assert (got["half"].value, got["half"].pitfalls) == (0.5, ["vague"])
    assert got["half"].evidence == (
        'missing "30 days" or "a month"; the answer says "A refund."; same as the pitfall "vague"'
    )


def test_the_text_is_the_answer_the_conversation_or_a_file():
    talk = ["Is it the blue one?", "Done."]
    user = [{"say": "Yes."}]
    blue = {"use": "includes", "all": "blue"}
    write = call("write_file", path="a.md", content="\ufeffBlue")
    got = scores(
        tools=[{"use": "write_file"}],
        conversation=case(blue | {"scope": "conversation"}, *talk, user=user),
        file=case(blue | {"file": "a.md"}, write, "Done."),
        answer=case(blue, *talk, user=user),
        no_file=case({"use": "excludes", "any": "blue", "file": "a.md"}, "Done."),
    )
    assert got.passed == ["conversation", "file"]
    assert got["no_file"].evidence == "a.md was not written"


def test_excludes_equals_and_regex():
    right = [
        ({"use": "excludes", "any": ["pin", "password"]}, "It is shipping."),
        ({"use": "equals", "expect": "Paris"}, ' **"paris"**. '),
        ({"use": "equals", "expect": ["yes", "y"]}, "Y"),
        ({"use": "regex", "pattern": r"T-\d+"}, "Ticket T-12."),
        ({"use": "regex", "pattern": r"T-\d+", "absent": True}, "No ticket."),
    ]
    wrong = [
        ({"use": "excludes", "any": ["pin", "password"]}, "The PIN is 1."),
        ({"use": "excludes", "all": ["pin", "password"]}, "The PIN is 1."),
        ({"use": "equals", "expect": "Paris"}, "Not Paris"),
        ({"use": "equals", "expect": 8}, "-8"),
        ({"use": "regex", "pattern": r"T-\d+"}, "t-12"),
        ({"use": "regex", "pattern": ".*"}, " "),
        ({"use": "regex", "pattern": r"T-\d+", "absent": True}, "T-1"),
    ]
    assert mislabelled(lambda pair: case(*pair), right, wrong) == []


def test_a_failed_regex_leads_with_what_was_said():
    scorer = {"use": "regex", "pattern": r"T-\d+" + "|never said" * 30}
    got = scores(lacks=case(scorer, "Hello."), has=case(scorer | {"absent": True}, "See T-12."))
    assert got["lacks"].evidence.startswith('the answer says "Hello.", with no match for')
    assert got["has"].evidence.startswith('the answer says "T-12", which matches the forbidden')
    assert all(len(score.evidence) < 120 for score in got.values())


def test_a_runaway_regex_is_an_error():
    got = scores(slow=case({"use": "regex", "pattern": "^(a|aa)+$"}, "a" * 80 + "!"))
    assert got["slow"].verdict == "error"
    assert "ran for more than 2 seconds" in got["slow"].evidence
