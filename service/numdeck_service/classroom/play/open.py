"""Open play. The link is the whole game, so it needs no secret and any replica can serve it.

    /play?v=1&variant=ordinals&mode=practice&caller=player&seed=7b-week-3

Links are kept in lesson plans: every later release must open this version, with the same deal.
"""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from urllib.parse import urlencode

from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from numdeck_service.classroom.activity import Activity, bad_choice, text_of
from numdeck_service.classroom.play.game import Game
from numdeck_service.classroom.play.sitting import Progress, Ticket
from numdeck_service.classroom.play.table import Table
from numdeck_service.classroom.site import PageError, Site

_LINK_VERSION = "1"
_LONGEST_SEED = 100


@dataclass(frozen=True)
class OpenPlay:
    site: Site

    @property
    def routes(self) -> list[Route]:
        return [
            Route("/", self._choose),
            Route("/play", self._play),
            Route("/play/new", self._new_link),
            Route("/play/move", Table(self.site, self).endpoint, methods=["POST"]),
        ]

    async def read_ticket(self, text: str) -> Ticket:
        link = QueryParams(text)
        seed = read_seed(link)
        if not seed or "v" not in link:
            raise PageError(400, "This link is incomplete", "Ask for the whole link again.")
        if link["v"] != _LINK_VERSION:
            message = "It was made by a later release of numdeck than this server runs."
            raise PageError(400, "This link cannot be opened here", message)
        activity = Activity.from_fields(link, await self.site.variants())
        return Ticket(activity, seed, sha256(_query(activity, seed).encode()).hexdigest()[:20])

    def read_progress(self, ticket: Ticket, text: str) -> Progress:
        return Progress.model_validate_json(text)

    def write_progress(self, ticket: Ticket, progress: Progress) -> str:
        return progress.model_dump_json(exclude_defaults=True)

    async def record(self, ticket: Ticket, game: Game) -> None:
        """Open play has no gradebook."""

    async def _choose(self, request: Request) -> Response:
        return self.site.page(request, "choose.html", variants=await self.site.variants())

    async def _new_link(self, request: Request) -> Response:
        activity = Activity.from_fields(request.query_params, await self.site.variants())
        seed = read_seed(request.query_params) or new_seed()
        return RedirectResponse(f"../play?{_query(activity, seed)}", 303)

    async def _play(self, request: Request) -> Response:
        ticket = await self.read_ticket(request.url.query)
        link = _query(ticket.activity, ticket.seed)
        fields = urlencode(ticket.activity.to_fields())
        return self.site.page(request, "play.html", ticket=ticket, link=link, fields=fields)


def read_seed(fields: Mapping[str, object]) -> str:
    seed = text_of(fields, "seed")
    if len(seed) > _LONGEST_SEED:
        raise bad_choice("The deal's name", f"at most {_LONGEST_SEED} characters", seed)
    return seed


def new_seed() -> str:
    return secrets.token_hex(4)


def _query(activity: Activity, seed: str) -> str:
    # The seed comes last, so that a link cut short is refused rather than played otherwise.
    return urlencode({"v": _LINK_VERSION, **activity.to_fields(), "seed": seed})
