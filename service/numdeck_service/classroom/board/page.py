"""The board's page, its short addresses, and the endpoints that its script posts to.

The page and the endpoints take a link's query. A round follows from the one before, so the script
asks for each in turn and sends back the last. The work of a request is then one round's, whatever
its number.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from pydantic import BaseModel, ValidationError
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from numdeck_service.budget import Budget
from numdeck_service.classroom import limits, page_language
from numdeck_service.classroom.board import scoreboard, short_address
from numdeck_service.classroom.board.joining import Invitation, SiteAddress, joining_fields
from numdeck_service.classroom.board.presenter import Presenter
from numdeck_service.classroom.board.scoreboard import DealEntries, RoundScore, Scorer
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.play.controller import MAX_REPLY
from numdeck_service.classroom.play.moves import error_reply
from numdeck_service.classroom.play.open import Link, link_query
from numdeck_service.classroom.site import PRIVATE_HEADERS, Site, root_of
from numdeck_service.errors import GameError

MAX_BODY = 96 * limits.KIB

Reply = Mapping[str, object]


class _RoundRequest(BaseModel):
    progress: str = ""
    """The last reply's."""


class _CodeRequest(BaseModel):
    site: SiteAddress


@dataclass(frozen=True)
class Board:
    """The pages under /board and /j."""

    site: Site

    @property
    def routes(self) -> list[Route]:
        next_round = partial(self._answer, self._next_round)
        code = partial(self._answer, self._code, is_heavy=True)
        marks = partial(self._answer, self._marks)
        folders = short_address.FOLDER, short_address.FOLDER.upper()
        short = [f"/{folder}{rest}" for folder in folders for rest in ("", "/{code:path}")]
        # The code is posted for, so that no other site can show one or link to one.
        return [
            self.site.route("/board", self._page),
            Route("/board/round", next_round, methods=["POST"]),
            Route("/board/code", code, methods=["POST"]),
            Route("/board/marks", marks, methods=["POST"]),
            *(self.site.route(path, self._join) for path in short),
        ]

    def _page(self, request: Request, budget: Budget) -> Response:
        link = self._link(request)
        game = link.activity.game
        return self.site.page(
            request,
            f"{game.kind}/board.html",
            link=link,
            game=game,
            query=link_query(joining_fields(link, page_language.chosen(request)), link.seed),
            time_limit=link.activity.seconds_allowed,
            most_rounds=Presenter.of(game).most_rounds,
            scorer=Scorer.of(game),
            scoreboard=scoreboard,
        )

    def _join(self, request: Request, budget: Budget) -> Response:
        query = short_address.read(request.path_params.get("code", ""))
        return RedirectResponse(f"{root_of(request)}play?{query}", 303, PRIVATE_HEADERS)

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
        link = self._link(request)
        game = link.activity.game
        values, progress = Presenter.of(game).deal(link, posted.progress, budget)
        html = self._render(f"{game.kind}/board_round.html", budget, link=link, **values)
        return {"html": html, "progress": progress}

    def _code(self, request: Request, body: bytes, budget: Budget) -> Reply:
        posted = _CodeRequest.model_validate_json(limits.check_json(body))
        link = self._link(request)
        has_rounds = bool(Presenter.of(link.activity.game).most_rounds)
        fields = joining_fields(link, page_language.chosen(request))
        invitation = Invitation(posted.site, fields, link.seed, (has_rounds and link.round) or 1)
        values = {"invitation": invitation, "has_rounds": has_rounds}
        return {"html": self._render("board/joining.html", budget, **values)}

    def _marks(self, request: Request, body: bytes, budget: Budget) -> Reply:
        entries = DealEntries.model_validate_json(limits.check_json(body))
        activity = self._link(request).activity
        note = partial(self._render, f"{activity.game.kind}/scoreboard_note.html", budget)

        def written(score: RoundScore) -> Reply:
            notes = {question: note(**values) for question, values in score.notes.items()}
            return {"points": score.points, "notes": notes}

        teams = Scorer.of(activity.game).mark(activity, entries, budget)
        return {"teams": [list(map(written, rounds)) for rounds in teams]}

    def _link(self, request: Request) -> Link:
        return Link.from_fields(request.query_params, self.site.games)

    def _render(self, template: str, budget: Budget, **values: object) -> str:
        return "".join(limits.bounded(self.site.render(template, **values), MAX_REPLY, budget))
