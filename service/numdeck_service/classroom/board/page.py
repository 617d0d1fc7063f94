"""The board's page, and the two endpoints that its script posts to. All take a link's query.

A round follows from the one before, so the script asks for each in turn and sends back the last.
The work of a request is then one round's, whatever its number.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from numdeck_service.budget import Budget
from numdeck_service.classroom import limits, page_language
from numdeck_service.classroom.board.joining import Invitation, SiteAddress, joining_query
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.games.numbers.dealing import NumbersRound, deal_round
from numdeck_service.classroom.play.controller import MAX_REPLY
from numdeck_service.classroom.play.moves import error_reply
from numdeck_service.classroom.play.open import MAX_ROUNDS, Link
from numdeck_service.classroom.site import PRIVATE_HEADERS, Site
from numdeck_service.errors import GameError
from numdeck_service.numbers_game import NumbersGame

MAX_BODY = 96 * limits.KIB

Reply = dict[str, str]


class _Dealt(BaseModel):
    """The last round that the board was dealt, if any."""

    number: Annotated[int, Field(ge=0, lt=MAX_ROUNDS)] = 0
    round: NumbersRound | None = None


class _RoundRequest(BaseModel):
    progress: str = ""
    """The last reply's."""


class _CodeRequest(BaseModel):
    site: SiteAddress


@dataclass(frozen=True)
class Board:
    """The pages under /board."""

    site: Site

    @property
    def routes(self) -> list[Route]:
        next_round = partial(self._answer, self._next_round)
        code = partial(self._answer, self._code, is_heavy=True)
        # The code is posted for, so that no other site can show one or link to one.
        return [
            self.site.route("/board", self._page),
            Route("/board/round", next_round, methods=["POST"]),
            Route("/board/code", code, methods=["POST"]),
        ]

    def _page(self, request: Request, budget: Budget) -> Response:
        link = Link.from_fields(request.query_params, self.site.games)
        return self.site.page(
            request,
            "board/page.html",
            link=link,
            game=link.activity.game,
            query=joining_query(link, page_language.chosen(request)),
            time_limit=link.activity.seconds_allowed,
            most_rounds=MAX_ROUNDS,
        )

    async def _answer(
        self,
        reply: Callable[[Request, bytes, Budget], Reply],
        request: Request,
        is_heavy: bool = False,
    ) -> Response:
        """Answer the script in JSON, even if that is with an error."""
        try:
            body = await limits.body_of(request, MAX_BODY)
            work = partial(reply, request, body)
            replied = await self.site.run(work, is_heavy=is_heavy or limits.is_long(body))
        except (ValidationError, PageError, GameError) as error:
            return error_reply(error)
        return JSONResponse(replied, headers=PRIVATE_HEADERS)

    def _next_round(self, request: Request, body: bytes, budget: Budget) -> Reply:
        posted = _RoundRequest.model_validate_json(limits.check_json(body))
        link = Link.from_fields(request.query_params, self.site.games)
        game = link.activity.game
        if not isinstance(game, NumbersGame):
            raise PageError(400, "error.no_deal.title", "board.no_rounds")
        last = _Dealt.model_validate_json(limits.check_json(posted.progress.encode() or b"{}"))
        number = last.number + 1
        round_ = deal_round(link.activity, link.seed, number, budget, after=last.round)
        solutions = game.solve(round_.numbers, round_.targets, gentle=True, budget=budget)
        return {
            "html": self._render("board/round.html", budget, round=round_, solutions=solutions),
            "progress": _Dealt.model_construct(number=number, round=round_).model_dump_json(),
        }

    def _code(self, request: Request, body: bytes, budget: Budget) -> Reply:
        posted = _CodeRequest.model_validate_json(limits.check_json(body))
        link = Link.from_fields(request.query_params, self.site.games)
        invitation = Invitation(posted.site, joining_query(link, page_language.chosen(request)))
        return {"html": self._render("board/joining.html", budget, invitation=invitation)}

    def _render(self, template: str, budget: Budget, **values: object) -> str:
        return "".join(limits.bounded(self.site.render(template, **values), MAX_REPLY, budget))
