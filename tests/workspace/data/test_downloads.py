import gzip
import hashlib
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from benchpack._base.errors import BenchError
from support.command import BENCH, bench, call, say, write_pack

BODY = b"id,total\n" + b"1,10\n" * 1000
PACKED = gzip.compress(BODY)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.paths.append(self.path)
        name = self.path.rpartition("/")[2]
        first = len(self.server.paths) == 1
        body = {"other.csv": b"<html>", "trips.csv.gz": PACKED}.get(name, BODY)
        status = 404 if name == "gone.csv" else 503 if name == "busy.csv" and first else 200
        self.send_response(302 if name == "moved.csv" else status)
        self.send_header("Location", "/trips.csv")
        self.send_header("Content-Length", str(len(body) + (2**40 if name == "huge.csv" else 0)))
        if name.endswith(".gz"):
            self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        if name == "slow.csv":
            time.sleep(0.5)
        self.wfile.write(body[:100] if name == "cut.csv" else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.paths = []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def item(server, name, body=BODY, path="data/trips.csv"):
    return {"path": path, "url": f"{server.url}/{name}", "sha256": hashlib.sha256(body).hexdigest()}


def pack_with(*items):
    case = {"id": "one", "task": "How many trips?", "must_include": ["1000"]}
    case["solution"] = [call("read_file", path="data/trips.csv"), say("1000")]
    return write_pack(data=list(items), tools=[{"use": "read_file"}], cases=[case])


def test_a_file_is_downloaded_once_with_progress(cached, server):
    seen = []
    for _ in range(2):
        data = cached(item(server, "trips.csv"), progress=lambda *step: seen.append(step))
        assert data.files["data/trips.csv"].read_bytes() == BODY
    assert server.paths == ["/trips.csv"]
    assert seen[-1] == ("Downloading data/trips.csv", len(BODY), len(BODY))


@pytest.mark.parametrize(
    ("name", "body"), [("moved.csv", BODY), ("busy.csv", BODY), ("trips.csv.gz", PACKED)], ids=len
)
def test_redirects_transient_failures_and_compressed_files(cached, server, name, body):
    assert cached(item(server, name, body)).files["data/trips.csv"].read_bytes() == body


def test_a_proxy_is_used(cached, server, monkeypatch):
    monkeypatch.setenv("http_proxy", server.url)
    wanted = item(server, "trips.csv")
    cached(wanted)
    assert server.paths == [wanted["url"]]  # only a proxy is asked for the whole address


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("gone.csv", "HTTP 404"),
        ("other.csv", "but the pack expects"),
        ("cut.csv", "broke off"),
        ("huge.csv", "larger than the limit"),
    ],
)
def test_a_failed_download_keeps_nothing_and_lists_what_to_fetch(server, home, name, cause):
    later = item(server, "later.csv", b"later", "data/later.csv")
    error = bench("run", pack_with(item(server, name), later), code=2).err
    for part in (cause, "--data-dir", f"{name} from {server.url}/{name}", later["url"]):
        assert part in error
    assert {file.name for file in home.rglob("*") if file.is_file()} <= {"lock"}


@pytest.mark.parametrize("name", ["gone.csv", "trips.csv", "data/trips.csv"])
def test_a_local_copy_spares_the_download(cached, server, name):
    copy = Path("copies", name)
    copy.parent.mkdir(parents=True)
    copy.write_bytes(BODY)
    file = cached(item(server, "gone.csv"), data_dir=Path("copies")).files["data/trips.csv"]
    assert (file.read_bytes(), file.samefile(copy), server.paths) == (BODY, False, [])


def test_a_local_copy_is_checked(cached, server):
    with pytest.raises(BenchError, match="is not a folder"):
        cached(item(server, "trips.csv"), data_dir=Path("copies"))
    Path("trips.csv").write_bytes(BODY + b"\n")
    with pytest.raises(BenchError, match=r"trips\.csv: has SHA-256 \w+, but the pack expects"):
        cached(item(server, "trips.csv"), data_dir=Path())


def test_concurrent_runs_share_one_download(server):
    command = [*BENCH, "run", pack_with(item(server, "slow.csv")), "--fail-under", "1", "--out"]
    runs = [subprocess.Popen([*command, out], stdout=subprocess.DEVNULL) for out in "ab"]
    assert [run.wait() for run in runs] == [0, 0]
    assert server.paths == ["/slow.csv"]
