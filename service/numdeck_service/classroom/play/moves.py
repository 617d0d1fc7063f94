"""The endpoint behind a play page: takes a move, and answers with what the page then shows."""

from dataclasses import dataclass
from time import time
from typing import Any, Protocol

import orjson
from pydantic import BaseModel, ValidationError
from starlette.requests import Request
from starlette.responses import Response

from numdeck_service.classroom.errors import PageError, as_page_error
from numdeck_service.classroom.gradebook import Outcome
from numdeck_service.classroom.play.attempt import Attempt, Progress, Ticket
from numdeck_service.classroom.play.controller import Controller, PartialReply, View, require
from numdeck_service.classroom.play.numbers import NumbersController
from numdeck_service.classroom.play.poker import PokerController
from numdeck_service.classroom.site import PRIVATE_HEADERS, Site
from numdeck_service.errors import GameError
from numdeck_service.poker import PokerGame
from numdeck_service.variants import AnyGame

_CHOICES_OF_DEAL = ("call", "multiply")
"""A pupil may repeat these after closing, to see the solutions of the cards that they played."""


class Play(Protocol):
    """Open or sealed play: how the page carries its ticket and progress, and where grades go."""

    def read_ticket(self, text: str) -> Ticket: ...
    def read_progress(self, ticket: Ticket, text: str) -> Progress: ...
    def write_progress(self, ticket: Ticket, progress: Progress) -> str: ...
    async def record_grade(self, controller: Controller[AnyGame]) -> Outcome | None: ...


class MoveRequest(BaseModel):
    """What the page's script posts."""

    ticket: str
    progress: str = ""
    move: str = "look"
    fields: dict[str, str] = {}


@dataclass(frozen=True)
class MoveEndpoint:
    site: Site
    play: Play

    async def respond(self, request: Request) -> Response:
        try:
            return _json(await self._reply(MoveRequest.model_validate_json(await request.body())))
        except ValidationError:
            return error_reply(PageError(400, "error.bad_move.title", "error.bad_move"))
        except (PageError, GameError) as error:
            return error_reply(as_page_error(error))

    async def _reply(self, sent: MoveRequest) -> dict[str, Any]:
        ticket = self.play.read_ticket(sent.ticket)
        progress = self.play.read_progress(ticket, sent.progress) if sent.progress else Progress()
        attempt, game = Attempt(ticket, progress, time()), ticket.activity.game
        controller: Controller[AnyGame]
        if isinstance(game, PokerGame):
            controller = PokerController(self.site, game, attempt, sent.fields)
        else:
            controller = NumbersController(self.site, game, attempt, sent.fields)

        shown = await self._move(controller, sent.move) or {"html": await self._draw(controller)}
        return {
            **shown,
            "key": ticket.key,
            "progress": self.play.write_progress(ticket, attempt.progress),
            "seconds_left": attempt.seconds_left,
        }

    async def _move(self, controller: Controller[AnyGame], move: str) -> PartialReply | None:
        attempt, progress = controller.attempt, controller.progress
        if move == "resend":
            require(progress.outcome is Outcome.FAILED)
            progress.outcome = await self.play.record_grade(controller)
        elif move == "look":
            pass
        elif move == "hand-in" and progress.started_at:
            await self._hand_in(controller)
        elif attempt.closed and not (attempt.shows_solutions and move in _CHOICES_OF_DEAL):
            raise PageError(403, "play.closed.title", "play.closed")
        elif move == "again":
            require(progress.handed_in and progress.outcome is not Outcome.FAILED)
            attempt.progress = Progress()
        elif attempt.too_late:
            raise PageError(403, "error.time_up.title", "error.time_up")
        else:
            require(move in controller.moves())
            return await controller.moves()[move]()
        return None

    async def _hand_in(self, controller: Controller[AnyGame]) -> None:
        attempt, progress = controller.attempt, controller.progress
        require(not progress.handed_in)
        progress.late = attempt.too_late or attempt.closed
        if not progress.late:
            controller.save_sheet()
        progress.handed_in = True
        progress.outcome = await self.play.record_grade(controller)

    async def _draw(self, controller: Controller[AnyGame]) -> str:
        attempt, progress = controller.attempt, controller.progress
        if progress.handed_in or (attempt.closed and attempt.shows_solutions):
            view = await controller.result()
        else:
            view = View("closed.html") if attempt.closed else await controller.view()
        return self.site.render(
            view.template, game=controller.game, attempt=attempt, progress=progress, **view.values
        )


def error_reply(error: PageError) -> Response:
    """An error as JSON, for the page's script to show."""
    return _json({"title": error.title, "message": error.message}, error.status)


def _json(body: object, status: int = 200) -> Response:
    return Response(orjson.dumps(body), status, PRIVATE_HEADERS, "application/json")
