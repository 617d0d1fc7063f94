"""What every page is built with: the settings, the game's calls, and the templates."""

from collections.abc import Awaitable, Callable, Mapping
from pathlib import Path
from typing import Any

import jinja2
from google.protobuf.message import Message
from starlette.requests import Request
from starlette.responses import HTMLResponse

from numdeck import v1
from numdeck_service.api import CallError
from numdeck_service.classroom import wording
from numdeck_service.classroom.settings import ClassroomSettings

Call = Callable[[Message], Awaitable[Any]]
"""Answers any `numdeck.v1` request with its response, or raises `api.CallError`."""
Variants = Mapping[str, v1.Variant]

FOLDER = Path(__file__).parent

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


class PageError(Exception):
    """A refusal for a person to read. Raise it in any route, and the error page shows it."""

    def __init__(self, status: int, title: str, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.title = title
        self.message = message


class Site:
    """Renders pages from `templates/` and `lti/templates/`, with everything escaped.

    A page extends `base.html`, and fills the blocks `title`, `main` and, for scripts, `head`.
    Links start with `{{ root }}`, which is relative so that a proxy may add a prefix:
    `lti/static/launch.js` is `{{ root }}static/lti/launch.js`.
    """

    def __init__(self, settings: ClassroomSettings, call: Call) -> None:
        self.settings = settings
        self.call = call
        self._variants: Variants = {}
        self._templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader([FOLDER / "templates", FOLDER / "lti" / "templates"]),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self._templates.globals.update(v1=v1, wording=wording)

    async def variants(self) -> Variants:
        """The presets and the school's own variants, by name."""
        if not self._variants:
            listed = await self.call(v1.ListVariantsRequest())
            self._variants = {variant.name: variant for variant in listed.variants}
        return self._variants

    def render(self, template: str, /, **values: object) -> str:
        return self._templates.get_template(template).render(values)

    def page(
        self,
        request: Request,
        template: str,
        /,
        *,
        status: int = 200,
        csp: Mapping[str, str] | None = None,
        **values: object,
    ) -> HTMLResponse:
        """A whole page. `csp` adds or replaces directives: `{"form-action": platform_origin}`."""
        policy = "; ".join(f"{name} {value}" for name, value in {**_POLICY, **(csp or {})}.items())
        html = self.render(template, root=root_of(request), **values)
        # A lone surrogate can arrive in JSON, and UTF-8 cannot carry it.
        body = html.encode(errors="replace")
        return HTMLResponse(body, status, {**PRIVATE_HEADERS, "Content-Security-Policy": policy})

    def error_page(self, request: Request, error: PageError) -> HTMLResponse:
        return self.page(request, "error.html", status=error.status, error=error)


def for_people(error: PageError | CallError) -> PageError:
    if isinstance(error, PageError):
        return error
    if error.is_overload:
        return PageError(503, "The table is busy", "Wait a moment, then try again.")
    status = 400 if error.fault else 503
    return PageError(status, "That cannot be played", f"The dealer says: {error.message}.")


def root_of(request: Request) -> str:
    """The way from this request's page up to the site's root: "./" or "../"."""
    path: str = request.scope["path"].removeprefix(request.scope.get("root_path", ""))
    return "../" * (path.count("/") - 1) or "./"
