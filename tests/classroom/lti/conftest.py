"""Every test meets two replicas that take turns, caught in the middle of a key rotation."""

from contextlib import ExitStack, closing
from types import SimpleNamespace

import httpx
import pytest

from numdeck_service.classroom.lti import courier, delivery, grades
from tests.classroom.lti.courses import pupil
from tests.classroom.lti.desk import Desk
from tests.classroom.lti.library_platform import library_platform
from tests.classroom.lti.school import API_KEY, SECRET, open_school
from tests.classroom.lti.strict_platform import strict_platform
from tests.classroom.lti.visitor import Visitor
from tests.classroom.seat import Seat, answers
from tests.servers import wait_until


@pytest.fixture(scope="session")
def district(tmp_path_factory):
    with ExitStack() as stack:
        start = stack.enter_context
        school = start(open_school(tmp_path_factory.mktemp("school")))
        plain = start(strict_platform(school.url))
        hosted = start(strict_platform(school.url, hosted=True))
        neighbour = start(
            strict_platform(
                school.url, hosted=True, issuer=hosted.issuer, token_audience="login-host"
            )
        )
        library = start(library_platform(school.url))
        school.register(plain, hosted, neighbour, library)
        env = {"NUMDECK_LTI_REGISTRATION_SECRET": SECRET, "NUMDECK_API_KEYS": API_KEY}
        start(school.replicas("old-keys.json", "new-keys.json", env=env))
        yield SimpleNamespace(
            school=school, plain=plain, hosted=hosted, neighbour=neighbour, library=library
        )


@pytest.fixture
def school(district):
    yield district.school
    district.school.balancer.partitions_cookies = True
    assert '"level":"error"' not in district.school.log


def _watched(platform):
    platform.reset()
    yield platform
    # A test may end in the middle of a call, which must not count in the next test.
    for server in platform.servers:
        server.settle()
    assert not platform.faults


@pytest.fixture
def platform(district, school):
    """The strict platform, set up like Moodle."""
    yield from _watched(district.plain)


@pytest.fixture
def hosted(district, school):
    """The strict platform, set up like hosted Canvas."""
    yield from _watched(district.hosted)


@pytest.fixture
def neighbour(district, school):
    """Another school with the same issuer as `hosted`, and a token audience like Brightspace."""
    yield from _watched(district.neighbour)


@pytest.fixture
def library(district, school):
    return district.library


@pytest.fixture
def visitor():
    with closing(Visitor()) as visitor:
        yield visitor


@pytest.fixture
def seat_of(school, visitor):
    """Launch an activity as a user, and give their seat at its table."""
    with httpx.Client(base_url=school.url, trust_env=False, timeout=120) as http:

        def launch(platform, user, link):
            return Seat(http, "/class/move", visitor.launch(platform.visit(user, link)).ticket)

        yield launch


@pytest.fixture
def hand_in(platform, seat_of):
    def play(link, *sheet, user=None, on=platform):
        seat = seat_of(on, user := user or pupil(), link)
        seat.move("turn")
        seat.move("hand-in", answers(*sheet))
        wait_until(lambda: user.id in link.grades, seconds=60)
        return user

    return play


@pytest.fixture
def stranger():
    """Another browser, which keeps no cookies."""
    with closing(Visitor(keeps_cookies=False)) as visitor:
        yield visitor


@pytest.fixture
def sit(school, visitor, platform, monkeypatch, tmp_path):
    """Give a pupil a desk at an activity in which this attempt counts."""
    # So that no outcome depends on speed.
    monkeypatch.setattr(courier, "WAIT_SECONDS", 60)
    monkeypatch.setattr(grades, "GLANCE_SECONDS", 60)
    return lambda counts, on=platform, **how: Desk(school, visitor, tmp_path, on, counts, **how)


@pytest.fixture
def no_pauses(monkeypatch):
    monkeypatch.setattr(courier, "FIRST_PAUSE", 0.01)
    monkeypatch.setattr(delivery, "SHOWING_SECONDS", 0.01)
    monkeypatch.setattr(delivery, "HOLD_SECONDS", 0.05)
