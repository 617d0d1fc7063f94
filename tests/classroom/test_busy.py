"""The pages behind the server's own queue."""

import asyncio
import threading

import httpx
import pytest

from numdeck_service.api import Service
from numdeck_service.classroom.app import build_app
from numdeck_service.classroom.settings import ClassroomSettings
from numdeck_service.server.admission import Admission
from numdeck_service.variants import Catalogue
from tests.classroom.seat import text_of

LIGHT = "/print/sheets?variant=countdown&fill=deal&seed=a"
HEAVY = f"{LIGHT}&level=easy"


@pytest.fixture
def admission(request):
    admission = Admission(Service(Catalogue.load(), request.param), running=1, waiting=0)
    yield admission
    admission.drop_the_stale()
    admission.close()


def get(admission, path):
    app = build_app(ClassroomSettings(), admission.service.catalogue, admission.run, False)
    http = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://127.0.0.1")
    page = asyncio.run(http.get(path))
    return f"{page.status_code} {text_of(page.text)}"


@pytest.mark.parametrize("admission", [60], indirect=True)
def test_a_full_queue_turns_away_only_the_heavy_pages(admission):
    release = threading.Event()
    running = admission.submit(lambda *_: release.wait(60))
    heavy, light = get(admission, HEAVY), get(admission, LIGHT)
    release.set()
    running.result()
    assert heavy.startswith("503 The table is busy")
    assert light.startswith("200")
    assert get(admission, HEAVY).startswith("200")


@pytest.mark.parametrize("admission", [0], indirect=True)
def test_a_spent_budget_gets_a_page_that_says_so(admission):
    page = get(admission, HEAVY)
    assert page.startswith("503 That cannot be played")
    assert "Ask for less" in page
