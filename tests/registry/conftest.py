import pytest


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """What is cached decides these tests, so each starts with nothing."""
    monkeypatch.setenv("BENCH_HOME", str(tmp_path / "home"))
    return tmp_path / "home"
