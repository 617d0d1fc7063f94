"""Open play. The link is the whole game, so it needs no secret and any replica can serve it.

    /play?v=1&variant=ordinals&mode=practice&caller=player&seed=7b-week-3

Links are kept in lesson plans: every later release must open this version, with the same deal.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from typing import Annotated
from urllib.parse import urlencode

from pydantic import model_validator
from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from numdeck_service.budget import Budget
from numdeck_service.classroom import limits, page_language
from numdeck_service.classroom.activity import Activity, SeededActivity, SplitChooser, new_seed
from numdeck_service.classroom.errors import BusyError, PageError, as_page_error
from numdeck_service.classroom.forms import between
from numdeck_service.classroom.play.attempt import Progress, Ticket
from numdeck_service.classroom.play.moves import MoveEndpoint
from numdeck_service.classroom.site import Site
from numdeck_service.errors import GameError

MAX_ROUNDS = 200
_LINK_VERSION = "1"
_CHOOSE_THE_CARDS = ("variant", "level", "numbers", "targets")


class Link(SeededActivity):
    """The query of a link to play, which must have its version and its seed."""

    unstripped = frozenset({"v"})

    round: Annotated[int | None, between(1, MAX_ROUNDS)] = None
    """The round that is on the board, if the link is from there."""

    @model_validator(mode="before")
    @classmethod
    def _check_version(cls, fields: dict[str, str]) -> dict[str, str]:
        if "seed" not in fields or "v" not in fields:
            raise PageError(400, "error.short_link.title", "error.short_link")
        if fields["v"] != _LINK_VERSION:
            raise PageError(400, "error.later_link.title", "error.later_link")
        return fields


@dataclass(frozen=True)
class OpenPlay:
    """The chooser, and the pages under /play."""

    site: Site
    gradebook = None

    @property
    def routes(self) -> list[Route]:
        return [
            self.site.route("/", self._choose),
            self.site.route("/play", self._play),
            Route("/play/new", partial(self._new_link, "play")),
            Route("/board/new", partial(self._new_link, "board")),
            Route("/play/move", MoveEndpoint(self.site, self).respond, methods=["POST"]),
        ]

    def read_ticket(self, text: str) -> Ticket:
        link = Link.from_fields(QueryParams(text), self.site.games)
        activity, seed = link.activity, link.seed
        if link.round is None:
            return Ticket(activity, seed, _digest(_query(activity, seed)))
        # On the board, the dealer calls the split.
        activity = activity.model_copy(update={"caller": SplitChooser.DEALER})
        first = link.round if Progress.class_for(activity.game).is_dealt_on_the_board else 1
        key = _digest(_query(activity, seed, round=str(first)))
        return Ticket(activity, seed, key, follows_board=True, first_round=first)

    def read_progress(self, ticket: Ticket, text: str) -> Progress:
        return ticket.progress_class.model_validate_json(limits.check_json(text.encode()))

    def write_progress(self, ticket: Ticket, progress: Progress) -> str:
        return progress.model_dump_json(exclude_defaults=True)

    def _choose(self, request: Request, budget: Budget, error: PageError | None = None) -> Response:
        status = error.status if error else 200
        return self.site.page(request, "choose.html", status=status, error=error)

    async def _new_link(self, page: str, request: Request) -> Response:
        """Lead to a page with a link of the choices, or else back to them with what is wrong."""
        try:
            chosen = await self.site.run(partial(self._read_choices, request))
        except BusyError:
            raise
        except (PageError, GameError) as error:
            refuse = partial(self._choose, request, error=as_page_error(error))
            return await self.site.run(refuse, own_budget=True)
        query = _query(chosen.activity, chosen.seed or new_seed(), **page_language.chosen(request))
        return RedirectResponse(f"../{page}?{query}", 303)

    def _read_choices(self, request: Request, budget: Budget) -> SeededActivity:
        chosen = SeededActivity.from_fields(request.query_params, self.site.games)
        chosen.activity.check_playable(budget)
        return chosen

    def _play(self, request: Request, budget: Budget) -> Response:
        ticket = self.read_ticket(request.url.query)
        lang = page_language.chosen(request)
        round_ = {"round": str(ticket.first_round)} if ticket.follows_board else {}
        return self.site.page(
            request,
            "play.html",
            ticket=ticket,
            deal=_name_of_deal(ticket),
            link=_query(ticket.activity, ticket.seed, **round_),
            shared=_query(ticket.activity, ticket.seed, **round_, **lang),
            fields=urlencode(ticket.activity.to_fields() | lang),
        )


def link_query(fields: Mapping[str, str], seed: str) -> str:
    # The seed comes last, so that a link cut short is refused rather than played otherwise.
    return urlencode({"v": _LINK_VERSION, **fields, "seed": seed})


def _query(activity: Activity, seed: str, **more: str) -> str:
    return link_query(activity.to_fields() | more, seed)


def _name_of_deal(ticket: Ticket) -> str:
    """The same for all links to the same cards, whatever their mode, clock or round."""
    fields = ticket.activity.to_fields()
    return _digest(repr([ticket.seed, *map(fields.get, _CHOOSE_THE_CARDS)]))


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:20]
