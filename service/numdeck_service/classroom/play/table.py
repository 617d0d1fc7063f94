"""The endpoint behind a play page: takes a move, and answers with the table as it then stands."""

from dataclasses import dataclass
from time import time
from typing import Any, Protocol

import orjson
from pydantic import BaseModel, ValidationError
from starlette.requests import Request
from starlette.responses import Response

from numdeck_service.api import CallError
from numdeck_service.classroom.gradebook import Outcome
from numdeck_service.classroom.play.game import Aside, Game
from numdeck_service.classroom.play.numbers import NumbersGame
from numdeck_service.classroom.play.poker import PokerGame
from numdeck_service.classroom.play.sitting import Progress, Sitting, Ticket, View, require
from numdeck_service.classroom.site import PRIVATE_HEADERS, PageError, Site, for_people

_CHOICES_OF_DEAL = ("call", "multiply")
"""A pupil may repeat these after closing, to see the solutions of the cards that they played."""


class Keeper(Protocol):
    """What differs between open and sealed play."""

    async def read_ticket(self, text: str) -> Ticket: ...
    def read_progress(self, ticket: Ticket, text: str) -> Progress: ...
    def write_progress(self, ticket: Ticket, progress: Progress) -> str: ...
    async def record(self, ticket: Ticket, game: Game) -> Outcome | None: ...


class Sent(BaseModel):
    ticket: str
    progress: str = ""
    move: str = "look"
    fields: dict[str, str] = {}


@dataclass(frozen=True)
class Table:
    site: Site
    keeper: Keeper

    async def endpoint(self, request: Request) -> Response:
        try:
            return _json(await self._answer(Sent.model_validate_json(await request.body())))
        except ValidationError:
            return refusal(PageError(400, "That move cannot be read", "Open the link again."))
        except (PageError, CallError) as error:
            return refusal(for_people(error))

    async def _answer(self, sent: Sent) -> dict[str, Any]:
        ticket = await self.keeper.read_ticket(sent.ticket)
        progress = self.keeper.read_progress(ticket, sent.progress) if sent.progress else Progress()
        variant = (await self.site.variants())[ticket.activity.variant]
        sitting = Sitting(ticket, variant, progress, time())
        kind = PokerGame if variant.config.HasField("poker") else NumbersGame

        game = kind(self.site, sitting, sent.fields)
        aside = await self._move(game, sent.move)
        shown = aside or {"html": await self._draw(game)}
        return {
            **shown,
            "key": ticket.key,
            "progress": self.keeper.write_progress(ticket, sitting.progress),
            "seconds_left": sitting.seconds_left,
        }

    async def _move(self, game: Game, move: str) -> Aside | None:
        sitting, progress = game.sitting, game.progress
        if move == "resend":
            require(progress.outcome is Outcome.FAILED)
            progress.outcome = await self.keeper.record(sitting.ticket, game)
        elif move == "look":
            pass
        elif move == "hand-in" and progress.started_at:
            await self._hand_in(game)
        elif sitting.closed and not (sitting.shows_solutions and move in _CHOICES_OF_DEAL):
            raise PageError(403, "This activity has closed", "Nothing more can be written.")
        elif move == "again":
            require(progress.handed_in and progress.outcome is not Outcome.FAILED)
            sitting.progress = Progress()
        elif sitting.too_late:
            raise PageError(403, "Time is up", "Hand in what you have.")
        else:
            require(move in game.moves())
            return await game.moves()[move]()
        return None

    async def _hand_in(self, game: Game) -> None:
        progress = game.progress
        require(not progress.handed_in)
        progress.late = game.sitting.too_late or game.sitting.closed
        if not progress.late:
            game.take_sheet()
        progress.handed_in = True
        progress.outcome = await self.keeper.record(game.sitting.ticket, game)

    async def _draw(self, game: Game) -> str:
        sitting = game.sitting
        if sitting.progress.handed_in or (sitting.closed and sitting.shows_solutions):
            view = await game.result()
        else:
            view = View("closed.html") if sitting.closed else await game.view()
        return self.site.render(
            view.template, sitting=sitting, progress=sitting.progress, **view.values
        )


def refusal(error: PageError) -> Response:
    return _json({"title": error.title, "message": error.message}, error.status)


def _json(body: object, status: int = 200) -> Response:
    return Response(orjson.dumps(body), status, PRIVATE_HEADERS, "application/json")
