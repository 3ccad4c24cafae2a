"""The reader's calls are logged, reused and billed like the judge's."""

import json

import benchpack
from support.command import bench, call, say, write_pack
from support.lookup import column

FORM = {"days": {"type": "integer", "description": "The days.", "expect": 30}}


def form_pack(*steps):
    return write_pack(cases=[{"id": "c", "task": "How long?", "answer": FORM, "solution": steps}])


def test_a_submitted_form_is_delivered_with_no_word_said():
    bundle = benchpack.run(form_pack(call("submit", days=30)))
    assert column(bundle, "trials", "outcome") == ["pass"]
    assert column(bundle, "trials", "delivered") == [True]


def test_only_an_unreadable_reply_or_another_reader_is_paid_for_again(serve_model):
    replies = iter(["Sorry?", json.dumps({"days": 30}), json.dumps({"days": 31})])
    server = serve_model(lambda _: next(replies))
    options = ("--reader-model", "r", "--api-base", server.url, "--price", "r=1,1")
    bench("run", form_pack(say("A month: thirty days.")), *options, "-o", "out", code=3)
    resumed = benchpack.resume("out")
    assert column(resumed, "trials", "outcome") == ["pass"]
    assert column(resumed, "trials", "cost_usd") == [0]
    assert column(resumed, "trials", "reader_cost_usd")[0] > 0

    assert column(benchpack.rescore("out"), "trials", "outcome") == ["pass"]
    assert column(benchpack.run("pack", replay="out"), "trials", "outcome") == ["pass"]
    assert len(server.requests) == 2

    assert column(benchpack.rescore("out", reader_model="other"), "trials", "outcome") == ["fail"]
    assert [request["model"] for request in server.requests] == ["r", "r", "other"]


def test_the_judge_reads_at_its_own_address(serve_model):
    judge, agents = serve_model(lambda _: '{"days": 30}'), serve_model(lambda _: "Thirty days.")
    bundle = benchpack.run(
        form_pack(), model="m", api_base=agents.url, judge_model="j", judge_api_base=judge.url
    )
    assert column(bundle, "trials", "outcome") == ["pass"]
    assert [len(judge.requests), len(agents.requests)] == [1, 1]


def test_a_solution_in_prose_is_told_to_submit():
    refused = bench("validate", form_pack(say("Thirty days.")), code=1)
    assert "call: submit" in refused.out + refused.err
