from pathlib import Path

from support.command import bench
from support.lookup import lookup_pack
from support.model_server import Raw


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
