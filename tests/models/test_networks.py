"""Rate limits, keys in a file, private authorities and proxies, all on loopback."""

import os
import ssl
import subprocess
import time
from pathlib import Path
from unittest import mock

import pytest

import benchpack
from support.command import bench
from support.lookup import column, looks_up, lookup_pack
from support.model_server import ModelServer, Raw

both_clients = pytest.mark.parametrize("client", ["thin", "litellm"])
AUTHORITIES = ["SSL_CERT_FILE", "SSL_CERT_DIR", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE"]


@pytest.fixture(autouse=True)
def plain_network():
    kept = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
    with mock.patch.dict(os.environ, kept, clear=True):
        yield


def run(address, *options, code=0):
    done = bench("run", lookup_pack(4), "--model", "m", "--api-base", address, *options, code=code)
    return " ".join((done.out + done.err).split())


def test_rpm_spaces_requests_off_the_agents_clock_and_changes_on_resume(serve_model):
    seen = []
    server = serve_model(lambda _: seen.append(time.monotonic()) or "42")
    pack = lookup_pack(7, limits={"seconds": 1})
    options = ["--model", "m", "--api-base", server.url, "--rpm", "60000", "--rpm", "m=240"]
    bench("run", pack, *options, "--price", "m=1,1", "--max-cost", 0, code=3)
    assert benchpack.open_bundle("latest").manifest.settings.rpm == {"*": 60000, "m": 240}
    bench("resume", "latest", "--max-cost", 9, "--rpm", "m=200")
    bundle = benchpack.open_bundle("latest")
    assert bundle.manifest.settings.rpm == {"m": 200}
    assert column(bundle, "trials", "outcome") == ["pass"] * 7
    assert seen[-1] - seen[0] > 1.6


@pytest.mark.parametrize("rpm", ["0", "nan", "m=", "other=5"])
def test_a_bad_rpm_is_refused(serve_model, rpm):
    assert "--rpm" in run(serve_model(looks_up(0)).url, "--rpm", rpm, code=2)


def test_an_env_file_gives_way_to_the_environment_and_its_keys_are_redacted(serve_model):
    os.environ.pop("OPENAI_API_KEY", None)
    Path("keys").write_text('\ufeffexport OPENAI_API_KEY="from-the-file"\r\n', encoding="utf-8")
    server = serve_model(lambda _: Raw(401, {"error": "from-the-file is wrong"}))
    assert "[redacted] is wrong" in run(server.url, "--env-file", "keys", code=3)
    assert server.headers[0]["Authorization"] == "Bearer from-the-file"
    os.environ["OPENAI_API_KEY"] = "already-set"
    bench("resume", "latest", "--env-file", "keys", code=3)
    assert server.headers[-1]["Authorization"] == "Bearer already-set"
    assert "cannot read absent" in run(server.url, "--env-file", "absent", code=2)


class TlsServer(ModelServer):
    """Its certificate is its own authority, in a folder as `openssl rehash` leaves it."""

    def __init__(self, folder):
        folder.mkdir()
        self.certificate, key = folder / "authority.pem", folder / "key"
        request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
        names = ["-subj", f"/CN={time.time_ns()}", "-addext", "subjectAltName=IP:127.0.0.1"]
        for command in (
            [*request.split(), *names, "-keyout", key, "-out", self.certificate],
            ["rehash", folder],
        ):
            subprocess.run(["openssl", *command], check=True, capture_output=True)
        self._tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self._tls.load_cert_chain(self.certificate, key)
        super().__init__(looks_up(0))
        self.url = self.url.replace("http:", "https:")

    def get_request(self):
        connection, address = super().get_request()
        return self._tls.wrap_socket(connection, server_side=True), address


@both_clients
@pytest.mark.parametrize("variable", AUTHORITIES)
def test_a_private_authority(tmp_path, request, client, variable):
    for name in AUTHORITIES:
        os.environ.pop(name, None)
    server = TlsServer(folder := tmp_path / "authorities")
    request.addfinalizer(server.stop)
    said = run(server.url, "--client", client, code=3)
    assert "SSL_CERT_FILE" in said
    assert "retrying" not in said
    os.environ[variable] = str(folder if variable.endswith("DIR") else server.certificate)
    run(server.url, "--client", client)
    assert len(server.requests) == 4


@both_clients
@pytest.mark.parametrize("variable", ["http_proxy", "ALL_PROXY"])
def test_a_proxy_with_no_scheme_and_its_exemptions(serve_model, client, variable):
    server, proxy = serve_model(looks_up(0)), serve_model(looks_up(0))  # it answers by itself
    os.environ[variable] = f"me:secret@127.0.0.1:{proxy.server_port}"
    named = server.url.replace("127.0.0.1", "[::ffff:127.0.0.1]")  # not one that is always direct
    run(named, "--client", client)
    assert (len(proxy.requests), len(server.requests)) == (4, 0)
    assert proxy.headers[0]["Proxy-Authorization"] == "Basic bWU6c2VjcmV0"
    run(server.url, "--client", client)
    os.environ["no_proxy"] = "example.test, ::ffff:127.0.0.0/104"
    run(named, "--client", client)
    assert (len(proxy.requests), len(server.requests)) == (4, 8)
