"""Sheets to print: blank, filled from a seed, or a class set with its answer key."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from typing import Annotated, NamedTuple

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from numdeck_service import costs
from numdeck_service.budget import Budget
from numdeck_service.classroom import dealing, page_costs
from numdeck_service.classroom.activity import STAR_LEVELS, SeededActivity, multiplies, new_seed
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.forms import FormChoice, between
from numdeck_service.classroom.site import Site
from numdeck_service.numbers_game import NumbersGame
from numdeck_service.poker import PokerGame

MAX_PUPILS = 60
_USUAL_PUPILS = 30
_PRACTICE_FRAMES = 4
_TARGETS_IN_A_PRACTICE_FRAME = 6
_LINES_ON_A_COMPETITION_PAGE = 20
_LINES_OF_A_FRAMES_HEAD = 2
_MOST_REPEATS = 20
_WORK_SECONDS = 45


class Layout(FormChoice):
    """The two layouts of a sheet for the numbers game."""

    PRACTICE = "practice"
    COMPETITION = "competition"


class Fill(FormChoice):
    """Which cards are printed: none, one deal for all, or a deal for each pupil."""

    BLANK = "blank"
    DEAL = "deal"
    CLASS = "class"


class Frame(NamedTuple):
    """One round of the numbers game on paper."""

    numbers: Sequence[int]
    targets: Sequence[int]


class PokerLine(NamedTuple):
    """One round of Calculator Poker on paper."""

    cards: Sequence[int]
    neighbor_cards: Sequence[int]


Sheet = Sequence[Frame] | Sequence[PokerLine]
Hands = list[Sequence[int]]


class PrintOrder(SeededActivity):
    """What is to be printed."""

    fill: Fill = Fill.BLANK
    pupils: Annotated[int, between(1, MAX_PUPILS)] = _USUAL_PUPILS
    form: Layout = Layout.PRACTICE

    @property
    def sheet_count(self) -> int:
        return self.pupils if self.fill is Fill.CLASS else 1

    @property
    def set_mark(self) -> str:
        """A code that pairs sheets with their key, and does not tell a pupil the seed."""
        activity = self.activity
        made_from = [self.seed, activity.game.name, activity.level, activity.multiplier]
        made_from += [self.form, self.fill]
        return sha256("\n".join(map(str, made_from)).encode()).hexdigest()[:4].upper()

    @property
    def lacks_multiplier(self) -> bool:
        return multiplies(self.activity.game) and not self.activity.multiplier

    @property
    def targets_in_frame(self) -> int:
        assert isinstance(self.activity.game, NumbersGame)
        targets = self.activity.game.options.targets_in_round
        is_practice = self.form is Layout.PRACTICE
        return min(targets, _TARGETS_IN_A_PRACTICE_FRAME) if is_practice else targets

    @property
    def frames(self) -> int:
        """The frames on one sheet."""
        if self.form is Layout.PRACTICE:
            return _PRACTICE_FRAMES
        lines = self.targets_in_frame + _LINES_OF_A_FRAMES_HEAD
        return max(1, _LINES_ON_A_COMPETITION_PAGE // lines)

    @property
    def rows(self) -> int:
        """The targets or poker hands on one sheet."""
        game = self.activity.game
        if isinstance(game, PokerGame):
            return game.options.rounds
        return self.frames * self.targets_in_frame


@dataclass(frozen=True)
class Printing:
    """The pages under /print."""

    site: Site

    @property
    def routes(self) -> list[Route]:
        return [
            self.site.route("/print", self._choose),
            Route("/print/sheets", self._sheets),
            Route("/print/key", self._key),
        ]

    def _choose(self, request: Request, budget: Budget) -> Response:
        return self.site.page(request, "print/choose.html", most=MAX_PUPILS, usual=_USUAL_PUPILS)

    async def _sheets(self, request: Request) -> Response:
        order = await self._read_order(request)
        if order.fill is Fill.BLANK:
            return await self._page(request, order, "sheets", [None])
        if not order.seed:
            # The address must hold the seed, or a reload and the key would each deal anew.
            address = request.url.include_query_params(seed=new_seed())
            return RedirectResponse(f"sheets?{address.query}", 303)
        async with _in_time():
            sheets = [sheet for _, sheet in await self._deal_set(order)]
        return await self._page(request, order, "sheets", sheets)

    async def _key(self, request: Request) -> Response:
        order = await self._read_order(request)
        if order.fill is Fill.BLANK or not order.seed or order.lacks_multiplier:
            raise PageError(400, "error.no_key.title", "error.no_key")
        async with _in_time():
            cost = _solving_cost(order)
            keys = [
                await self.site.run(partial(_solve, order, *dealt), cost=cost, own_budget=True)
                for dealt in await self._deal_set(order)
            ]
        return await self._page(request, order, "key", keys)

    async def _read_order(self, request: Request) -> PrintOrder:
        return await self.site.run(
            lambda _: PrintOrder.from_fields(request.query_params, self.site.games),
            cost=costs.reading(len(request.scope["query_string"])),
        )

    async def _page(
        self, request: Request, order: PrintOrder, kind: str, sheets: Sequence[object]
    ) -> Response:
        game, query = order.activity.game, request.url.query
        page = partial(self.site.page, request, f"print/{game.kind}_{kind}.html")
        return await self.site.run(
            lambda budget: page(budget=budget, game=game, order=order, sheets=sheets, query=query),
            cost=len(sheets) * page_costs.drawing(order.rows),
            own_budget=True,
        )

    async def _deal_set(self, order: PrintOrder) -> list[tuple[str, Sheet]]:
        """Each pupil's seed and sheet. The first is the deal that a link with this seed plays."""
        dealt: list[tuple[str, Sheet]] = []
        cost = _dealing_cost(order)
        met: Hands = []
        for tried in range(order.sheet_count + _MOST_REPEATS):
            seed = f"{order.seed}/{tried + 1}" if tried else order.seed
            sheet, met = await self.site.run_uncertain(
                partial(_deal, order, seed, met), cost=cost, own_budget=True
            )
            if all(sheet != other for _, other in dealt):
                dealt.append((seed, sheet))
            if len(dealt) == order.sheet_count:
                return dealt
        raise PageError(400, "error.few_deals.title", "error.few_deals", count=len(dealt))


def _deal(order: PrintOrder, seed: str, met: Hands, budget: Budget) -> tuple[Sheet, Hands]:
    """A sheet, and the hands that the class has then met. By stars, it meets none twice."""
    game, level = order.activity.game, order.activity.level
    if isinstance(game, PokerGame):
        seats = dealing.deal_poker(game, seed)
        seat = dealing.neighbor_seat(game, seats)
        return [
            PokerLine(cards, () if seat is None else seats[seat][at])
            for at, cards in enumerate(seats[0])
        ], met
    frames: list[Frame] = []
    round_ = None
    for number in range(1, order.frames + _MOST_REPEATS):
        deal = partial(dealing.deal_round, order.activity, seed, number, budget, after=round_)
        try:
            round_ = deal(avoid_hands=met)
        except PageError:
            if not met:
                raise
            round_, met = deal(), []  # the hands have run out, and come round again
        if level in STAR_LEVELS:
            met = [*met, round_.numbers]
        frame = Frame(round_.numbers, round_.targets[: order.targets_in_frame])
        if frame not in frames:
            frames.append(frame)
        if len(frames) == order.frames:
            break
    return frames, met


def _dealing_cost(order: PrintOrder) -> float:
    game = order.activity.game
    if isinstance(game, PokerGame):
        return costs.dealing_poker(dealing.SEATS * order.rows)
    return order.frames * page_costs.dealing_round(game, order.activity.level)


def _solve(
    order: PrintOrder, seed: str, sheet: Sheet, budget: Budget
) -> list[tuple[object, object]]:
    """Each round of the sheet, beside its right row or its solutions."""
    game = order.activity.game
    if isinstance(game, PokerGame):
        seats = dealing.deal_poker(game, seed)
        scored = dealing.score_poker(game, seats, order.activity.multiplier)
        return list(zip(sheet, scored.players[0].hands, strict=True))
    # A key shows no steps, and they would be most of its memory.
    solve = partial(game.solve, gentle=True, budget=budget)
    return [(frame, [each._replace(steps=()) for each in solve(*frame)]) for frame in sheet]


def _solving_cost(order: PrintOrder) -> float:
    game = order.activity.game
    if isinstance(game, PokerGame):
        return costs.scoring_poker(dealing.SEATS * order.rows)
    return order.frames * costs.solving(game.options.hand_size, order.targets_in_frame, gentle=True)


@asynccontextmanager
async def _in_time() -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(_WORK_SECONDS):
            yield
    except TimeoutError:
        raise PageError(503, "error.slow_sheets.title", "error.slow_sheets") from None
