import csv
import json
from pathlib import Path

import pytest

from benchpack._simulator.workloads import BUILT_IN
from support.command import ROOT, bench
from support.long_work import agent, long_pack, looks, run

HEADER = (
    "profile,input_usd_per_mtok,cached_input_usd_per_mtok,output_usd_per_mtok,prompt_limit_tokens"
)
READ = {
    "capability": "read_file",
    "purpose_tokens": 12,
    "args_tokens": 60,
    "outputs": {"raw": 10_000, "exact_excerpt": 900, "summary": 200, "handle": 100},
    "preserve": "working_evidence",
    "recovery_tokens": {"exact_evidence": 1000},
}
LOOP = {"user_tokens": 500, "assistant_final_tokens": 200, "tool_calls": [READ]}


def workload(*loops):
    Path("work.json").write_text(json.dumps({"workloads": [{"name": "w", "loops": loops}]}))
    return "--workload", "work.json"


def profiles(text=f"{HEADER}\nm,2,0.2,10,100000\n", encoding="utf-8"):
    Path("prices.csv").write_bytes(text.encode(encoding))
    return "--profiles", "prices.csv"


def rows(*arguments):
    return bench("simulate", "--json", *arguments).json["rows"]


def test_one_turn_costs_what_the_rules_say():
    (row,) = rows(*workload(LOOP), *profiles(), "--policy", "raw")
    # Prompts of 4,620 + 500 and then 5,120 + 100 + 10,000; outputs of 100 and 200.
    assert (row["prompt_tokens"], row["cached_tokens"], row["output_tokens"]) == (20_340, 5120, 300)
    assert row["prompt_usd"] == pytest.approx((15_220 * 2 + 5120 * 0.2) / 1e6)
    assert row["cost_usd"] == pytest.approx(row["prompt_usd"] + 300 * 10 / 1e6)


def test_the_manuals_files_load():
    page = (ROOT / "docs/simulator.md").read_text("utf-8")
    work, prices = (page.split(f"```{kind}\n")[1].split("```")[0] for kind in ("json", "csv"))
    Path("work.json").write_text(work)
    (row,) = rows("--workload", "work.json", *profiles(prices), "--policy", "immediate-summary")
    assert (row["profile"], row["recovery_reads"]) == ("my-model", 0.6)


def test_a_recovery_read_is_a_whole_request_except_by_the_reference():
    needy = LOOP | {"final_dependency_probabilities": {"none": 3, "exact_evidence": 1}}
    arguments = *workload(needy), *profiles(), "--policy", "immediate-summary"
    (likely,), (reference,) = rows(*arguments), rows(*arguments, "--reference")
    assert likely["recovery_reads"] == reference["recovery_reads"] == 0.25
    assert likely["tokens_saved"] == 9700
    assert likely["recovery_usd"] == pytest.approx((1016 * 2 + 5504 * 0.2 + 640) / 4e6)
    assert reference["recovery_usd"] == pytest.approx((2400 * 2 + 640) / 4e6)


def test_cache_writes_cost_and_a_long_pause_empties_the_cache():
    priced = profiles(f"{HEADER},cache_write_usd_per_mtok\nm,2,0.2,10,100000,3\n")
    arguments = *workload(LOOP, LOOP | {"pause_seconds": 301}), *priced, "--policy", "raw"
    (likely,), (reference,) = rows(*arguments), rows(*arguments, "--reference")
    assert reference["cached_tokens"] - likely["cached_tokens"] == 15_104
    for row, rate in ((likely, 3), (reference, 2)):
        fresh = row["prompt_tokens"] - row["cached_tokens"]
        assert row["prompt_usd"] == pytest.approx((fresh * rate + row["cached_tokens"] * 0.2) / 1e6)


def test_a_listed_model_charges_its_higher_tier_for_long_prompts():
    def per_token(user_tokens):
        loop = {"user_tokens": user_tokens, "assistant_final_tokens": 0}
        (row,) = rows(*workload(loop), "--profile", "gemini/gemini-2.5-pro", "--policy", "raw")
        return row["cost_usd"] / row["prompt_tokens"]

    assert per_token(300_000) == pytest.approx(2 * per_token(100_000))


def test_an_overflow_shows_its_turn_and_no_price():
    arguments = *workload(*[LOOP] * 12), *profiles(), "--policy", "raw", "--policy", "guarded-mid"
    raw, guarded = rows(*arguments)
    assert (raw["failed_turn"], raw["turns"], guarded["failed_turn"]) == (9, 8, None)
    shown = bench("simulate", *arguments).out
    assert "overflows at turn 9 of w" in shown and "Assumptions" in shown
    assert "accura" not in shown.lower()


@pytest.mark.parametrize("name", BUILT_IN)
def test_built_in_workloads_follow_their_seed(name):
    arguments = "--workload", name, "--turns", 12, *profiles(), "--policy", "guarded-mid"
    found = bench("simulate", "--json", *arguments).json
    assert found["rows"][0]["turns"] == 12 and "Synthetic" in " ".join(found["assumptions"])
    assert found["rows"] == rows(*arguments) != rows(*arguments, "--seed", 1)


@pytest.mark.parametrize(
    ("loop", "said"),
    [
        (LOOP | {"user_tokens": -5}, ["loops[1].user_tokens", "-5"]),
        (
            LOOP | {"dependency_probabilities": {"exact_evidense": 1}},
            ["loops[1].dependency_probabilities.exact_evidense", '"exact_evidence"?'],
        ),
        (
            LOOP | {"raw_dependency_events": [{"dependency": "vibes"}]},
            ["loops[1].raw_dependency_events[0].dependency", "vibes"],
        ),
        (LOOP | {"tool_calls": [READ | {"outputs": {"raw": 1}}]}, ["outputs.summary", "missing"]),
    ],
)
def test_a_wrong_workload_is_refused_with_its_place(loop, said):
    error = bench("simulate", *workload(LOOP, loop), code=2).err
    assert error.startswith("work.json: workloads[0].") and all(part in error for part in said)


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ("n,,0.2,10,1000", '"input_usd_per_mtok" is missing'),
        ("n,2,,10,1000", '"cached_input_usd_per_mtok" is missing'),
        ("n,2,0.2,-1,1000", "not a price"),
        ("n,2,0.2,nan,1000", "not a price"),
        ('n,"1,250",0.2,1,1000', "two ways"),
        ("n,2,0.2,1,0", "prompt_limit_tokens"),
        ("m,3,0.2,1,1000", "second, different row"),
        ("Total,2,0.2,10,100000", "not a model"),
    ],
)
def test_a_wrong_profile_is_refused_with_its_line(row, said):
    error = bench("simulate", *profiles(f"{HEADER}\nm,2,0.2,10,100000\n{row}\n"), code=2).err
    assert error.startswith("prices.csv:3: ") and said in error


def test_profiles_as_a_spreadsheet_saves_them():
    clean = rows(*workload(LOOP), *profiles())
    header = HEADER.replace(",", ";").replace("_", " ").title()
    saved = f"Prices;;;;\r\n\r\n{header}\r\nm;$2,00;0,2;10;100.000\r\n"
    assert rows(*workload(LOOP), *profiles(saved, "utf-8-sig")) == clean


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("--profile no-such-model", "has no price"),
        ("--policy guarded-mod", '"guarded-mid"?'),
        ("--policy idle", "no context policy"),
        ("--workload chats", '"chat"?'),
        ("--workload gone.json", "no such file"),
        ("--save x.yaml", "Add --tune"),
        ("--tune --policy raw --turns 2", "no threshold or budget"),
        ("--tune --policy masking --policy balanced", "one policy"),
        ("-o report.pdf", ".md, .csv or .html"),
        ("--turns 20001", "--turns"),
    ],
)
def test_wrong_options_are_refused(arguments, said):
    assert said in bench("simulate", *arguments.split(), code=2).err


def test_reports_hold_the_rows_and_keep_names_as_text():
    name = "=<script>x</script>|"
    arguments = *workload(LOOP), *profiles(f"{HEADER}\n{name},2,0.2,10,100000\n")
    expected = rows(*arguments)
    for ending in ("csv", "md", "html"):
        bench("simulate", *arguments, "-o", f"out/report.{ending}")
    written = list(csv.DictReader(Path("out/report.csv").read_text("utf-8-sig").splitlines()))
    assert [float(row["cost_usd"]) for row in written] == [row["cost_usd"] for row in expected]
    assert written[0]["profile"] == f"'{name}"
    for page in (Path("out/report.md").read_text(), Path("out/report.html").read_text()):
        assert "guarded-mid" in page and "only in a live run" in page and "<script>x" not in page


def test_a_tuned_preset_is_cheaper_and_runs_live(serve_model):
    work = "--workload", "long-development", "--workload", "chat", "--turns", 40, *profiles()
    tuning = bench("simulate", *work, "--tune", "--save", "tuned.yaml", "--json").json["tuning"]

    start, best, frontier = tuning["start"], tuning["best"], tuning["frontier"]
    assert best["cost_usd"] < start["cost_usd"]
    assert best["recovery_reads"] <= 1.02 * start["recovery_reads"]
    reads = [point["recovery_reads"] for point in frontier]
    assert best in frontier and reads == sorted(set(reads), reverse=True)
    assert [(each["workload"], each["held_out"]) for each in tuning["workloads"]] == [
        ("long-development", False),
        ("chat", True),
    ]
    (again,) = rows(*work[:2], *work[4:], "--policy", "tuned.yaml")
    assert again["cost_usd"] == best["cost_usd"]
    (result,) = run(long_pack(), "tuned.yaml", serve_model(agent(looks(3)))).results()
    assert (result.runner, result.outcome) == ("tuned", "pass")
