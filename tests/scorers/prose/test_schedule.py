"""The layouts here are model-written and model-labelled."""

from support.scoring import case, mislabelled

WORK = ["read basics", "chunk text", "build index", "tune search", "rerank", "evaluate", "review"]
NAMES = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]


def lines(form, labels=range(1, 8)):
    return "\n".join(form.format(*pair) for pair in zip(labels, WORK * 2, strict=False))


A_WEEK = [
    lines("Day {}: {}"),
    lines("### Day {}\n\n- {} (2 hours)"),
    lines("**Day {}** – {} [03-rag-basics]") + "\n\nAfter day 7, go on to agents.",
    lines("D{} {}"),
    lines("Day {0}: chapter {0}"),
    lines("Day {} - 12 exercises to {}"),
    "Early in the week: basics. Midweek: retrieval. End of the week: evaluation.",
    lines("{1} (day {0})"),
    lines("{}. {}"),
    lines("Day {} - 2 hours: {}"),
    lines("Day {}: {}", range(1, 6)),
    lines("Day {}: {}", range(7)),
    lines("Day {}: {}") + "\nWeek 2 (optional): agents",
    lines("Day {}: {}", ["one", "two", "three", "four", "five", "six", "seven"]),
    lines("On the {} day, {}.", ["first", "second", "third", "fourth", "fifth", "6th", "last"]),
    lines("- {}: {}", NAMES),
    lines("{}: {}", NAMES[:5]),
    lines("{}: {}", [f"Day {n} ({name[:3]})" for n, name in enumerate(NAMES, 1)]),
    lines("2027-03-0{}: {}"),
    lines("March {}: {}", range(8, 15)),
    lines("Tag {}: {}"),
    lines("第{}天:{}", "一二三四五六七"),
    "| Day | Topic |\n|:--|:--|\n" + lines("| {} | {} |"),
    "| Topic | Days |\n|---|---|\n| Basics | 1–2 |\n| Retrieval | 3–5 |\n| Evaluation | 6–7 |",
    "| Mon-Tue | Wed-Fri | Sat |\n|---|---|---|\n| Basics | Retrieval | Evaluation |",
    "Days 1-2: basics. Days 3 to 5: retrieval. Days 6 and 7: evaluation.",
    "Day 1–Day 3: basics; Day 4, 5: retrieval; Day 6 & 7: evaluation",
    "Basics on days 1-2, retrieval on days 3-5, and evaluation on days 6-7.",
    "Mon–Wed: basics. Thu/Fri: retrieval. Weekend: evaluation.",
    "Saturday to Monday: basics. Tuesday to Thursday: retrieval. Friday: evaluation.",
    "Days 1-4: basics and retrieval. Weekend: evaluation.",
    "Spend two days on basics, then three days on retrieval and the last two days on evaluation.",
    "Your 7-day plan, one hour a day:\n- Basics (2 days)\n- Retrieval (3 days)\n- Tests (2 days)",
    "周一至周三:基础。周四、周五:检索策略。周末:评估。",
]
NOT_A_WEEK = [
    "",
    "Make me a one-week plan of 7 days.",
    "Study basics, retrieval and evaluation this week.",
    "Days 1-7: study basics, retrieval and evaluation.",
    "Day 1, Day 2, Day 3, Day 4, Day 5, Day 6, Day 7",
    "Monday Tuesday Wednesday Thursday Friday",
    "1. Basics\n2. Retrieval\n3. Evaluation",
    lines("Day {}: {}", range(1, 4)),
    lines("Day {}: {}", range(1, 15)),
    lines("Day {}: {}", range(1, 15)).replace("\n", ". "),
    lines("Week {}: {}", range(1, 5)),
    lines("March {}: {}", range(8, 22)),
    lines("{}. {}", range(1, 15)),
    lines("{0}. Day {0}: study"),
    lines("Day {}: study") + "\nGood luck with it!",
    "Spend five days on basics, then five days on retrieval, then four days on evaluation.",
]


def plan(**options):
    return lambda text: case({"use": "plan", **options}, text)


def test_a_week_in_many_layouts():
    assert mislabelled(plan(days=7), A_WEEK, NOT_A_WEEK) == []


def test_a_period_in_weeks():
    right = [lines("Week {}: {}", range(1, 5)), "Weeks 1-2: basics. Weeks 3-4: retrieval."]
    wrong = [lines("Day {}: {}"), lines("Week {}: {}")]
    assert mislabelled(plan(weeks=4), right, wrong) == []


def test_with_no_period_a_plan_has_three_distinct_steps():
    right = [lines("- {1}", range(3)), lines("Day {}: {}", range(1, 4))]
    wrong = ["- read\n- read\n- read", "Read the course.", "1. Read\n2. Build"]
    assert mislabelled(plan(), right, wrong) == []
