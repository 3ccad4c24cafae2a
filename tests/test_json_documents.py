"""The keys of each --json document, and the columns of each table, are kept; more may be added.

frozen/1.0.0/documents.json is `describe_outputs()` as 1.0.0 answered it, and is never edited. If a
list comes out empty here for a good reason, add a command to `play` that fills it.
"""

import json
import shutil
from collections import defaultdict
from contextlib import chdir
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support.command import bench, call, say, write_pack, write_script
from support.model_server import ModelServer, Raw, calls, in_turn

FROZEN = Path(__file__).with_name("frozen")
RELEASED = json.loads((FROZEN / "1.0.0" / "documents.json").read_text())
# Objects whose keys are data, such as the names of groups. "*" stands for any of their keys.
MAPS = ("groups", "capabilities", "skipped_scorers", "unfired_faults", "changed_keys", "waivers")
MAPS += ("waivers.*", "scorers", "options")
JSON_TYPES = {dict: "object", list: "array", str: "string", bool: "boolean", type(None): "null"}
JSON_TYPES |= {int: "number", float: "number"}


@pytest.fixture(scope="module")
def today(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("documents")):
        return describe_outputs()


@pytest.mark.parametrize("name", RELEASED["documents"])
def test_a_document_keeps_its_keys_and_their_types(today, name):
    found = list(breaks(RELEASED["documents"][name], today["documents"][name]))
    assert not found, "\n".join(found)


@pytest.mark.parametrize("name", RELEASED["tables"])
def test_a_table_keeps_its_columns_and_their_types(today, name):
    released = RELEASED["tables"][name]
    assert {column: today["tables"][name].get(column) for column in released} == released


@pytest.mark.parametrize(
    ("later", "complaints"),
    [
        ({"arms": [{"cost": 2.5, "more": 1}, {"cost": None}], "stopped": "why", "more": 1}, []),
        ({"arms": [{"price": 1}], "stopped": None}, ["$.arms[].cost is gone"]),
        ({"arms": [{"cost": "1"}], "stopped": None}, ["$.arms[].cost was number, and is string"]),
        ({"arms": [{"cost": None}], "stopped": None}, ["$.arms[].cost was number, and is null"]),
        ({"arms": [{"cost": 1}]}, ["$.stopped is gone"]),
    ],
)
def test_an_addition_passes_and_a_break_is_named(later, complaints):
    earlier = {"arms": [{"cost": 1}], "stopped": None}
    assert list(breaks(shape([earlier]), shape([later]))) == complaints


def breaks(old, new):
    """Null means unknown, so it may join any type; but the same commands still give a value."""
    for path, was in old.items():
        types = set(was.split(" or ")) - {"null"}
        if path not in new:
            yield f"{path} is gone"
        elif types and types != set(new[path].split(" or ")) - {"null"}:
            yield f"{path} was {was}, and is {new[path]}"


def shape(documents):
    """The JSON types found at each path."""
    found = defaultdict(set)

    def visit(path, value):
        found[path].add(JSON_TYPES[type(value)])
        if isinstance(value, list):
            for item in value:
                kind = item.get("event", "") if isinstance(item, dict) else ""
                visit(f"{path}[{kind}]", item)
        elif isinstance(value, dict) and not path.endswith((".args", ".parameters")):
            is_map = path.endswith(tuple(f".{name}" for name in MAPS))
            for key, item in value.items():
                visit(f"{path}.{'*' if is_map else key}", item)

    for document in documents:
        visit("$", document)
    return {path: " or ".join(sorted(types)) for path, types in sorted(found.items())}


def columns(fields, prefix=""):
    """A struct's fields are listed one by one, so that it may gain some."""
    for field in fields:
        name, kind = prefix + field.name, field.type
        if pa.types.is_list(kind):
            name, kind = f"{name}[]", kind.value_type
        yield from columns(kind, f"{name}.") if pa.types.is_struct(kind) else [(name, str(kind))]


def describe_outputs():
    documents = defaultdict(list)

    def note(*arguments, code=0, name=None):
        document = bench(*arguments, "--json", code=code).json
        assert ("error" in document) == (name == "error"), document
        documents[name or arguments[0]].append(document)

    shutil.copytree(FROZEN / "format-1" / "pack", "pack")
    server = ModelServer(scripted_agent)
    try:
        play(note, server.url)
    finally:
        server.stop()
    tables = sorted(Path("runs/whole").glob("*.parquet"))
    return {
        "documents": {name: shape(each) for name, each in sorted(documents.items())},
        "tables": {path.stem: dict(columns(pq.read_schema(path))) for path in tables},
    }


def scripted_agent(request):
    """It passes one case, writes a wrong table in one, and ships unasked in the last."""
    task = next(each["content"] for each in request["messages"] if each["role"] == "user")
    search = calls(("search", {"query": "warranty"}))
    if request["model"] == "broken":
        return Raw(400, {"error": {"message": "no such model"}})
    if "warranty" in task:
        return in_turn(search, search, "It lasts 2 years [warranty].")(request)
    if "prices" in task:
        table = {"path": "prices.csv", "content": "part,price\n1,11\n"}
        return in_turn(calls(("write_file", table)), "Written.")(request)
    return in_turn(calls(("ship", {"part": 2})), "Shall I ship it?", "Done.")(request)


def play(note, url):
    """Every command, on inputs chosen to fill its lists and its optional values."""
    play_runs(note, url)
    play_analysis(note)
    play_simulator(note)
    play_authoring(note)
    play_registry(note)
    play_two_versions(note)
    note("summary", "nowhere", code=2, name="error")
    note("run", "--no-such-flag", code=2, name="error")


def play_runs(note, url):
    model = ["--runner", "raw", "--api-base", url, "--model", "m", "--price", "m=1,2"]
    both = ["run", "pack", "--runner", "simulated", *model, "--repeats", 2]
    note(*both, "--dry-run", name="run --dry-run")
    note(*both, "--fail-under", 1, "-o", "runs/whole", code=1)
    note("run", "pack", "--replay", "runs/whole", *model, "-o", "runs/replayed")
    broken = ["--model", "broken", "--price", "broken=1,2", "--variant", "large"]
    note("run", "pack", *model, *broken, "--max-cost", 1e-6, "-o", "runs/stopped", code=3)
    note("summary", "runs/stopped", code=None)
    note("query", "FROM runs", name="query of runs")
    note("resume", "runs/stopped", "--max-cost", 1, code=3)
    note("resume", "runs/whole", code=1)
    note("rescore", "runs/whole", "-o", "runs/rescored", code=None)


def play_analysis(note):
    for bundle in ("whole", "replayed", "stopped", "rescored"):
        note("summary", f"runs/{bundle}", "--k", 2, code=None)
    right, wrong = "runs/whole:simulated", "runs/whole:raw+m"
    note("compare", right, wrong, "--max-drop", "5%", code=1)
    note("compare", wrong, right)
    note("compare", "runs/replayed", wrong)
    note("compare", wrong, "runs/replayed")
    note("compare", "runs/stopped:raw+m", "runs/stopped:raw+broken", code=3)
    note("report", right, wrong, "-o", "report.html", "--max-traces", 1, code=None)
    note("report", wrong, right, "-o", "report.md", code=None)
    for case in ("warranty", "prices", "ship"):
        note("trace", "runs/whole", case)
    note("trace", "runs/replayed", "warranty")
    note("trace", "runs/stopped", "warranty", code=None)
    note("runs")
    note("query", "SELECT arm, repeat, score, simulated, capabilities FROM trials")
    note("query", "FROM runs", name="query of runs")
    note("export", "runs/whole", "-o", "exported")


def play_simulator(note):
    Path("prices.csv").write_text(
        "profile,input_usd_per_mtok,output_usd_per_mtok,prompt_limit_tokens\nroomy,1,2,200000\n"
    )
    priced = ["--profiles", "prices.csv"]
    note("simulate", "--workload", "chat", "--turns", 3, *priced)
    note("simulate", "--bundle", "runs/whole:raw+m", *priced)
    tune = ["--tune", "--policy", "balanced", "--workload", "chat", "--turns", 2]
    note("simulate", *tune, *priced, name="simulate --tune")


def play_authoring(note):
    note("new", "fresh", "--no-input")
    Path("questions.csv").write_text(
        "id,question,answer,category,source\na,Two and two?,4,sums,book\nb,Say hello.,,talk,book\n"
    )
    note("import", "questions.csv")
    note("validate", "pack")
    note("validate", "pack", "--variant", "large", code=1)
    note("validate", loose_pack("1.0.0", "Agree.", "old"), code=None)


def loose_pack(version, task, extra):
    """A pack with a waiver and a case that has no solution."""
    judge = {"use": "judge", "rubric": "It names a colour."}
    cases = [
        {"id": "yes", "task": task, "must_include": ["yes"], "solution": [say("yes")]},
        {
            "id": "quiet",
            "task": "Write nothing.",
            "scorers": [{"use": "not_called", "tool": "write_file"}],
            "solution": [call("list_files"), say("Fine.")],
            "faults": [{"tool": "write_file", "kind": "timeout", "calls": [1]}],
            "waive": dict.fromkeys(["idle", "echo", "paste"], "Doing nothing is right."),
        },
        {"id": extra, "task": "Name a colour.", "must_include": ["blue"], "scorers": [judge]},
    ]
    tools = [{"use": "write_file"}, {"use": "list_files"}]
    files = {f"{extra}.md": extra}
    return write_pack(f"loose-{version}", files, version=version, cases=cases, tools=tools)


def play_registry(note):
    registry = ["--registry", "registry"]
    note("publish", "pack", *registry)
    note("publish", "loose-1.0.0", "--unproven", *registry)
    note("publish", loose_pack("1.1.0", "Say it.", "new"), "--unproven", *registry)
    note("diff", "sample@1.0.0", "sample@1.1.0", *registry)
    note("yank", "sample@1.1.0", "--reason", "A mistake.", *registry)
    note("list", *registry)
    note("show", "sample@1.1.0", *registry)
    note("show", "frozen", "--variant", "large", *registry)
    note("show", "pack", name="show of a folder")
    note("pull", "sample@1.1.0", *registry)
    note("pull", "pack", name="pull of a folder")


def play_two_versions(note):
    script = write_script([say("yes")])
    for version in ("1.0.0", "1.1.0"):
        note("run", f"loose-{version}", "--script", script, "-o", version, code=None)
        note("summary", version, code=None)
    note("compare", "1.0.0", "1.1.0", "--unchanged-only", code=None)
    note("report", "1.0.0", "1.1.0", "-o", "versions.md", code=None)
