from support.model_server import Raw, completion
from support.scoring import case, scores

CHECKS = """
import sys

def polite(answer): return "please" in answer
def by_name(case, trial, word): return 0.5, f"{case.task} {trial.steps} {word}"
async def later(): return {"value": 1, "evidence": "awaited"}
def echo(answer): return eval(answer, {"nan": float("nan"), "inf": float("inf")})
def crashes(): raise KeyError("oops")
def exits(): sys.exit(0)
def wants_more(reply): return 1
"""


def python(function, answer="please", **options):
    return case({"use": "python", "target": f"checks.py:{function}", **options}, answer)


def test_a_function_gets_its_arguments_by_name():
    got = scores(
        files={"checks.py": CHECKS},
        polite=python("polite"),
        later=python("later"),
        rude=python("polite", "now"),
        half=python("by_name", args={"word": "hi"}),
    )
    assert got.passed == ["polite", "later"]
    assert (got["half"].value, got["half"].evidence) == (0.5, "Do it. 1 hi")


def test_a_value_out_of_range_or_a_crash_is_a_scorer_error():
    returned = ["nan", "inf", "3", "None", "-0.1", "'1'", "10**400"]
    cases = {f"v{index}": python("echo", each) for index, each in enumerate(returned)}
    cases |= {name: python(name) for name in ("crashes", "exits", "wants_more")}
    got = scores(files={"checks.py": CHECKS}, **cases)
    assert {(score.verdict, score.value) for score in got.values()} == {("error", None)}
    assert "returned nan; expected True, False or a number from 0 to 1" in got["v0"].evidence
    assert "oops" in got["crashes"].evidence


def budget(task="Do it.", **bounds):
    return case({"use": "budget", **bounds}, "Hello.", task=task)


def test_a_budget_is_kept_broken_or_unknown(serve_model):
    def respond(request):
        silent = request["messages"][-1]["content"] == "silent"
        usage = None if silent else {"prompt_tokens": 90, "completion_tokens": 10}
        return Raw(200, completion("Hello.", usage))

    got = scores(
        *("--model", "unpriced", "--api-base", serve_model(respond).url),
        kept=budget(steps=1, tokens=100, seconds=60),
        tokens=budget(tokens=99),
        steps=budget(steps=0, cost_usd=1),
        no_price=budget(cost_usd=1),
        no_usage=budget("silent", tokens=100),
    )
    assert [score.verdict for score in got.values()] == ["pass", "fail", "fail", "error", "error"]
    assert got["tokens"].evidence == "tokens 100, at most 99"
