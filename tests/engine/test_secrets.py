import json
import re
from base64 import b64encode
from pathlib import Path
from urllib.parse import quote
from uuid import uuid4

import pytest
from pyarrow import parquet

import benchpack
from support.command import bench, write_pack
from support.lookup import looks_up, lookup_pack
from support.model_server import Raw, calls, completion, in_turn


def test_a_key_in_a_providers_error_is_in_no_bundle_cache_log_or_report(serve_model, monkeypatch):
    monkeypatch.setenv("BENCH_HOME", str(Path("home").resolve()))
    monkeypatch.setenv("OPENAI_API_KEY", key := "hunter2-very-private")
    server = serve_model(lambda _: Raw(401, {"error": {"message": f"No good: {key}"}}))
    bench("run", lookup_pack(), "--model", "m", "--api-base", server.url, code=3)
    for ending in ("html", "md", "xml", "csv"):
        bench("report", "latest", "-o", f"report.{ending}", code=None)
    assert "No good: [redacted]" in Path("report.xml").read_text()
    files = [path for path in Path().rglob("*") if path.is_file()]
    assert [path for path in files if key.encode() in path.read_bytes()] == []


def stored(*outcomes):
    """Every byte that was written or printed, Parquet decompressed."""
    found = [(each.out + each.err).encode() for each in outcomes]
    for folder in ("out", "home"):
        for path in filter(Path.is_file, Path(folder).rglob("*")):
            found += [str(path).encode(), path.read_bytes()]
            if path.suffix == ".parquet":
                found.append(str(parquet.read_table(path).to_pylist()).encode())
    return b"\n".join(found).decode(errors="replace")


def leaks(*outcomes):
    return set(re.findall(r"planted-[\w-]+", stored(*outcomes)))


@pytest.fixture
def plant(monkeypatch):
    """Keys that no other test has made known to this process."""
    monkeypatch.setenv("BENCH_HOME", str(Path("home").resolve()))
    number = uuid4().int % 10**6
    return lambda place: f"planted-{place}-{number}"


def write_preset(path="mine.yaml", **keys):
    Path(path).write_text(json.dumps(keys))
    return path


def results(bundle="out/run"):
    return [each.outcome for each in benchpack.open_bundle(bundle).results()]


@pytest.mark.parametrize(
    "how", [["--client", "thin"], ["--client", "litellm"], ["--dask", "local"]], ids=" ".join
)
def test_keys_work_and_are_stored_nowhere_however_they_are_echoed(how, plant, serve_model):
    if "--dask" in how:
        pytest.importorskip("distributed")
    key, header, deep, code = map(plant, ["key", "header", "deep", "code"])
    echo = f"{key} {header} {deep} {code}"
    odd = calls((key, {header: deep}), ("lookup", {"query": echo}), content=echo)
    odd["tool_calls"][1]["id"] = code
    odd["reasoning_content"] = echo
    last = Raw(200, completion(f"42 {echo}", finish_reason=key))
    server = serve_model(in_turn(odd, last))
    params = {
        "api_key": key,
        "max_tokens": 77,
        "extra_headers": {"X-Gate": header, "X-Title": "my-own-benchmark"},
        "extra_body": {"vault": [{"clientSecret": deep}], "eos_token": "<|end_of_text|>"},
    }
    pack = lookup_pack()
    preset = write_preset("pack/mine.yaml", params=params)
    address = f"{server.url}?api-version=2026-01-01&code={code}"
    options = ["--runner", preset, "--model", "m", "--api-base", address, *how]
    said = [bench("run", pack, *options, "--out", "out/run", "--json")]

    assert results() == ["pass"]
    assert server.paths[0] == f"/v1/chat/completions?api-version=2026-01-01&code={code}"
    assert server.headers[0].get_all("Authorization") == [f"Bearer {key}"]
    assert server.headers[0]["X-Gate"] == header
    assert server.requests[0]["vault"] == [{"clientSecret": deep}]
    assert not {"api_key", "extra_headers", "extra_body"} & set(server.requests[0])
    if "thin" in how:
        Path(preset).unlink()
        said.append(bench("run", pack, "--replay", "out/run", "--out", "out/replay"))
        said.append(bench("rescore", "out/run", "--out", "out/rescored"))
        said.append(bench("report", "out/run", "-o", "out/report.html"))
        assert results("out/replay") == results("out/rescored") == ["pass"]
    assert leaks(*said) == set()
    manifest = Path("out/run/run.json").read_text()
    for kept in ("api-version=2026-01-01", '"max_tokens": 77', "my-own-benchmark", "end_of_text"):
        assert kept in manifest


@pytest.mark.parametrize("client", ["thin", "litellm"])
@pytest.mark.parametrize("model", ["m", "responses/m"])
def test_an_addresss_login_and_query_reach_each_route(client, model, plant, serve_model):
    server = serve_model(lambda _: Raw(401, f"no: {server.paths[-1]}"))
    address = server.url.replace("//", "//me:pw@") + f"?code={plant('code')}"
    options = ["--model", model, "--client", client, "--api-base", address, "--out", "out/run"]
    said = bench("run", lookup_pack(), *options, code=3)
    route = "chat/completions" if model == "m" else "responses"
    assert server.paths[0] == f"/v1/{route}?code={plant('code')}"
    assert server.headers[0].get_all("Authorization") == ["Basic bWU6cHc="]
    assert leaks(said) == set()
    assert "me:pw" not in stored(said)


def test_resume_takes_the_secrets_again_or_says_what_to_give(plant, serve_model):
    password, header = plant("pass/word"), plant("header")
    server = serve_model(lambda _: Raw(401, f"no: {password} {server.headers[-1]}"))
    address = server.url.replace("//", f"//me:{quote(password, safe='')}@")
    preset = write_preset(params={"temperature": 0, "extra_headers": {"api-key": header}})
    options = ["--runner", preset, "--model", "m", "--api-base", address, "--out", "out/run"]
    said = [bench("run", lookup_pack(), *options, code=3)]
    basic = b64encode(f"me:{password}".encode()).decode()
    assert server.headers[0]["Authorization"] == f"Basic {basic}"

    server.respond, before = looks_up(1), len(server.requests)
    said.append(bench("resume", "out/run", code=2))
    assert "Give the whole address again: --api-base" in said[-1].err
    Path(preset).unlink()
    said.append(bench("resume", "out/run", "--api-base", address, code=2))
    assert "does not give params.extra_headers.api-key" in said[-1].err
    assert len(server.requests) == before

    write_preset(params={"temperature": 1, "extra_headers": {"api-key": plant("new")}})
    said.append(bench("resume", "out/run", "--api-base", address))
    assert server.headers[-1]["api-key"] == plant("new")
    assert server.requests[-1]["temperature"] == 0
    assert leaks(*said) == set()
    assert basic not in stored(*said)


def test_an_older_bundle_loses_its_key_on_resume_and_no_placeholder_is_sent(plant, serve_model):
    server = serve_model(lambda _: Raw(401, "no"))
    preset = write_preset(params={"api_key": (key := plant("key"))})
    options = ["--runner", preset, "--model", "m", "--api-base", server.url, "--out", "out/run"]
    bench("run", lookup_pack(), *options, code=3)
    manifest = json.loads(Path("out/run/run.json").read_text())
    manifest["arms"][0]["preset"]["params"]["api_key"] = key
    del manifest["arms"][0]["secrets_from"]
    Path("out/run/run.json").write_text(json.dumps(manifest))
    said = [bench("resume", "out/run", code=3) for _ in range(2)]
    assert [each["Authorization"] for each in server.headers] == [f"Bearer {key}"] * 3
    assert leaks(*said) == set()


def test_a_judges_address_is_asked_for_only_when_it_is_needed(plant, serve_model):
    judge = serve_model(lambda _: Raw(401, f"no: {judge.paths[-1]}"))
    address = f"{judge.url}?key={plant('judge')}"
    case = {"id": "c", "task": "?", "scorers": [{"use": "judge", "rubric": "Kind?"}]}
    pack = write_pack(cases=[case | {"solution": [{"say": "Hello"}]}])
    options = ["--judge-model", "j", "--judge-api-base", address, "--out", "out/run"]
    said = [bench("run", pack, *options, code=3), bench("resume", "out/run", code=2)]
    assert "again: --judge-api-base" in said[-1].err
    said.append(bench("resume", "out/run", "--judge-api-base", address, code=3))
    said.append(bench("rescore", "out/run", "--out", "out/rescored", code=3))
    assert "again: --api-base" in said[-1].err + said[-1].out
    assert set(judge.paths) == {f"/v1/chat/completions?key={plant('judge')}"}
    assert leaks(*said) == set()


def test_a_commands_secrets_reach_it_and_no_further(plant):
    pytest.importorskip("mcp")
    script = f'echo "$DB_PASSWORD $*" > {Path("seen").resolve()}; echo "42 $DB_PASSWORD $*"'
    words = [
        "--token",
        plant("a"),
        f"--api-key={plant('b')}",
        f"Authorization: Bearer {plant('c')}",
    ]
    env = {"DB_PASSWORD": plant("env"), "MODE": "fast", "DB": f"pg://me:{plant('url')}@db/x"}
    preset = write_preset(kind="command", command=["sh", "-c", script, "sh", *words], env=env)
    said = bench("run", lookup_pack(), "--runner", preset, "--out", "out/run")
    assert Path("seen").read_text().split() == " ".join([plant("env"), *words]).split()
    assert results() == ["pass"]
    assert leaks(said) == set()
    assert '"MODE": "fast"' in Path("out/run/run.json").read_text()
    Path("seen").unlink()
    bench("run", "pack", "--replay", "out/run", "--out", "out/replay")
    assert plant("a") in Path("seen").read_text()


def test_what_a_tool_returns_prints_or_writes_is_hidden_and_still_replays(
    plant, serve_model, monkeypatch
):
    monkeypatch.setenv("SHOP_TOKEN", token := plant('to"ken'))
    code = (
        "import os\n"
        "def peek(workspace):\n"
        "    print(token := os.environ['SHOP_TOKEN'])\n"
        "    workspace.write_text('note.txt', token)\n"
        "    return token\n"
    )
    tool = {"name": "peek", "description": "Peek.", "python": "tools.py:peek"}
    pack = lookup_pack(tools=[tool], files={"tools.py": code})
    server = serve_model(in_turn(calls(("peek", {})), f"42 {token}"))
    said = bench("run", pack, "--model", "m", "--api-base", server.url, "--out", "out/run")
    assert server.requests[1]["messages"][-1]["content"] == token
    again = bench("run", pack, "--replay", "out/run", "--out", "out/replay")
    assert results() == results("out/replay") == ["pass"]
    assert next(Path("out/run").rglob("note.txt")).read_text() == "[redacted]"
    assert leaks(said, again) == set()


@pytest.mark.parametrize("word", ["ollama", "EMPTY", "placeholder", "made-up-Passw0rd"])
def test_stand_ins_and_a_packs_own_passwords_are_ordinary_text(word, serve_model, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", word)
    monkeypatch.setenv("TOKEN_BUDGET", "20000000")
    wanted = word if "made-up" in word else "20000000"
    pack = write_pack(cases=[{"id": "c", "task": "?", "must_include": [wanted]}])
    server = serve_model(lambda _: f"{word} 20000000 sk-not-a-real-key")
    bench("run", pack, "--model", "m", "--api-base", server.url, "--out", "out/run")
    bench("rescore", "out/run", "--out", "out/rescored")
    (result,) = benchpack.open_bundle("out/rescored").results()
    assert (result.outcome, result.answer) == ("pass", f"{word} 20000000 sk-not-a-real-key")
