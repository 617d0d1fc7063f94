"""The endpoint behind a play page: takes a move, and answers with what the page then shows."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from time import time
from typing import Annotated, Protocol, TypeVar

import orjson
from pydantic import BaseModel, Field, ValidationError
from starlette.requests import Request
from starlette.responses import Response

from numdeck_service.budget import Budget
from numdeck_service.classroom import limits
from numdeck_service.classroom.activity import Offer
from numdeck_service.classroom.errors import BusyError, PageError, as_page_error
from numdeck_service.classroom.gradebook import Gradebook, Score
from numdeck_service.classroom.play import comments
from numdeck_service.classroom.play.attempt import Attempt, Progress, Ticket
from numdeck_service.classroom.play.controller import (
    MAX_REPLY,
    AnyController,
    PartialReply,
    Refill,
    View,
    controller_for,
    require,
)
from numdeck_service.classroom.shielding import shielded
from numdeck_service.classroom.site import PRIVATE_HEADERS, Site
from numdeck_service.errors import GameError, clip
from numdeck_service.numbers_game.limits import MAX_TARGETS

_CHOICES_OF_DEAL = ("call", "multiply")
"""A pupil may repeat these after closing, to see the solutions of the cards that they played."""
_OUTLASTS_AN_ATTEMPT = {"standing", "saw_solutions", "unlocked_solutions"}
_BYTES_FOR_A_MOVE = 256 * limits.KIB
_BYTES_FOR_AN_ANSWER = 16 * limits.KIB
"""Room for the longest answer in both the form and the progress, with every character escaped."""
_MOST_ERASED = 20
_MOST_PLAYED = 500
_LAST_SECOND = 1
_TRIES_WHEN_BUSY = 15
_PAUSE_WHEN_BUSY = 1.0

Result = TypeVar("Result")
_Name = Annotated[str, Field(max_length=100)]


class Play(Protocol):
    """Open or sealed play: how the page carries its ticket and progress, and where grades go."""

    @property
    def gradebook(self) -> Gradebook | None: ...
    def read_ticket(self, text: str) -> Ticket: ...
    def read_progress(self, ticket: Ticket, text: str) -> Progress: ...
    def write_progress(self, ticket: Ticket, progress: Progress) -> str: ...


class MoveRequest(BaseModel):
    """What the page's script posts."""

    ticket: str
    progress: str = ""
    saw_solutions: bool = False
    """The browser remembers this for longer than the progress lasts. It can only cost a grade."""
    move: _Name = "look"
    fields: Annotated[dict[_Name, str], limits.at_most(MAX_TARGETS + 100)] = {}
    erased: Annotated[list[tuple[_Name, str]], limits.at_most(_MOST_ERASED)] = []
    """Fields with what they held since the last move, and hold no longer."""
    played: Annotated[list[limits.BoundedInt], limits.at_most(_MOST_PLAYED)] = []
    """The rounds of an open link's deal that the browser remembers."""
    time_up: bool = False
    """Whether the page's clock is at zero. It may be a moment ahead of the server's."""


@dataclass(frozen=True)
class _PendingMove:
    """A move that has been read, and is still to be made."""

    site: Site
    attempt: Attempt
    name: str
    fields: Mapping[str, str]
    sends_grade: bool = False

    def controller(self, budget: Budget) -> AnyController:
        """A controller with its own copy of the progress, so that its work can be repeated."""
        attempt = replace(self.attempt, progress=self.attempt.progress.model_copy())
        return controller_for(self.site, attempt, self.fields, budget)


@dataclass(frozen=True)
class MoveEndpoint:
    site: Site
    play: Play

    async def respond(self, request: Request) -> Response:
        try:
            body = await limits.body_of(request, self._most_bytes)
            received = self._receive(body, time())
            move = await (shielded(received) if self.play.gradebook else received)
            return await self._run(move, partial(self._reply, move))
        except (ValidationError, PageError, GameError) as error:
            return error_reply(error)

    @cached_property
    def _most_bytes(self) -> int:
        answers = max((Offer.of(game).most_answers for game in self.site.games), default=0)
        return _BYTES_FOR_A_MOVE + _BYTES_FOR_AN_ANSWER * answers

    async def _receive(self, body: bytes, now: float) -> _PendingMove:
        """Read a move, and make any call to the gradebook. Time in a queue makes no move late."""
        read = partial(self.site.run, partial(self._read, body, now), is_heavy=limits.is_long(body))
        try:
            move = await read()
        except BusyError:
            if not (self.play.gradebook and limits.is_long(body) and b'"hand-in"' in body):
                raise
            move = await _when_there_is_room(partial(read, own_budget=True))
        progress, context = move.attempt.progress, move.attempt.ticket.context
        if not (gradebook := self.play.gradebook) or context is None:
            return move
        if move.sends_grade:
            progress.outcome = await gradebook.record(context, await self._score(move))
        elif move.name == "look" and (told := progress.outcome):
            progress.outcome = await gradebook.follow_up(context, await self._score(move), told)
        elif move.name in ("look", "again"):
            progress.standing = await gradebook.standing(context, progress.saw_solutions)
        return move

    async def _score(self, move: _PendingMove) -> Score:
        return await self._run(move, lambda budget: comments.graded(move.controller(budget)))

    async def _run(self, move: _PendingMove, work: Callable[[Budget], Result]) -> Result:
        """A graded hand-in waits for room, since the same move sent again might be late."""
        own_budget = move.attempt.graded and move.attempt.progress.handed_in
        run = partial(self.site.run, work, own_budget=own_budget)
        return await (_when_there_is_room(run) if move.sends_grade else run())

    def _read(self, body: bytes, now: float, budget: Budget) -> _PendingMove:
        """The move in a body. A sheet is handed in here, which leaves a grade and a look."""
        sent = MoveRequest.model_validate_json(limits.check_json(body))
        limits.check_address(sent.ticket.encode())
        ticket = self.play.read_ticket(sent.ticket)
        progress = (
            self.play.read_progress(ticket, sent.progress) if sent.progress else ticket.begin()
        )
        progress.saw_solutions |= sent.saw_solutions
        attempt = Attempt(ticket, progress, now, sent.played)
        move = _PendingMove(self.site, attempt, sent.move, sent.fields)
        controller = move.controller(budget)
        if _wants_saves(controller):
            for name, text in sent.erased:
                controller.keep_erased(name, text)
        if move.name == "resend":
            require(progress.outcome and progress.outcome.can_be_resent)
        elif move.name == "hand-in" and progress.started_at:
            _hand_in(controller, sent.time_up)
        else:
            return replace(move, attempt=controller.attempt)
        controller.progress.outcome = None
        return _PendingMove(self.site, controller.attempt, "look", {}, controller.attempt.graded)

    def _reply(self, move: _PendingMove, budget: Budget) -> Response:
        controller = move.controller(budget)
        shown = _make_move(controller, move.name)
        if shown is None or isinstance(shown, Refill):
            shown = {"html": _draw(controller), "fields": shown.fields if shown else {}}
        attempt = controller.attempt
        state = {
            "key": attempt.ticket.key,
            "progress": self.play.write_progress(attempt.ticket, attempt.progress),
            "turned_round": attempt.progress.round if attempt.progress.started_at else None,
            "now": attempt.now,
            "seconds_left": attempt.seconds_left,
            "wants_saves": _wants_saves(controller),
            "outcome": attempt.progress.outcome,
            "saw_solutions": attempt.progress.saw_solutions,
        }
        return _json({**shown, **state})


async def _when_there_is_room(run: Callable[[], Awaitable[Result]]) -> Result:
    for _ in range(_TRIES_WHEN_BUSY - 1):
        with suppress(BusyError):
            return await run()
        await asyncio.sleep(_PAUSE_WHEN_BUSY)
    return await run()


def error_reply(cause: ValidationError | PageError | GameError) -> Response:
    """An error as JSON, for the page's script to show."""
    error = _unreadable(cause) if isinstance(cause, ValidationError) else as_page_error(cause)
    reply = _json({"title": error.title, "message": error.message}, error.status)
    reply.headers.update(error.headers)
    return reply


def _wants_saves(controller: AnyController) -> bool:
    return controller.attempt.is_on_the_clock and "save" in controller.moves()


def _hand_in(controller: AnyController, time_up: bool) -> None:
    attempt, progress = controller.attempt, controller.progress
    require(not progress.handed_in)
    progress.late = attempt.too_late or attempt.closed
    left = attempt.seconds_left
    progress.ran_out = left is not None and (time_up or left < _LAST_SECOND)
    if not progress.late:
        controller.save_sheet()
        progress.aided = progress.saw_solutions
    controller.close_sheet(is_cut_short=progress.ran_out or progress.late)
    progress.handed_in = True
    progress.handed_in_at = attempt.now if attempt.graded else None


def _make_move(controller: AnyController, move: str) -> PartialReply | Refill | None:
    attempt, progress = controller.attempt, controller.progress
    if move == "look":
        return None
    if attempt.closed and not (attempt.shows_solutions and move in _CHOICES_OF_DEAL):
        raise PageError(403, "play.closed.title", "play.closed")
    if move == "again":
        require(progress.handed_in and not (progress.outcome and progress.outcome.is_pending))
        attempt.progress = attempt.ticket.begin(**progress.model_dump(include=_OUTLASTS_AN_ATTEMPT))
        return None
    if attempt.too_late:
        raise PageError(403, "error.time_up.title", "error.time_up")
    require(move in controller.moves())
    progress.aided = progress.saw_solutions
    return controller.moves()[move]()


def _draw(controller: AnyController) -> str:
    attempt, progress = controller.attempt, controller.progress
    if progress.handed_in or (attempt.closed and attempt.shows_solutions):
        view = controller.result()
    else:
        view = View("closed.html") if attempt.closed else controller.view()
    if attempt.graded and attempt.shows_solutions and "marks" in view.values:
        progress.saw_solutions = progress.unlocked_solutions = True
    html = controller.site.render(
        view.template, game=controller.game, attempt=attempt, progress=progress, **view.values
    )
    return "".join(limits.bounded(html, MAX_REPLY, controller.budget))


def _unreadable(error: ValidationError) -> PageError:
    fault = error.errors(include_url=False, include_context=False, include_input=False)[0]
    place = clip(".".join(map(str, fault["loc"])), 80) or error.title
    detail = f"{place}: {fault['msg']}"
    return PageError(400, "error.bad_move.title", "error.bad_move", detail=detail)


def _json(body: object, status: int = 200) -> Response:
    return Response(orjson.dumps(body), status, PRIVATE_HEADERS, "application/json")
