"""The budgets that a page's work runs under."""

import asyncio
from functools import partial

import httpx
from starlette.responses import Response

from numdeck_service import costs
from numdeck_service.api import Service
from numdeck_service.server.access import ApiKeys
from numdeck_service.server.admission import Admission
from numdeck_service.server.http import pages
from numdeck_service.server.http.app import HttpApp
from numdeck_service.server.settings import Settings
from numdeck_service.server.telemetry.calls import Telemetry
from numdeck_service.variants import Catalogue


def test_a_requests_turns_share_a_budget_unless_one_has_its_own():
    admission, budgets = Admission(Service(Catalogue.load(), 600), 1, 0), []
    run = partial(pages.run, admission, budgets.append)

    async def page(scope, receive, send):
        await run(cost=costs.SEARCH)
        await run(cost=0, own_budget=True)
        await run(cost=0)
        await Response()(scope, receive, send)

    async def get_twice():
        app = HttpApp(admission, ApiKeys(()), Telemetry(Settings(log_level="error")), page)
        transport = httpx.ASGITransport(lambda scope, *rest: app(scope | {"state": {}}, *rest))
        async with httpx.AsyncClient(transport=transport) as http:
            for _ in range(2):
                assert (await http.get("http://a/")).is_success

    asyncio.run(get_twice())
    admission.heavy.close()
    first, own, last, next_requests, *_ = budgets
    assert first is last
    assert len({first, own, next_requests}) == 3
