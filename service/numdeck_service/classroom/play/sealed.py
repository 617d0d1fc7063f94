"""Play for an LMS, where the page holds its game but can neither read nor alter it.

    play = SealedPlay(site, tickets, progress, gradebook)
    routes = [*play.routes, ...]

and, at the end of a verified launch:

    return play.start(request, activity, seed=seed, player_id=..., name=..., context={...})
"""

from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from typing import Any, Protocol

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from numdeck_service.budget import Budget
from numdeck_service.classroom import page_language
from numdeck_service.classroom.activity import Activity
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.gradebook import CountedAttempt, Gradebook, GradebookContext
from numdeck_service.classroom.play.attempt import Progress, Ticket
from numdeck_service.classroom.play.moves import MoveEndpoint
from numdeck_service.classroom.site import Site

_SHAPES_THE_DEAL = ("variant", "level", "caller", "multiplier")


class Sealer(Protocol):
    def seal(self, payload: Mapping[str, Any]) -> str:
        """Encrypt and authenticate JSON values as a URL-safe token that outlasts a lesson."""

    def unseal(self, token: str) -> Mapping[str, Any]:
        """The payload, or a PageError if the token is altered, expired or not a page's."""


@dataclass(frozen=True)
class SealedPlay:
    """The pages under /class."""

    site: Site
    tickets: Sealer
    progress: Sealer
    """Its tokens may last longer, since one is of no use without a ticket."""
    gradebook: Gradebook

    @property
    def routes(self) -> list[Route]:
        """The page at /class and its endpoints below it. Mount them at the site's root."""
        move = MoveEndpoint(self.site, self).respond
        return [self.site.route("/class", self._page), Route("/class/move", move, methods=["POST"])]

    def start(
        self,
        request: Request,
        activity: Activity,
        *,
        seed: str,
        player_id: str,
        name: str,
        context: GradebookContext,
        counts: CountedAttempt | None = None,
        return_url: str = "",
        report: Mapping[str, Any] | None = None,
        language: str | None = None,
    ) -> Response:
        """A page that sends the browser on to the table, so that a reload repeats no launch.

        `seed` is secret and unguessable, at most 100 characters. `player_id` is the same at each
        launch of one activity by one pupil and differs otherwise: a browser keeps unfinished work
        under a hash of it. `name` is shown at the table, and may be blank. `context` comes back
        to the gradebook; keep it under 1 KB, since every move carries the ticket.
        With a `report`, which is sealed into the ticket, the page asks how the class did.
        `language` is the table's, where the browser is not to choose.
        """
        ticket = {
            "activity": activity.to_fields(),
            "seed": seed,
            "player_id": player_id,
            "name": name[:60].encode(errors="replace").decode(),
            "context": dict(context),
            "counts": counts,
            "return_url": return_url,
            "placement": report,
        }
        query = ({"lang": language} if language else {}) | ({"report": "1"} if report else {})
        table = page_language.with_query("class", query)
        # A redirect would put the ticket in an address, and so in the browser's history.
        sealed = self.tickets.seal(ticket)
        return self.site.page(request, "launch.html", table=table, ticket=sealed, here=None)

    def read_ticket(self, text: str) -> Ticket:
        sealed = self.tickets.unseal(text)
        if "activity" not in sealed:
            raise _mismatch()
        activity = Activity.from_fields(sealed["activity"], self.site.games)
        # The key stays when the closing date moves. It differs for a new deal, and for a preview.
        deal = [sealed["seed"], *(sealed["activity"].get(name) for name in _SHAPES_THE_DEAL)]
        if activity.has_own_puzzle:
            deal += [activity.numbers, activity.targets]
        named = repr([deal, sealed["player_id"], bool(sealed["context"])])
        key = sha256(named.encode()).hexdigest()[:20]
        course = {name: sealed[name] for name in ("name", "context", "counts", "return_url")}
        return Ticket(activity, sealed["seed"], key, **course)

    def read_progress(self, ticket: Ticket, text: str) -> Progress:
        sealed = self.progress.unseal(text)
        if sealed.get("key") != ticket.key:
            raise _mismatch()
        return ticket.progress_class.model_validate(sealed["progress"])

    def write_progress(self, ticket: Ticket, progress: Progress) -> str:
        written = progress.model_dump(mode="json", exclude_defaults=True)
        return self.progress.seal({"key": ticket.key, "progress": written})

    def _page(self, request: Request, budget: Budget) -> Response:
        return self.site.page(request, "class.html", has_report="report" in request.query_params)


def _mismatch() -> PageError:
    return PageError(403, "error.wrong_token.title", "error.wrong_token", "lti.open_again")
