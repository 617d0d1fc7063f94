"""The budgets that a page's work runs under."""

import asyncio
from functools import partial

import httpx
import pytest
from starlette.responses import Response

from numdeck_service import costs
from numdeck_service.api import Service
from numdeck_service.classroom.app import build_app
from numdeck_service.classroom.play.open import OpenPlay
from numdeck_service.server.access import ApiKeys
from numdeck_service.server.admission import Admission
from numdeck_service.server.http import pages
from numdeck_service.server.http.app import HttpApp
from numdeck_service.server.settings import Settings
from numdeck_service.server.telemetry.calls import Telemetry
from numdeck_service.variants import Catalogue


@pytest.fixture
def admission():
    admission = Admission(Service(Catalogue.load(), 600), 1, 0)
    yield admission
    admission.heavy.close()


def get(admission, classroom):
    async def request():
        app = HttpApp(admission, ApiKeys(()), Telemetry(Settings(log_level="error")), classroom)
        transport = httpx.ASGITransport(lambda scope, *rest: app(scope | {"state": {}}, *rest))
        async with httpx.AsyncClient(transport=transport) as http:
            return await http.get("http://a/")

    return asyncio.run(request())


def test_a_requests_turns_share_a_budget_unless_one_has_its_own(admission):
    budgets = []
    run = partial(pages.run, admission, budgets.append)

    async def page(scope, receive, send):
        await run(cost=costs.SEARCH)
        await run(cost=0, own_budget=True)
        await run(cost=0)
        await Response()(scope, receive, send)

    for _ in range(2):
        assert get(admission, page).is_success
    first, own, last, next_requests, *_ = budgets
    assert first is last
    assert len({first, own, next_requests}) == 3


def test_an_error_is_shown_although_the_budget_is_spent(admission, monkeypatch):
    def spend(self, request, budget):
        budget.extend(-600)
        budget.check()

    monkeypatch.setattr(OpenPlay, "_choose", spend)
    classroom = build_app(Settings(), Catalogue.load(), partial(pages.run, admission), False)
    assert "Ask for less" in get(admission, classroom).text
