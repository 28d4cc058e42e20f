import pytest

from tests.model.support import shrink_forests


@pytest.fixture
def small_forests(monkeypatch):
    shrink_forests(monkeypatch)
