import pytest

from numdeck_service.classroom.play import moves
from tests.classroom.course import sealed_play


@pytest.fixture(scope="session")
def lms():
    with sealed_play() as running:
        yield running


@pytest.fixture
def course(lms, monkeypatch):
    """Sealed play with an empty gradebook, and a server clock that `course.wait` puts forward."""
    lms.reset()
    monkeypatch.setattr(moves, "time", lms.now)
    return lms
