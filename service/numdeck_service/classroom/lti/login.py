"""OpenID Connect's first step, and proof that a launch ends in the browser where it began.

The browser is given a secret, which is also sealed in `state`. It keeps that in the platform's
postMessage storage where there is one, else in a partitioned cookie. If it can do neither, it is
offered a new window before the platform is asked, since Moodle answers each login only once.
"""

import hmac
import secrets
from dataclasses import asdict, dataclass
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from numdeck_service.budget import Budget
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.lti.addresses import origin, with_query
from numdeck_service.classroom.lti.fields import Fields
from numdeck_service.classroom.lti.tool import Tool
from numdeck_service.classroom.site import PRIVATE_HEADERS

_HINTS = ("login_hint", "lti_message_hint")
_LONGEST_HINTS = 6000
"""The hints travel in an address, and proxies take about 8 KB."""


@dataclass(frozen=True)
class LoginState:
    """What a login seals into OpenID Connect's `state`."""

    issuer: str
    client_id: str
    nonce: str
    secret: str
    storage_target: str
    """The name of the platform's frame for postMessage storage, or blank."""

    @property
    def slot(self) -> str:
        """A name for the secret. Each login has its own, as a page may hold several launches."""
        return f"numdeck-{self.nonce[:16]}"

    @property
    def cookie(self) -> str:
        return f"__Host-{self.slot}"

    def is_secret(self, text: str) -> bool:
        return hmac.compare_digest(text.encode(errors="replace"), self.secret.encode())


def log_in(tool: Tool, request: Request, fields: Fields, budget: Budget) -> Response:
    if not (fields.get("iss") and fields.get("login_hint")):
        raise PageError(400, "lti.not_from_course.title", "lti.not_from_course")
    platform = tool.platform(fields["iss"], fields.get("client_id") or None)
    nonce, secret = secrets.token_hex(16), secrets.token_hex(16)
    storage_target = fields.get("lti_storage_target", "")[:100]
    state = LoginState(platform.issuer, platform.client_id, nonce, secret, storage_target)
    carried = {**_hints(fields), "state": tool.states.seal(asdict(state))}
    cookie_check = with_query(tool.url("cookie"), carried)
    response: Response = RedirectResponse(cookie_check, 303, PRIVATE_HEADERS)
    if storage_target:
        response = tool.site.page(
            request,
            "lti_store.html",
            state=state,
            storage_origin=origin(platform.auth_url),
            onward=_auth_request(tool, state, carried),
            otherwise=cookie_check,
        )
    _set_cookie(response, state.cookie, secret, int(tool.states.lifetime.total_seconds()))
    return response


def check_cookie(tool: Tool, request: Request) -> Response:
    """Go on to the platform if the browser kept the cookie, else offer a window where it will."""
    fields = request.query_params
    state = read_state(tool, fields)
    if state.is_secret(request.cookies.get(state.cookie, "")):
        return RedirectResponse(_auth_request(tool, state, fields), 303, PRIVATE_HEADERS)
    again = {"iss": state.issuer, "client_id": state.client_id, **_hints(fields)}
    framed = request.headers.get("sec-fetch-dest") != "document"
    address = with_query(tool.url("login"), again)
    return tool.site.page(request, "lti_new_window.html", address=address, framed=framed)


def read_state(tool: Tool, fields: Fields) -> LoginState:
    return LoginState(**tool.states.unseal(fields.get("state", "")))


def ask_for_secret(
    tool: Tool, request: Request, fields: Fields, state: LoginState
) -> Response | None:
    """A page that fetches the stored secret, or None if the browser has already shown it."""
    if state.is_secret(request.cookies.get(state.cookie, "")):
        return None
    if state.storage_target and "stored" not in fields:
        auth_url = tool.platform(state.issuer, state.client_id).auth_url
        return tool.site.page(
            request,
            "lti_recall.html",
            slot=state.slot,
            storage_target=state.storage_target,
            storage_origin=origin(auth_url),
            fields=fields,
        )
    # Anyone knows the secret of their own login, so only our own page may report it.
    from_our_page = request.headers.get("origin") == origin(tool.public_url)
    if from_our_page and state.is_secret(fields.get("stored", "")):
        return None
    raise PageError(403, "lti.other_browser.title", "lti.other_browser", "lti.open_again")


def forget_secret(response: Response, state: LoginState) -> None:
    """Delete the cookie, so that Back on a shared computer cannot launch as the last pupil."""
    _set_cookie(response, state.cookie, "", 0)


def _hints(fields: Fields) -> dict[str, str]:
    hints = {name: fields[name] for name in _HINTS if name in fields}
    if len(urlencode(hints)) > _LONGEST_HINTS:
        raise PageError(400, "lti.long_login.title", "lti.long_login")
    return hints


def _auth_request(tool: Tool, state: LoginState, fields: Fields) -> str:
    query = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": state.client_id,
        "redirect_uri": tool.url("launch"),
        "state": fields["state"],
        "nonce": state.nonce,
        **_hints(fields),
    }
    return with_query(tool.platform(state.issuer, state.client_id).auth_url, query)


def _set_cookie(response: Response, name: str, value: str, seconds: int) -> None:
    # Starlette can write Partitioned only from Python 3.14.
    attributes = f"Max-Age={seconds}; Path=/; Secure; HttpOnly; SameSite=None; Partitioned"
    response.headers.append("Set-Cookie", f"{name}={value}; {attributes}")
