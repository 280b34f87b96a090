import pytest

from buckler import limits
from buckler.lab import outlook
from buckler.lab.balance import study, watching


@pytest.fixture
def few_fights(monkeypatch):
    """A whole report in a second or two."""
    monkeypatch.setattr(outlook, "FIGHTS", 200)
    monkeypatch.setattr(study, "BEST_FIGHTS", 100)
    monkeypatch.setattr(watching, "ATTACKS", 50)
    monkeypatch.setattr(limits, "STUDY_WORK", 100_000)
