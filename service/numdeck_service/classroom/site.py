"""What every page is built with: the games, a way to run them, and the templates."""

from collections.abc import Callable, Iterator, Mapping
from contextvars import copy_context
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, Protocol, TypeVar

import jinja2
from jinja2.runtime import Context
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from numdeck_service import messages
from numdeck_service.budget import UNLIMITED, Budget
from numdeck_service.classroom import activity, limits, page_language, wording
from numdeck_service.classroom.adapters import FOLDERS, template_globals
from numdeck_service.classroom.errors import PageError
from numdeck_service.numbers_game.options import Level
from numdeck_service.poker.options import MAX_MULTIPLIER
from numdeck_service.variants import DEFAULTS, Catalogue

Result = TypeVar("Result")

FOLDER = Path(__file__).parent

_CHUNKS_IN_A_PIECE = 200
_DEEPEST_PATH = 20
_UNREAD = (413, 414, 503)

# No frame-ancestors: an LMS frames these pages, and no cookie gives a framer any authority.
_POLICY = {
    "default-src": "'none'",
    "script-src": "'self'",
    "style-src": "'self'",
    "img-src": "'self'",
    "connect-src": "'self'",
    "form-action": "'self'",
    "base-uri": "'none'",
}
PRIVATE_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Runner(Protocol):
    async def __call__(
        self, work: Callable[[Budget], Result], *, is_heavy: bool = False, own_budget: bool = False
    ) -> Result:
        """Run work in its turn: on a thread if it `is_heavy`, and otherwise on the event loop.

        Work that runs long on the loop is stopped by an exception from `budget.check()`, and begun
        again on a thread. So work that checks its budget must be repeatable, and work that can run
        long without checking it must be marked as heavy.

        All the work for one request shares one budget, except any that has its `own_budget`.
        Raises BusyError if there is no room, and whatever the work raises. If the browser hangs
        up, the request's task is cancelled, and that spends the budget.
        """


class Site:
    """Renders pages from the `templates/` here, in `lti/` and in each game. All is escaped.

    A page extends `base.html`, and fills the blocks `title`, `main` and, for scripts, `head`.
    Its text comes from the catalogue: `{{ _("play.round", round=2) }}`.
    Links start with `{{ root }}`, which is relative so that a proxy may add a prefix:
    `lti/static/link.js` is `{{ root }}static/lti/link.js`. They end with `{{ keep_lang }}`,
    and forms send the fields of `lang`, so that a chosen language stays.
    """

    def __init__(self, games: Catalogue, run: Runner) -> None:
        self.games = games
        self._run = run
        self._templates = template_environment()

    async def run(
        self, work: Callable[[Budget], Result], *, is_heavy: bool = False, own_budget: bool = False
    ) -> Result:
        """Run work as a `Runner` does. It keeps the request's language, on whichever thread."""
        run = partial(self._run, is_heavy=is_heavy, own_budget=own_budget)
        context = copy_context()
        return await run(lambda budget: context.run(work, budget))

    def route(self, path: str, respond: Callable[[Request, Budget], Response]) -> Route:
        """A route for GET and HEAD, whose whole work takes one turn."""

        async def endpoint(request: Request) -> Response:
            return await self.run(partial(respond, request))

        return Route(path, endpoint)

    def render(self, template: str, /, **values: object) -> Iterator[str]:
        """A template's text in pieces, so that `limits.bounded` can stop it part-way."""
        chunks = self._templates.get_template(template).generate(values)
        while piece := list(islice(chunks, _CHUNKS_IN_A_PIECE)):
            yield "".join(piece)

    def page(
        self,
        request: Request,
        template: str,
        /,
        *,
        status: int = 200,
        csp: Mapping[str, str] | None = None,
        budget: Budget = UNLIMITED,
        **values: object,
    ) -> HTMLResponse:
        """A whole page. `csp` adds or replaces directives: `{"form-action": platform_origin}`.

        Its language switch leads to the query `here`: by default the request's own, if it is a GET.
        """
        policy = "; ".join(f"{name} {value}" for name, value in {**_POLICY, **(csp or {})}.items())
        if "here" not in values:
            values["here"] = None if request.method == "POST" else request.query_params
        lang = page_language.chosen(request)
        values |= {"lang": lang, "keep_lang": page_language.with_query("", lang)}
        html = self.render(template, root=root_of(request), games=self.games, **values)
        pieces = limits.bounded(html, limits.MAX_PAGE, budget)
        # A lone surrogate can arrive in JSON, and UTF-8 cannot carry it.
        body = b"".join(piece.encode(errors="replace") for piece in pieces)
        return HTMLResponse(body, status, {**PRIVATE_HEADERS, "Content-Security-Policy": policy})

    def error_page(self, request: Request, error: PageError) -> HTMLResponse:
        # The query of a request that is too large, or that finds no room, is not worth parsing.
        unread: dict[str, Any] = {"here": None} if error.status in _UNREAD else {}
        page = self.page(request, "error.html", status=error.status, error=error, **unread)
        page.headers.update(error.headers)
        return page


def root_of(request: Request) -> str:
    """The relative path from this request's page to the site's root: "./" or "../"."""
    path: str = request.scope["path"].removeprefix(request.scope.get("root_path", ""))
    return "../" * min(path.count("/") - 1, _DEEPEST_PATH) or "./"


def template_environment() -> jinja2.Environment:
    shared = jinja2.FileSystemLoader([FOLDER / "templates", FOLDER / "lti" / "templates"])
    by_game = {kind: jinja2.FileSystemLoader(each / "templates") for kind, each in FOLDERS.items()}
    templates = jinja2.Environment(
        loader=jinja2.ChoiceLoader([shared, jinja2.PrefixLoader(by_game)]),
        extensions=["jinja2.ext.i18n"],
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    # The translations are looked up at each use, so that `messages` alone decides the language.
    templates.install_gettext_callables(  # type: ignore[attr-defined]
        lambda message_id: messages.language().translations.gettext(message_id),
        lambda *plural: messages.language().translations.ngettext(*plural),
        newstyle=True,
    )
    templates.globals.update(
        template_globals(),
        _=_gettext,
        messages=messages,
        wording=wording,
        switched=page_language.switched,
        offer=activity.Offer.of,
        KINDS=list(FOLDERS),
        Level=Level,
        STAR_LEVELS=activity.STAR_LEVELS,
        DEFAULTS=DEFAULTS,
        MAX_MULTIPLIER=MAX_MULTIPLIER,
        MAX_SEED=activity.MAX_SEED,
    )
    templates.filters["school_notation"] = messages.school_notation
    return templates


@jinja2.pass_context
def _gettext(context: Context, message_id: str, /, **arguments: object) -> object:
    """Jinja's gettext, or its ngettext where there is a `count`, as in `messages.word`."""
    if "count" in arguments:
        count = arguments["count"]
        return context["ngettext"](context, message_id, message_id, count, **arguments)
    return context["gettext"](context, message_id, **arguments)
