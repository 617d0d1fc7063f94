"""The board's page, and the two endpoints that its script posts to. All take a link's query.

A round follows from the one before, so the script asks for each in turn and sends back the last.
The work of a request is then one round's, whatever its number.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import Annotated, TypeVar

from pydantic import BaseModel, Field, ValidationError
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from numdeck_service import costs
from numdeck_service.budget import Budget
from numdeck_service.classroom import limits, page_costs, page_language
from numdeck_service.classroom.board.joining import (
    MAX_CODED,
    Invitation,
    SiteAddress,
    joining_query,
)
from numdeck_service.classroom.dealing import MAX_HANDS_MET, NumbersRound, deal_round
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.forms import between
from numdeck_service.classroom.play.controller import MAX_REPLY
from numdeck_service.classroom.play.moves import error_reply
from numdeck_service.classroom.play.open import Link
from numdeck_service.classroom.site import PRIVATE_HEADERS, Site
from numdeck_service.errors import GameError
from numdeck_service.numbers_game import NumbersGame

MAX_ROUNDS = MAX_HANDS_MET
MAX_BODY = 96 * limits.KIB

Reply = dict[str, str]


class BoardLink(Link):
    """A play link, and the round at which the board opens."""

    round: Annotated[int, between(1, MAX_ROUNDS)] = 1


class _Dealt(BaseModel):
    """The last round that the board was dealt, if any."""

    number: Annotated[int, Field(ge=0, lt=MAX_ROUNDS)] = 0
    round: NumbersRound | None = None


class _RoundRequest(BaseModel):
    progress: str = ""
    """The last reply's."""


class _CodeRequest(BaseModel):
    site: SiteAddress


Posted = TypeVar("Posted", bound=BaseModel)


@dataclass(frozen=True)
class Board:
    """The pages under /board."""

    site: Site

    @property
    def routes(self) -> list[Route]:
        # The code is posted for, so that no other site can show one or link to one.
        return [
            self.site.route("/board", self._page),
            Route("/board/round", partial(_as_json, self._next_round), methods=["POST"]),
            Route("/board/code", partial(_as_json, self._code), methods=["POST"]),
        ]

    def _page(self, request: Request, budget: Budget) -> Response:
        link = BoardLink.from_fields(request.query_params, self.site.games)
        return self.site.page(
            request,
            "board/page.html",
            link=link,
            game=link.activity.game,
            query=joining_query(link, page_language.chosen(request)),
            time_limit=link.activity.seconds_allowed,
            most_rounds=MAX_ROUNDS,
        )

    async def _next_round(self, request: Request) -> Reply:
        posted, link = await self._read(request, _RoundRequest)
        activity, game = link.activity, link.activity.game
        if not isinstance(game, NumbersGame):
            raise PageError(400, "error.no_deal.title", "board.no_rounds")

        def deal(budget: Budget) -> Reply:
            last = _Dealt.model_validate_json(limits.check_json(posted.progress.encode() or b"{}"))
            number = last.number + 1
            round_ = deal_round(activity, link.seed, number, budget, after=last.round)
            solutions = game.solve(round_.numbers, round_.targets, gentle=True, budget=budget)
            return {
                "html": self._render("board/round.html", budget, round=round_, solutions=solutions),
                "progress": _Dealt.model_construct(number=number, round=round_).model_dump_json(),
            }

        hand_size = max(game.options.hand_size, len(activity.numbers))
        targets = max(game.options.targets_in_round, len(activity.targets))
        cost = page_costs.reading_move(len(posted.progress))
        cost += page_costs.dealing_round(game, activity.level)
        cost += costs.solving(hand_size, targets, gentle=True) + page_costs.drawing(2 * targets)
        return await self.site.run_uncertain(deal, cost=cost)

    async def _code(self, request: Request) -> Reply:
        posted, link = await self._read(request, _CodeRequest)
        invitation = Invitation(posted.site, joining_query(link, page_language.chosen(request)))
        draw = partial(self._render, "board/joining.html", invitation=invitation)
        cost = page_costs.drawing_code(min(len(invitation.address), MAX_CODED))
        return {"html": await self.site.run(draw, cost=cost)}

    async def _read(self, request: Request, kind: type[Posted]) -> tuple[Posted, Link]:
        body = await request.body()
        limits.check_size(len(body), MAX_BODY)

        def read(budget: Budget) -> tuple[Posted, Link]:
            posted = kind.model_validate_json(limits.check_json(body))
            return posted, Link.from_fields(request.query_params, self.site.games)

        cost = page_costs.reading_move(len(body)) + costs.reading(
            len(request.scope["query_string"])
        )
        return await self.site.run(read, cost=cost)

    def _render(self, template: str, budget: Budget, **values: object) -> str:
        return "".join(limits.bounded(self.site.render(template, **values), MAX_REPLY, budget))


async def _as_json(answer: Callable[[Request], Awaitable[Reply]], request: Request) -> Response:
    try:
        return JSONResponse(await answer(request), headers=PRIVATE_HEADERS)
    except (ValidationError, PageError, GameError) as error:
        return error_reply(error)
