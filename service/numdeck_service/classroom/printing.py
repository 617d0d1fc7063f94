"""Sheets to print: blank, filled from a seed, or a class set with its answer key."""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from enum import StrEnum
from hashlib import sha256
from typing import NamedTuple, Self

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from numdeck import v1
from numdeck_service.classroom import dealing
from numdeck_service.classroom.activity import Activity, choice_of, whole_number
from numdeck_service.classroom.play.open import new_seed, read_seed
from numdeck_service.classroom.site import PageError, Site, Variants

MAX_PUPILS = 60
_USUAL_PUPILS = 30
_PRACTICE_FRAMES = 4
_TARGETS_IN_A_PRACTICE_FRAME = 6
_LINES_ON_A_COMPETITION_PAGE = 20
_LINES_OF_A_FRAMES_HEAD = 2
_REPEATS_PASSED_OVER = 20
_WORK_SECONDS = 45


class Form(StrEnum):
    """The numbers game's two forms."""

    PRACTICE = "practice"
    COMPETITION = "competition"


class Fill(StrEnum):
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
    neighbours_cards: Sequence[int]


Sheet = Sequence[Frame] | Sequence[PokerLine]


@dataclass(frozen=True)
class Order:
    """What is to be printed."""

    activity: Activity
    variant: v1.Variant
    form: Form
    fill: Fill
    pupils: int
    seed: str

    @classmethod
    def from_fields(cls, fields: Mapping[str, object], variants: Variants) -> Self:
        activity = Activity.from_fields(fields, variants)
        fill = choice_of(fields, "fill", Fill.BLANK)
        pupils = whole_number(fields, "pupils", MAX_PUPILS) or _USUAL_PUPILS
        return cls(
            activity,
            variants[activity.variant],
            choice_of(fields, "form", Form.PRACTICE),
            fill,
            pupils if fill is Fill.CLASS else 1,
            read_seed(fields),
        )

    @property
    def game(self) -> str:
        return "poker" if self.variant.config.HasField("poker") else "numbers"

    @property
    def mark(self) -> str:
        """Pairs sheets with their key, and does not tell a pupil the seed."""
        activity = self.activity
        made_from = [self.seed, activity.variant, activity.level, activity.multiplier]
        made_from += [self.form, self.fill]
        return sha256("\n".join(map(str, made_from)).encode()).hexdigest()[:4].upper()

    @property
    def lacks_multiplier(self) -> bool:
        return self.variant.config.poker.multiples and not self.activity.multiplier

    @property
    def targets_in_frame(self) -> int:
        config = self.variant.config.numbers
        targets = len(config.fixed_targets) or config.target_count
        return min(targets, _TARGETS_IN_A_PRACTICE_FRAME) if self.form is Form.PRACTICE else targets

    @property
    def frames(self) -> int:
        if self.form is Form.PRACTICE:
            return _PRACTICE_FRAMES
        lines = self.targets_in_frame + _LINES_OF_A_FRAMES_HEAD
        return max(1, _LINES_ON_A_COMPETITION_PAGE // lines)


@dataclass(frozen=True)
class Printing:
    site: Site

    @property
    def routes(self) -> list[Route]:
        return [
            Route("/print", self._choose),
            Route("/print/sheets", self._sheets),
            Route("/print/key", self._key),
        ]

    async def _choose(self, request: Request) -> Response:
        variants = await self.site.variants()
        return self.site.page(request, "print/choose.html", variants=variants, most=MAX_PUPILS)

    async def _sheets(self, request: Request) -> Response:
        order = Order.from_fields(request.query_params, await self.site.variants())
        if order.fill is Fill.BLANK:
            return self._page(request, order, "sheets", [None])
        if not order.seed:
            # The address must hold the seed, or a reload and the key would each deal anew.
            address = request.url.include_query_params(seed=new_seed())
            return RedirectResponse(f"sheets?{address.query}", 303)
        async with _in_time():
            sheets = [sheet for _, sheet in await self._deal_set(order)]
        return self._page(request, order, "sheets", sheets)

    async def _key(self, request: Request) -> Response:
        order = Order.from_fields(request.query_params, await self.site.variants())
        if order.fill is Fill.BLANK or not order.seed or order.lacks_multiplier:
            message = "A key needs dealt sheets, with their multiplier if the variant has one."
            raise PageError(400, "These sheets have no answer key", message)
        async with _in_time():
            keys = [await self._solve(order, *dealt) for dealt in await self._deal_set(order)]
        return self._page(request, order, "key", keys)

    def _page(self, request: Request, order: Order, kind: str, sheets: object) -> Response:
        template = f"print/{order.game}_{kind}.html"
        return self.site.page(
            request, template, order=order, sheets=sheets, query=request.url.query
        )

    async def _deal_set(self, order: Order) -> list[tuple[str, Sheet]]:
        """Each pupil's seed and sheet. The first is the deal that a link with this seed plays."""
        dealt: list[tuple[str, Sheet]] = []
        for tried in range(order.pupils + _REPEATS_PASSED_OVER):
            seed = f"{order.seed}/{tried + 1}" if tried else order.seed
            sheet = await self._deal(order, seed)
            if all(sheet != other for _, other in dealt):
                dealt.append((seed, sheet))
            if len(dealt) == order.pupils:
                return dealt
        message = f"The dealer found only {len(dealt)} different deals. Ask for fewer sheets."
        raise PageError(400, "There are too few deals", message)

    async def _deal(self, order: Order, seed: str) -> Sheet:
        if order.game == "poker":
            seats = await dealing.deal_poker(self.site.call, order.variant, seed)
            seat = dealing.neighbour_seat(order.variant.config.poker, len(seats))
            return [
                PokerLine(cards, [] if seat is None else seats[seat][at])
                for at, cards in enumerate(seats[0])
            ]
        frames: list[Frame] = []
        round_ = None
        for number in range(1, order.frames + _REPEATS_PASSED_OVER):
            round_ = await dealing.deal_round(
                self.site.call, order.activity, seed, number, after=round_
            )
            frame = Frame(round_.numbers, round_.targets[: order.targets_in_frame])
            if frame not in frames:
                frames.append(frame)
            if len(frames) == order.frames:
                break
        return frames

    async def _solve(self, order: Order, seed: str, sheet: Sheet) -> list[tuple[object, object]]:
        """Each round of the sheet, beside its right row or its solutions."""
        call, name = self.site.call, order.variant.name
        if order.game == "poker":
            seats = await dealing.deal_poker(call, order.variant, seed)
            game = await dealing.score_poker(call, name, seats, order.activity.multiplier)
            return list(zip(sheet, game.players[0].hands, strict=True))
        requests = [v1.SolveTargetRequest(variant=name, numbers=n, targets=t) for n, t in sheet]
        solved = [(await call(request)).solutions for request in requests]
        return list(zip(sheet, solved, strict=True))


@asynccontextmanager
async def _in_time() -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(_WORK_SECONDS):
            yield
    except TimeoutError:
        message = "Ask for fewer sheets, or for another difficulty."
        raise PageError(503, "These sheets take too long to deal", message) from None
