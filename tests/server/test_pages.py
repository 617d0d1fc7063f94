"""How a page's work is run, and what becomes of a body that is too large."""

import asyncio
import gzip
import threading
from functools import partial
from http.client import HTTPResponse

import httpx
import pytest
from starlette.responses import Response

from numdeck_service.api import Service
from numdeck_service.api.limits import MAX_MESSAGE_BYTES
from numdeck_service.classroom.app import build_app
from numdeck_service.classroom.play.open import OpenPlay
from numdeck_service.server.admission import Admission
from numdeck_service.server.http import pages
from numdeck_service.server.http.app import HttpApp
from numdeck_service.server.settings import Settings
from numdeck_service.server.telemetry.calls import Telemetry
from numdeck_service.variants import Catalogue
from tests.classroom.seat import text_of
from tests.servers import connect


@pytest.fixture
def admission():
    admission = Admission(Service(Catalogue.load(), 600), 1, 0)
    yield admission
    admission.heavy.close()


def get(admission, classroom):
    async def request():
        settings = Settings(log_level="error")
        app = HttpApp(admission, settings.keys, Telemetry(settings), classroom)
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app)) as http:
            return await http.get("http://a/")

    return asyncio.run(request())


def budgets_of(admission, *turns):
    budgets = []

    async def page(scope, receive, send):
        for options in turns:
            await pages.run(admission, budgets.append, is_heavy=True, **options)
        await Response()(scope, receive, send)

    assert get(admission, page).is_success
    return budgets


def test_a_requests_turns_share_a_budget_unless_one_has_its_own(admission):
    first, own, last = budgets_of(admission, {}, {"own_budget": True}, {})
    assert first is last
    assert len({first, own, *budgets_of(admission, {})}) == 3


def test_work_that_runs_long_is_begun_again_on_a_thread(admission):
    threads = []

    def work(budget):
        threads.append(threading.current_thread())
        while len(threads) == 1:
            budget.check()
        return Response("done")

    async def page(*request):
        await (await pages.run(admission, work))(*request)

    assert get(admission, page).text == "done"
    assert [each is threading.current_thread() for each in threads] == [True, False]


def test_an_error_is_shown_although_the_budget_is_spent(admission, monkeypatch):
    def spend(self, request, budget):
        pages._requests_budget.get().extend(-600)
        budget.check()

    monkeypatch.setattr(OpenPlay, "_choose", spend)
    classroom = build_app(Settings(), Catalogue.load(), partial(pages.run, admission), False)
    assert "Ask for less" in get(admission, classroom).text


TOO_LARGE = bytes(MAX_MESSAGE_BYTES + 1)
SENDINGS = {
    "with a length": {"content": TOO_LARGE},
    "chunked": {"content": [TOO_LARGE, bytes(100_000)]},
    "compressed": {"content": gzip.compress(TOO_LARGE, 1), "headers": {"Content-Encoding": "gzip"}},
}


@pytest.mark.parametrize("sending", SENDINGS)
@pytest.mark.parametrize(
    ("path", "media_type", "words"),
    [
        ("/mark", "text/html", "Die Datei darf höchstens 1.048.576 Bytes haben"),
        ("/print/sheets", "text/html", "höchstens 16.384 Bytes"),
        ("/play/move", "application/json", "höchstens 557.056 Bytes"),
        ("/board/round", "application/json", "höchstens 98.304 Bytes"),
        ("/board/code", "application/json", "höchstens 98.304 Bytes"),
    ],
)
def test_a_body_that_is_too_large_gets_its_pages_own_limit(rest, path, media_type, words, sending):
    reply = rest.post(f"{path}?lang=de", **SENDINGS[sending])
    assert reply.status_code == 413
    assert reply.headers["content-type"].startswith(media_type)
    assert words in text_of(reply.text)


def test_an_upload_that_is_too_large_gets_the_form_before_it_is_sent(server):
    with connect(server) as browser:
        browser.sendall(b"POST /mark HTTP/1.1\r\nHost: a\r\nContent-Length: 5000000\r\n\r\n")
        reply = HTTPResponse(browser)
        reply.begin()
        assert reply.status == 413
        assert b'type="file"' in reply.read()
