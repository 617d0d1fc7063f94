"""The pages that print sheets: blank, filled from a seed, or a class set with its answer key.

A browser prints a page's address in its footer, and the address of dealt sheets opens their key.
So those sheets print only once their script has cut the address down to /print/sheets, from where
`reopen.html` brings them back after a reload. Without scripts, a form posts the same fields there.
"""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from urllib.parse import urlencode

from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from numdeck_service.budget import Budget
from numdeck_service.classroom import limits
from numdeck_service.classroom.activity import new_seed
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.printing.deals import Printer, deal_sheets, solve_sheets
from numdeck_service.classroom.printing.order import (
    MAX_PUPILS,
    USUAL_PUPILS,
    ClassCalculator,
    Fill,
    PrintOrder,
)
from numdeck_service.classroom.site import Site
from numdeck_service.variants import AnyGame

_WORK_SECONDS = 45


@dataclass(frozen=True)
class Printing:
    """The pages under /print."""

    site: Site

    @property
    def routes(self) -> list[Route]:
        return [
            self.site.route("/print", self._choose),
            Route("/print/sheets", self._sheets, methods=["GET", "POST"]),
            Route("/print/key", self._key),
        ]

    def _choose(self, request: Request, budget: Budget, error: PageError | None = None) -> Response:
        page = partial(self.site.page, request, "print/choose.html", error=error)
        status = error.status if error else 200
        return page(status=status, most=MAX_PUPILS, usual=USUAL_PUPILS, calculators=ClassCalculator)

    async def _sheets(self, request: Request) -> Response:
        fields = await self._read_fields(request)
        if set(fields) <= {"lang"}:
            reopen = partial(self.site.page, request, "print/reopen.html")
            return await self.site.run(lambda _: reopen())
        try:
            printer = await self._read_order(fields)
            order = printer.order
            if order.needs_seed and not order.seed:
                # The fields must hold the seed, or a reload and the key would each deal anew.
                return RedirectResponse(f"sheets?{urlencode({**fields, 'seed': new_seed()})}", 303)
            async with _in_time():
                is_blank = order.fill is Fill.BLANK
                sheets = [None] if is_blank else await deal_sheets(self.site, printer)
        except PageError as error:
            if error.status != 400:
                raise
            # The form comes back with what is wrong, and its script refills it.
            refuse = partial(self._choose, request, error=error)
            return await self.site.run(refuse, own_budget=True)
        return await self._page(request, fields, printer, "sheets", sheets)

    async def _key(self, request: Request) -> Response:
        fields = await self._read_fields(request)
        printer = await self._read_order(fields)
        order = printer.order
        lacks_seed = order.needs_seed and not order.seed
        if order.fill is Fill.BLANK or lacks_seed or order.lacks_multiplier:
            raise PageError(400, "error.no_key.title", "error.no_key")
        async with _in_time():
            keys = await solve_sheets(self.site, printer)
        return await self._page(request, fields, printer, "key", keys)

    async def _read_fields(self, request: Request) -> QueryParams:
        """The fields of the address, or of the form that stands for it and has its limits."""
        query: bytes = request.scope["query_string"]
        if request.method == "POST":
            query = await limits.body_of(request, limits.MAX_ADDRESS)
            limits.check_address(query)
        return await self.site.run(lambda _: QueryParams(query))

    async def _read_order(self, fields: QueryParams) -> Printer[AnyGame]:
        games = self.site.games
        return await self.site.run(lambda _: Printer.of(PrintOrder.from_fields(fields, games)))

    async def _page(
        self,
        request: Request,
        fields: QueryParams,
        printer: Printer[AnyGame],
        kind: str,
        sheets: Sequence[object],
    ) -> Response:
        game, order = printer.game, printer.order
        names_a_deal = bool(order.seed) or order.fill is not Fill.BLANK
        page = partial(
            self.site.page,
            request,
            f"{game.kind}/{kind}.html",
            game=game,
            order=order,
            printer=printer,
            sheets=sheets,
            here=fields,
            address_opens_key=kind == "sheets" and names_a_deal and request.method != "POST",
        )
        return await self.site.run(
            lambda budget: page(budget=budget, query=str(fields)), own_budget=True
        )


@asynccontextmanager
async def _in_time() -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(_WORK_SECONDS):
            yield
    except TimeoutError:
        raise PageError(503, "error.slow_sheets.title", "error.slow_sheets") from None
