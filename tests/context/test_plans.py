import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchpack._context import POLICIES, Entry, Form, Plan
from benchpack._context.policies import Guarded
from benchpack._context.wording import Wording
from benchpack._spec.events import Handle, ToolResult

SMALL = {"summarization": {"trigger_tokens": 3000, "keep_messages": 3}}


def result(tokens, evidence=False, refetched=False):
    sizes = tuple(min(tokens, most) for most in (tokens, 1500, 260, 40, 8))
    return Entry("result", sizes, evidence, refetched)


def step(plan, policy, *results):
    plan.add(Entry("assistant", (30,)))
    for each in results:
        plan.add(each)
    policy.plan(plan)
    plan.sent()


results = st.builds(result, st.integers(0, 30_000), st.booleans(), st.booleans())
turns = st.lists(st.lists(st.lists(results, min_size=1, max_size=3), max_size=8), max_size=6)


@pytest.mark.parametrize("name", POLICIES.built_in)
@given(turns=turns, summary=st.none() | st.integers(1, 400))
def test_a_plan_always_adds_up_and_keeps_what_must_stay(name, turns, summary):
    policy, plan = POLICIES.find(name)(**SMALL.get(name, {})), Plan(window=12_000, fixed=500)
    for rounds in turns:
        plan.add(Entry("user", (100,)))
        for batch in [*rounds, []]:
            before = list(plan.forms)
            policy.plan(plan)
            if plan.wanted is not None:
                plan.settle_summary(summary)
            shown = [*plan.pinned, *range(plan.start, len(plan.entries))]
            assert plan.tokens == 500 + plan.summary + sum(map(plan.size, shown))
            assert {0, plan.turns[-1]} <= set(shown)
            assert plan.entries[plan.start].kind != "result"
            assert all(now >= then for now, then in zip(plan.forms, before, strict=True))
            assert plan.tokens <= plan.window or name in ("summarization", "masking") or not summary
            plan.sent()
            for entry in (Entry("assistant", (30,)), *batch):
                plan.add(entry)


@pytest.mark.parametrize(("window", "share"), [(199_999, 0.8), (200_000, 0.85)])
def test_guarded_waits_longer_in_a_large_window(window, share):
    policy, plan = Guarded(), Plan(window, fixed=0)
    plan.add(Entry("user", (0,)))
    step(plan, policy, result(int(window * share) - 30))
    assert plan.forms[-1] == Form.KEEP
    step(plan, policy, result(1))
    assert plan.forms[2] == Form.PREVIEW


def test_guarded_spends_its_budget_on_the_oldest_evidence():
    policy, plan = Guarded(), Plan(100_000, fixed=0)
    plan.add(Entry("user", (0,)))
    step(plan, policy, *[result(5000, evidence=True)] * 20, result(5000))
    assert plan.forms[2:] == [Form.EXCERPT] * 12 + [Form.PREVIEW] * 9


@given(text=st.text(max_size=3000) | st.text("é\n字a", min_size=1000, max_size=9000))
def test_a_shorter_form_starts_as_the_output_does_and_is_never_larger(text):
    call = {"position": 1, "step": 1, "call_id": "1", "tool": "look", "status": "ok"}
    output = ToolResult(**call, text=text, handle=Handle(tool="look", args={}))
    wording = Wording(Guarded(), [])
    sizes = wording.entry(output).sizes
    assert list(sizes) == sorted(sizes, reverse=True) and sizes[Form.PREVIEW] < 220 + 50
    preview = wording.text(output, Form.PREVIEW)
    assert preview == text or text.startswith(preview[: preview.rindex("\n[")])
