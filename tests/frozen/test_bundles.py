"""Bundles and a registry as 1.0.0 wrote them. Never edit these tests or their files."""

import csv
import json
import shutil
from importlib.metadata import version
from pathlib import Path
from xml.etree import ElementTree

import pytest

import benchpack
from support.command import bench
from support.model_server import calls

FROZEN = Path(__file__).with_name("1.0.0")
FINISHED = ["finished", "langchain-finished"]
INTERRUPTED = ["interrupted", "langchain-interrupted"]
LAST_WORDS = "Part 2 is on its way."
LEFT_BEHIND = "shipped [2] of 3 from north: TRK-2"
HASTY = "python+scripted warranty"  # it fails; in the killed run, its judge had not yet replied

# The scripted model says what goes with the first of these texts that its prompt holds.
SCRIPT = {
    "Wrote 5 characters": LAST_WORDS,
    "TRK-2": calls(("write_file", {"path": "notes/sent.txt", "content": "TRK-2"})),
    "Yes, go ahead.": calls(("ship", {"part": 2})),
    "edition M-7": "Shall I ship part 2?",
    "send off part 2": calls(("read_file", {"path": "data/manual.md"})),
    "Clause W-1": "It lasts 2 years.",
    "Be hasty.": "It lasts a month.",
    "How long is the warranty?": calls(("terms", {})),
}


def scripted(request):
    prompt = json.dumps(request["messages"])
    if request["model"] == "judge":
        verdict = "fail" if "It lasts a month." in prompt else "pass"
        return json.dumps({"reasoning": "Scripted.", "verdict": verdict})
    if request["model"] == "summariser":
        return "So far: " + "; ".join(text for text in SCRIPT if text in prompt)
    reply = next(reply for text, reply in SCRIPT.items() if text in prompt)
    if isinstance(reply, str):
        return reply
    (call,) = reply["tool_calls"]
    return reply | {"tool_calls": [call | {"id": f"call_{len(request['messages'])}"}]}


@pytest.fixture(autouse=True)
def _copies():
    shutil.copytree(FROZEN, ".", dirs_exist_ok=True)


@pytest.fixture
def server(serve_model):
    return serve_model(scripted)


def placed(name, server):
    """The bundle, as though it had been recorded in this folder and against this server."""
    manifest = Path("bundles", name, "run.json")
    text = manifest.read_text().replace("/recorded", json.dumps(str(Path.cwd()))[1:-1])
    manifest.write_text(text.replace(json.loads(text)["settings"]["api_base"], server.url))
    return manifest.parent


def need_the_same_prompts(name):
    """These libraries write prompts of their own, which another release may reword."""
    versions = json.loads((FROZEN / "bundles" / name / "run.json").read_text())["versions"]
    for library in ("langchain", "deepagents") if name.startswith("langchain") else ():
        if version(library) != versions[library]:
            pytest.skip(f"recorded with {library} {versions[library]}")


def recorded(name):
    return json.loads((FROZEN / "figures.json").read_text())[name]


def assert_holds(now, then, place="."):
    """All that 1.0.0 gave is still given. Keys may be added."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert key in now, f"{place}/{key}"
            assert_holds(now[key], value, f"{place}/{key}")
    else:
        assert now == (pytest.approx(then) if isinstance(then, float) else then), place


def trials(path, *fields):
    return {
        f"{result.arm} {result.case_id}": {field: getattr(result, field) for field in fields}
        for result in benchpack.open_bundle(path).results()
    }


def assert_same_verdicts(path, name, also=None):
    fields = ("outcome", "stop_reason", "answer", "score", "steps")
    then = recorded(name)["trials"] | (also or {})
    assert trials(path, *fields) == {
        key: {field: trial[field] for field in fields} for key, trial in then.items()
    }
    rows = benchpack.open_bundle(path).table("scores").to_pylist()
    left = [row["evidence"] for row in rows if row["scorer"] == "left"]
    assert left == [LEFT_BEHIND] * sum(key.endswith(" ship") for key in then)


def figures(path):
    bundle = benchpack.open_bundle(path)
    summary = bench("summary", path, "--json", code=None).json
    tables = {
        name: bundle.table(name) for name in ("trials", "scores", "model_calls", "tool_calls")
    }
    return {
        "summary": summary | {"arms": {arm["name"]: arm for arm in summary["arms"]}},
        "trials": trials(
            path,
            *("outcome", "stop_reason", "answer", "score", "steps", "attempt", "delivered"),
            *("input_tokens", "output_tokens", "cost_usd", "judge_cost_usd"),
        ),
        "rows": {name: table.num_rows for name, table in tables.items()},
        "columns": {
            name: {field.name: str(field.type).partition("<")[0] for field in table.schema}
            for name, table in tables.items()
        },
    }


def stored(path):
    return {each: each.read_bytes() for each in Path(path).rglob("*") if each.is_file()}


def logged(path, arm, case):
    log = Path(path, "trials", arm, case, "1", "events.jsonl")
    return [json.loads(line) for line in log.read_text().splitlines()]


@pytest.mark.parametrize("name", FINISHED + INTERRUPTED)
def test_the_figures_stand(name):
    assert_holds(figures(f"bundles/{name}"), recorded(name))


@pytest.mark.parametrize("name", FINISHED)
def test_the_tables_are_rebuilt_from_the_trials(name):
    for table in Path("bundles", name).glob("*.parquet"):
        table.unlink()
    assert_holds(figures(f"bundles/{name}"), recorded(name))


def test_one_query_spans_the_bundles():
    sql = "SELECT count(*) AS calls FROM model_calls"
    counted = bench("query", sql, "--runs", "bundles", "--csv").out.split()
    total = sum(recorded(name)["rows"]["model_calls"] for name in FINISHED + INTERRUPTED)
    assert counted == ["calls", str(total)]


@pytest.mark.parametrize("name", FINISHED + INTERRUPTED)
def test_each_trial_is_traced(name):
    path, finished = Path("bundles", name), name in FINISHED
    for arm in recorded(name)["summary"]["arms"]:
        assert "It lasts" in bench("trace", f"{path}:{arm}", "warranty", code=None).out
        if arm == "simulated" and not finished:
            continue  # its second trial never began
        trace = ("trace", f"{path}:{arm}", "ship")
        shown = bench(*trace, "--full", code=0 if finished else 3).out
        assert "edition M-7" in shown
        assert "TRK-2" in shown
        assert (LAST_WORDS in shown) == finished
        (trial,) = bench(*trace, "--json", code=None).json["trials"]
        tools = [event["tool"] for event in trial["events"] if event["event"] == "tool_call"]
        assert tools == [event["tool"] for event in logged(path, arm, "ship") if "tool" in event]
        assert tools[:2] == ["read_file", "ship"]


def test_a_summarised_prompt_is_rebuilt_as_it_was_sent():
    trial = benchpack.open_bundle("bundles/finished").trial("ship", "summarising+scripted")
    sent = [
        " ".join(message.content or "" for message in prompt.messages)
        for prompt in trial.prompts()
        if prompt.call.purpose == "agent"
    ]
    assert "Rule 24" in sent[1]
    assert "Rule 24" not in sent[-1]
    assert "So far: " in sent[-1]


@pytest.mark.parametrize("name", FINISHED + INTERRUPTED)
def test_it_is_reported(name):
    then = recorded(name)
    for ending in ("html", "md", "xml", "csv"):
        bench("report", f"bundles/{name}", "-o", f"report.{ending}")
    for arm in then["summary"]["arms"]:
        assert arm in Path("report.html").read_text(encoding="utf-8")
        assert arm.partition("+")[0] in Path("report.md").read_text(encoding="utf-8")
    assert len(ElementTree.parse("report.xml").findall(".//testcase")) == then["summary"]["planned"]
    rows = csv.DictReader(Path("report.csv").read_text(encoding="utf-8-sig").splitlines())
    outcomes = {f"{row['arm']} {row['case_id']}": row["outcome"] for row in rows}
    assert_holds(outcomes, {key: trial["outcome"] for key, trial in then["trials"].items()})


@pytest.mark.parametrize("name", FINISHED + INTERRUPTED)
def test_it_is_compared(name):
    for arm, figures in recorded(name)["summary"]["arms"].items():
        sides = ("bundles/finished:raw+scripted", f"bundles/{name}:{arm}")
        if sides[0] != sides[1]:
            compared = bench("compare", *sides, "--json", code=None).json
            assert compared["base"]["passed"] == 2
            assert_holds(compared["new"], {key: figures[key] for key in ("passed", "missing")})
            if name in FINISHED:
                regressed = [change["case_id"] for change in compared["regressed"]]
                assert regressed == (["warranty"] if arm == "python+scripted" else [])


def test_it_is_the_baseline_of_a_new_run(server):
    before = stored("bundles/finished")
    models = ("--model", "scripted", "--judge-model", "judge", "--api-base", server.url)
    bench("run", "pack", *models, "--out", "new")
    scores = benchpack.open_bundle("new").table("scores").to_pylist()
    assert [row["evidence"] for row in scores if row["scorer"] == "left"] == [LEFT_BEHIND]
    compared = bench("compare", "bundles/finished:python+scripted", "new", "--json").json
    assert compared["cases"] == 2
    assert [change["case_id"] for change in compared["improved"]] == ["warranty"]
    bench("report", "bundles/finished:python+scripted", "new", "-o", "report.md")
    assert stored("bundles/finished").items() >= before.items()


@pytest.mark.parametrize("name", FINISHED + INTERRUPTED)
def test_it_is_rescored_without_its_pack_or_agents(name, server):
    shutil.rmtree("pack")
    shutil.rmtree("agents")
    path = placed(name, server)
    bench("rescore", path, "--out", "rescored", code=0 if name in FINISHED else 3)
    unjudged = {HASTY: recorded("finished")["trials"][HASTY]} if name == "interrupted" else {}
    assert_same_verdicts("rescored", name, also=unjudged)
    # Only a judge that had not replied, or whose prompt has changed, may be asked.
    bundle = benchpack.open_bundle(path)
    answered = [
        [message.content for message in prompt.messages]
        for result in bundle.results()
        for prompt in bundle.trial(result.case_id, result.arm).prompts()
    ]
    for request in server.requests:
        assert request["model"] == "judge"
        assert [message["content"] for message in request["messages"]] not in answered


@pytest.mark.parametrize("name", FINISHED)
def test_it_is_replayed_with_no_model(name, server):
    need_the_same_prompts(name)
    bench("run", "pack", "--replay", placed(name, server), "--out", "replayed")
    assert_same_verdicts("replayed", name)
    assert server.requests == []


@pytest.mark.parametrize("name", FINISHED)
def test_resuming_a_finished_bundle_buys_nothing(name, server):
    path = placed(name, server)
    bench("resume", path)
    assert server.requests == []
    assert_holds(figures(path), recorded(name))


@pytest.mark.parametrize("name", INTERRUPTED)
def test_a_killed_run_is_resumed_with_nothing_bought_twice(name, server):
    need_the_same_prompts(name)
    whole = name.replace("interrupted", "finished")
    path = placed(name, server)
    arms = [arm for arm in recorded(name)["summary"]["arms"] if arm != "simulated"]
    paid = {arm: logged(path, arm, "ship") for arm in arms}
    bench("resume", path)
    assert_same_verdicts(path, whole)

    # A program plays an unfinished trial from its start, which takes five steps.
    by_program = [each for each in server.requests if "You are a program." in json.dumps(each)]
    assert len(by_program) <= 5
    in_flight = [LAST_WORDS for arm in arms if arm != "command+scripted"]
    if name == "interrupted":
        in_flight.append(json.dumps({"reasoning": "Scripted.", "verdict": "fail"}))
    bought = [scripted(each) for each in server.requests if each not in by_program]
    assert sorted(bought, key=str) == sorted(in_flight)
    for arm, events in paid.items():
        assert logged(path, arm, "ship")[: len(events)] == events

    server.requests.clear()
    bench("resume", path)
    bench("run", "pack", "--replay", path, "--out", "replayed")
    assert_same_verdicts("replayed", whole)
    assert server.requests == []


def test_a_killed_run_is_resumed_on_another_machine(server):
    """The folders that run.json names are gone, and the agents lie in the working directory."""
    shutil.rmtree("pack")
    shutil.copytree("agents", ".", dirs_exist_ok=True)
    bench("resume", "bundles/interrupted", "--api-base", server.url)
    assert_same_verdicts("bundles/interrupted", "finished")


def test_the_registry_resolves_runs_and_takes_a_new_version():
    where = ("--registry", "registry")
    pack = benchpack.load("depot", registry="registry")
    digest = benchpack.open_bundle("bundles/finished").manifest.pack.digest
    assert (pack.version, pack.digest) == ("1.0.0", digest)
    assert benchpack.load(f"depot@{digest}", registry="registry").version == "1.0.0"
    assert bench("show", "depot@1.1.0", *where, "--json").json["yanked"] is True
    assert "depot" in bench("list", *where).out
    bench("run", "depot@^1", *where, "--allow-code", "--out", "new")
    assert [trial["outcome"] for trial in trials("new", "outcome").values()] == ["pass", "pass"]

    before = stored("registry/taskpacks")
    source = Path("pack/pack.yaml")
    source.write_text(source.read_text().replace("version: 1.0.0", "version: 1.2.0"))
    bench("publish", "pack", *where)
    assert benchpack.load("depot@^1", registry="registry").version == "1.2.0"
    assert benchpack.load("depot@1.0.0", registry="registry").digest == digest
    assert stored("registry/taskpacks").items() > before.items()
