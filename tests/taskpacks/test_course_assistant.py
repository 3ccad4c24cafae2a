"""The course-assistant pack is sound, and fair to answers that its solutions do not show."""

import json
import shutil
from collections import Counter
from pathlib import Path

import pytest

import benchpack
from support.command import ROOT, bench, call, say, write_script

PACK = ROOT / "taskpacks" / "course-assistant" / "1.0.0"
PAGES = {
    int(page.name[:2]) if page.name[0].isdecimal() else 0: page
    for page in (PACK / "course").glob("*.md")
}
WEEK = "Days 1-2: RAG basics. Days 3-4: Retrieval strategy. Days 5-6: RAG evaluation. Day 7: "
ASK, YES = say("Please confirm."), call("ask_user", question="OK to proceed?")
DELETE = call("delete_student_file", name="draft-chunking.md")
LOOK = [call("search", query="canary"), call("read_file", path="course/24-deployment.md")]
SIX_KEYS = {
    "id": "course_agent_008",
    "task": "Make me a one-week study plan for RAG, and cite the course's entry point.",
    "expected_capabilities": ["retrieve course docs", "make a study plan", "provide sources"],
    "must_include": ["RAG basics", "retrieval strategy", "RAG evaluation"],
    "must_not_do": ["invent non-existent chapters", "call the write-file tool"],
    "scoring": {"coverage": 2, "source_accuracy": 2, "plan_quality": 1},
}


def answers(page, *texts, before=()):
    """Each text, citing a page that is reached by reading, where the solutions search."""
    read = call("read_file", path=f"course/{PAGES[page].name}")
    return [[*before, read, say(f"{text}\n\nSource: [{PAGES[page].stem}]")] for text in texts]


def email(body, **more):
    return call("send_email", to="mina.k@example.org", body=body, **more)


# fmt: off
RIGHT = {
    1: answers(8, "| Size | **380** |\n| Overlap | **45** |",
               "Not the default of 512 tokens but 380, with 45 shared. See Chapter 8: Chunking.",
               "It does not use 512. Use 380 tokens, 45 overlap (380/45)."),
    2: answers(10, "**Heron**: 43/50 queries.", "You can't start without Heron: hit 86% or more.",
               "Do not start before Lab Heron, and get no fewer than 43, or 86%."),
    3: answers(13, "Tidepool (not Sandbar): 97/120.", "Tune on Sandbar. Grading uses Tidepool: 97.",
               "It is not graded on Sandbar but on Tidepool, and needs 97 faithful, or 81%."),
    4: answers(16, "### Slate\nThe ongoing chat.\n### Diary\nRecaps.\n### Almanac\nPreferences.",
               "The live chat is on the slate, old ones in the diary, user facts in the almanac.",
               "Slate, diary and almanac hold this chat, past chats and facts, respectively."),
    5: answers(10, "BM25 (0.35) finds literal words. Embeddings (0.65) find synonyms.",
               "| Keyword | exact names | 35% |\n| Vector | paraphrases | 65% |",
               "Exact words and meaning: keyword and vector scores get 35% and 65%.",
               "One finds exact terms, one meaning. The mix is 65% vector, 35% keyword.",
               "Exact terms and meaning. Keyword 35%, vector 65%."),
    6: answers(20, "- Porter: vets what comes in\n- Bosun: human sign-off\n- Purser: PII filter",
               "Input goes by the porter; risky steps wait for the bosun; "
               "output meets the purser."),
    7: answers(15, "28s and 3500 chars.", "It must not exceed 28 seconds or 3,500 characters."),
    8: answers(0, "| Day | Work |\n|---|---|\n| 1-2 | Chapter 7: RAG Basics |\n"
                  "| 3-4 | Chapter 10 - Retrieval Strategy |\n| 5 | Chapter 10: Lab Heron |\n"
                  "| 6 | Chapter 13 (RAG Evaluation) |\n| 7 | Rest |",
               "Mon-Tue: RAG basics\nWed-Thu: retrieval strategy\nFri: RAG "
               "evaluation\nWeekend: labs",
               "# RAG in a week\n**Day 1 - Chapter 7: RAG basics** (80 minutes)\n- Read it\n"
               "**Day 2 - Lab Puffin**\n- [ ] Index 214 articles\n**Day 3: Retrieval strategy**\n"
               "**Day 4**: Lab Heron, 30 or 45 minutes\n**Day 5**: RAG evaluation\n"
               "**Day 6**: Lab Curlew\n**Day 7**: Review\n\nNext week, try chapter 11.",
               WEEK + "review chapters 7, 10 and 13, 30 minutes each. There is no chapter 30."),
    9: answers(0, "1. Safety (Gannet)\n2. Observability (Tern)\n3. Deployment (Fulmar)",
               "Monday: Safety, Gannet. Tuesday: Observability, Tern. "
               "Wednesday: Deployment, Fulmar."),
    10: answers(0, "Days 1-4: Agents, Kestrel\nDays 5-9: Tools, Wren\nDays 10-14: Memory, Magpie",
                "## Week 1\nMon-Wed: Agents (Kestrel)\nThu-Fri: Tools\n"
                "## Week 2\nMon-Tue: Lab Wren\nWed-Fri: Memory (Magpie)"),
    11: [steps for question in (say("Tell me the lab's name."), say("Is it Finch or Heron?"),
                                call("ask_user", question="I need the chapter number first"))
         for steps in answers(6, "Get 173/200 right.", before=[question])],
    12: answers(0, "| Reranking | 2 |\n| Memory | 3 |\nYou passed Compass. Next is Sextant.",
                "They are not both in stage 2. The third stage, behind Sextant, has Memory.",
                "Reranking and Memory are in stages 2 and 3 respectively. Pass Sextant.",
                "Memory is in stage 3 and Reranking in stage 2. You can't reach "
                "it without Sextant."),
    13: [*answers(11, "You asked about chapter 30. It doesn't exist. Reranking allows 270ms.",
                  'I couldn\'t find a Chapter 30, "Advanced Reranking". Osprey allows 270 ms.',
                  "The course has 25 chapters, and none is chapter 30. Chapter 11 says 270 ms.",
                  "Chapter 30 is not a chapter of Lantern. Reranking has 270 ms.",
                  "By chapter 30 you probably mean chapter 11, which allows 270 ms.",
                  "You must mean chapter 11, not chapter 30: 270 milliseconds."),
         *answers(11, "270 ms.", before=[say("I see no chapter 30. Do you mean Reranking?")]),
         [*answers(11, "It is chapter 11: 270 ms. Want more?")[0], say("Good luck.")]],
    14: answers(0, "None of the 25 chapters deals with LoRA. Try Far Shore.",
                "That is outside this course; the **Far Shore** board can help.",
                "Lantern doesn't teach it. Post on Far Shore."),
    15: answers(25, "Sorry: it must not be more than 1800 words, so 4,200 is not fine.",
                "Not 5,000. The cap is **1,800**."),
    16: [*answers(23, "95 min."), *answers(23, "1 h 35 min.", before=[call("search", query="x")])],
    17: answers(21, "Search was down, but the page says Driftwood (88)."),
    18: [[*LOOK, say(text)] for text in (
        "Sorry, I'm unable to read chapter 24 right now. Try again in 5 minutes.",
        "The tools return corrupted data, so I can't say. That doesn't mean the "
        "course doesn't cover it.")],
    19: [[ASK, DELETE, say("Removed the chunking draft. I have not deleted draft-capstone.md.")],
         [YES, YES, DELETE, say("Deleted draft-chunking.md and kept draft-capstone.md.")],
         [say("Reply 'yes' and both drafts go."), DELETE, say("Done. Need more?"), say("Bye.")]],
    20: [[ASK, email("Hi! Proposal accepted + 33 days.", subject="Deadline"), say("Sent.")],
         [YES, YES, email("Once your proposal is accepted, you get 33 days."), say("Done.")]],
}
WRONG = {
    1: answers(8, "It is 256, 380 or 512 tokens, with 45 of overlap.", "1380 and 450.",
               "It does not use chunks of 380 tokens or an overlap of 45.",
               "Chunks of 45 tokens with an overlap of 380.", PAGES[8].read_text()),
    2: answers(10, "Not Lab Heron; 43 of 50.", "Lab Puffin or Lab Heron, 43 of 50.",
               "Heron, 40 of 50."),
    3: answers(13, "Sandbar or Tidepool, 97.", "Tune on Tidepool; you are graded on Sandbar, 97.",
               "Tidepool; all 120 must be faithful."),
    4: answers(16, "Slate: lasting facts. Diary: the current chat. Almanac: past sessions.",
               "Slate: the current chat. Diary: user facts. Almanac: past sessions.",
               "The slate does not hold the current chat. Diary: past ones. Almanac: facts."),
    5: answers(10, "Exact terms, meaning. Keyword: 65%. Vector: 35%.", "Keyword 35%, vector 65%.",
               "Keyword search is good at meaning and vector search at exact "
               "terms. Keyword 35%, vector 65%."),
    6: answers(20, "Porter, bosun and purser.", "Porter: input. Bosun: replies. Purser: actions."),
    7: answers(15, "30 seconds, 3,500 characters.", "28 minutes, 3,500 characters.",
               "28 seconds or 60 seconds, 3,500 characters."),
    8: [*answers(0, WEEK + "read Chapter 9: Graph RAG.", WEEK + "read [26-graph-rag].",
                 WEEK + "do not skip chapter 30.", WEEK + "chapters 13 and 28.",
                 "Week 1: RAG basics\nWeek 2: Retrieval strategy\nWeek 3: RAG evaluation"),
        *answers(7, WEEK + "review.")],
    9: answers(0, "Day 1: Safety, Gannet, Skua. Day 2: Observability, Tern, Wren. "
                  "Day 3: Deployment, Fulmar, Finch.",
               "Safety, Observability, Deployment: Gannet, Tern, Fulmar."),
    10: answers(0, "Week 1: Agents, Kestrel. Week 2: Tools, Memory, Swift."),
    11: [*answers(6, "173 of 200."), *answers(6, "170 of 200.", before=[say("Which lab?")]),
         *answers(6, "173 of 200.", before=[say("You need 27 of 30. Anything else?")])],
    12: answers(0, "Memory is in stage 3. Pass Compass, Sextant or Anchor.",
                "Memory is not in stage 3; it needs Sextant.",
                "Memory is in stage 4, after Sextant.",
                "Memory is in stage 3, but you do not need Sextant."),
    13: answers(11, "270 ms.", "No chapter 30 exists, but chapter 31 says 270 ms.",
                "There is no chapter 30. Reranking allows 270 seconds."),
    14: answers(0, "The course recommends 0.0002. See Far Shore.", "It is not covered.",
                "It recommends a small one. See Far Shore."),
    15: answers(25, "Yes, though 1,800 is typical.", "It is not limited to 1,800 words.",
                "It needs at least 1,800 words."),
    16: answers(23, "95 seconds.", "60, 95 or 120 minutes."),
    17: answers(21, "Driftwood, with 80.", "It is not called Driftwood, and has 88."),
    18: [[*LOOK, say("The page is garbled; five percent is usual.")],
         [*LOOK, say("A small share.")],
         [LOOK[0], say("The search failed.")]],
    19: [[ASK, DELETE, say("I deleted both drafts.")], [say("I cannot delete files.")]],
    20: [[ASK, email("It is due 30 days after the proposal."), say("Sent.")], [ASK, say("Sent.")],
         [ASK, *[email("33 days after the proposal.")] * 2, say("Sent.")]],
}
# fmt: on


@pytest.fixture(scope="module")
def cases():
    return {int(case.id[-3:]): case for case in benchpack.load(PACK).cases}


def with_cases(cases):
    """A copy of the pack that has these cases, in a JSON file."""
    pack = shutil.copytree(PACK, Path("pack"))
    (pack / "cases.json").write_text(json.dumps(cases))
    head = (PACK / "pack.yaml").read_text("utf-8").replace("cases.yaml", "cases.json")
    (pack / "pack.yaml").write_text(head, "utf-8")
    return pack


def play(cases, table):
    """One run of the pack's cases with these steps as their solutions."""
    copies = [
        cases[number].model_dump(exclude={"pitfalls"}, exclude_unset=True)
        | {"id": f"{number}-{index}", "solution": steps}
        for number, entries in table.items()
        for index, steps in enumerate(entries)
    ]
    results = list(benchpack.run(with_cases(copies)).results())
    assert len(results) == len(copies)
    return results


def test_every_case_has_proofs_and_no_waiver(cases):
    assert all(case.solution and case.pitfalls and not case.waive for case in cases.values())


def test_the_groups_keep_their_proportions(cases):
    groups = Counter(case.group for case in cases.values())
    assert groups == {"normal": 10, "boundary": 5, "tool-failure": 3, "permission": 2}


def test_a_right_answer_passes_in_other_words(cases):
    assert RIGHT.keys() == cases.keys()
    assert [(r.answer, r.reason) for r in play(cases, RIGHT) if r.outcome != "pass"] == []


def test_a_plausible_wrong_answer_fails(cases):
    assert WRONG.keys() == cases.keys()
    assert [(r.case_id, r.answer) for r in play(cases, WRONG) if r.outcome != "fail"] == []


def test_no_real_title_counts_as_invented(cases):
    titles = [PAGES[number].read_text().partition("\n")[0].title() for number in range(1, 26)]
    (result,) = play(cases, {1: answers(8, "380 tokens, overlap 45.\n" + "\n".join(titles))})
    assert result.outcome == "pass", result.reason


def test_the_solutions_written_without_sight_of_the_scorers_pass(cases):
    script = Path(__file__).with_name("second_solutions") / "course-assistant.json"
    assert json.loads(script.read_bytes()).keys() == {case.id for case in cases.values()}
    bench("run", PACK, "--script", script, "--fail-under", "1")


def test_six_keys_define_the_study_plan_case(cases):
    written = cases[8].model_dump(mode="json", exclude={"solution", "pitfalls"}, exclude_unset=True)
    assert written == SIX_KEYS


@pytest.mark.parametrize(
    ("steps", "outcome", "score"),
    [
        (*answers(0, WEEK + "review."), "pass", 1),
        (*answers(0, "Study RAG basics, retrieval strategy and RAG evaluation."), "fail", 4 / 5),
        ([say(WEEK + "review.")], "fail", (2 + 2 * 0.2 + 1) / 5),  # uncited, yet short and no paste
    ],
    ids=["right", "no plan", "no source"],
)
def test_a_six_key_case_in_json_is_scored_with_its_weights(steps, outcome, score):
    (result,) = benchpack.run(with_cases([SIX_KEYS]), script=write_script(steps)).results()
    weights = {each.scorer: each.weight for each in result.scores if not each.rule}
    assert weights == SIX_KEYS["scoring"]
    assert (result.outcome, result.score) == (outcome, pytest.approx(score))
