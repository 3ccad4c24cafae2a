import asyncio
import base64
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from benchpack._base import http

BASIC = "Basic " + base64.b64encode(b"reader:secret").decode()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen = self.headers
        if self.path == "/garbage":
            self.wfile.write(b"secret\r\n\r\n")
        elif self.path == "/silent":
            self.rfile.read(1)  # until the client hangs up
        else:
            self.send_response({"/denied": 403, "/loop": 302}.get(self.path, 200), "secret")
            self.send_header("Location", "/loop")
            self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    for name in ("http_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.host = f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def get(url, silent_seconds=10, **options):
    async def read():
        async with http.get(url, silent_seconds=silent_seconds, **options) as body:
            return [chunk async for chunk in body.chunks]

    return asyncio.run(read())


def test_credentials_come_from_the_address_netrc_or_the_proxys_address(server, monkeypatch):
    get(f"http://reader:secret@{server.host}/")
    assert server.seen["Authorization"] == BASIC
    Path("netrc").write_text("machine 127.0.0.1 login reader password secret")
    monkeypatch.setenv("NETRC", "netrc")
    get(f"http://{server.host}/", netrc=True)
    assert server.seen["Authorization"] == BASIC
    Path("netrc").unlink()
    monkeypatch.setenv("http_proxy", f"http://reader:secret@{server.host}")
    for netrc in (False, True):
        get(f"http://{server.host}/", netrc=netrc)
        assert (server.seen["Proxy-Authorization"], server.seen["Authorization"]) == (BASIC, None)


@pytest.mark.parametrize(
    ("path", "seconds", "cause"),
    [
        ("denied", 10, "HTTP 403 Forbidden"),
        ("garbage", 10, "no valid answer"),
        ("loop", 10, "too many redirects"),
        ("silent", 0.05, "the server did not answer in time"),
    ],
)
def test_a_failure_is_named_without_the_servers_own_words(server, path, seconds, cause):
    with pytest.raises(http.HttpError) as raised:
        get(f"http://{server.host}/{path}", seconds)
    assert str(raised.value) == cause
