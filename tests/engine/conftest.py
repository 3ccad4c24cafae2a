import pytest

from benchpack._gateway import provider


@pytest.fixture
def short_waits(monkeypatch):
    """The retry policy's own times, scaled down."""
    monkeypatch.setattr(provider, "FIRST_WAIT", 0.002)
    monkeypatch.setattr(provider, "LONGEST_WAIT", 0.05)
