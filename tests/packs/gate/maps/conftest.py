import pytest


@pytest.fixture(autouse=True)
def _shorter_matches(monkeypatch):
    """The determinism check is most of the work on a small map, and these tests gate hundreds."""
    monkeypatch.setattr("packs.gate.maps.checks._SHORT_MATCH_TICKS", 3)
