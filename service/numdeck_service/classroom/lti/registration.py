"""Dynamic registration. The tool stores nothing, so it ends by showing the block to add."""

import hmac
import json
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from starlette.requests import Request
from starlette.responses import Response

from numdeck_service import messages
from numdeck_service.classroom import limits
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.lti import groups
from numdeck_service.classroom.lti.addresses import check_url, is_loopback, origin
from numdeck_service.classroom.lti.claims import (
    LINE_ITEM_SCOPE,
    RESULT_SCOPE,
    ROSTER_SCOPE,
    SCORE_SCOPE,
)
from numdeck_service.classroom.lti.fields import run_with_fields
from numdeck_service.classroom.lti.outbound import PlatformError, call
from numdeck_service.classroom.lti.platforms import Platform, kind_of
from numdeck_service.classroom.lti.tool import Tool
from numdeck_service.classroom.shielding import shielded
from numdeck_service.errors import InvalidError

_TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
_PLATFORM = "https://purl.imsglobal.org/spec/lti-platform-configuration"
_CANVAS_PLACEMENTS = ["assignment_selection", "link_selection"]


class Registrar:
    """The page at /lti/register."""

    def __init__(self, tool: Tool) -> None:
        settings = tool.settings
        self._tool = tool
        self._secret = settings.registration_secret
        self._kind = kind_of(settings.lti_platforms) if settings.lti_platforms else ".toml"

    async def register(self, request: Request) -> Response:
        """Ask for the operator's secret, and only then register with the platform."""
        if self._secret is None:
            raise PageError(403, "lti.registration_off.title", "lti.registration_off")
        fields = await run_with_fields(self._tool.site, request, lambda fields, _: fields)
        url, token = fields.get("openid_configuration", ""), fields.get("registration_token", "")
        limits.check_size(len(token), limits.MAX_ADDRESS)  # the platform sends it in one
        try:
            site = origin(check_url(url))
        except InvalidError as error:
            raise PageError(
                400, "lti.not_from_platform.title", "lti.not_from_platform", detail=error
            ) from None

        async def form(status: int, problem: str = "", /, **arguments: object) -> Response:
            problem = problem and messages.word(problem, **arguments)
            page = partial(self._tool.site.page, request, "lti_register.html", status=status)
            here = {"openid_configuration": url, "registration_token": token}
            return await self._tool.site.run(
                lambda _: page(site=site, here=here, problem=problem),
                is_heavy=limits.is_long(url, token),
            )

        if request.method != "POST":
            return await form(200)
        typed = fields.get("secret", "").strip().encode(errors="replace")
        if not hmac.compare_digest(typed, self._secret.get_secret_value().encode()):
            return await form(403, "lti.register.wrong_secret")
        try:
            platform = await shielded(self._register_tool(url, token))
        except PlatformError as error:
            return await form(502, "lti.register.failed", detail=error)
        # Not queued: the platform has the new tool, so this page must not be turned away.
        block = platform.block(self._kind)
        return self._tool.site.page(request, "lti_registered.html", platform=platform, block=block)

    async def _register_tool(self, url: str, token: str) -> Platform:
        # Canvas wants the token even for its configuration.
        bearer = {"Authorization": f"Bearer {token}"} if token else {}
        offered = _json_object((await call("GET", url, [origin(url)], bearer)).json())
        # Read once with a stand-in, so that a fault shows before the platform has a new tool.
        issuer = _platform(offered, {"client_id": "unregistered"}).issuer
        if not f".{urlsplit(url).hostname}".endswith(f".{urlsplit(issuer).hostname}"):
            raise PlatformError(f"{origin(url)} cannot speak for the issuer {origin(issuer)}")
        endpoint = _registration_endpoint(offered, url)
        site = origin(endpoint)
        headers = bearer | {"Content-Type": "application/json"}
        reply = await call("POST", endpoint, [site], headers, json.dumps(self._request(offered)))
        platform = _platform(offered, _json_object(reply.json()))
        if site in platform.own_origins:
            return platform
        # Hosted Canvas registers on the school's own address, where its gradebook is too.
        return platform.model_copy(update={"origins": (site,)})

    def _request(self, offered: dict[str, Any]) -> dict[str, Any]:
        launch = self._tool.url("launch")
        choosing: dict[str, Any] = {
            "type": "LtiDeepLinkingRequest",
            "target_link_uri": launch,
            "label": "numdeck",
            "icon_uri": self._tool.icon_url,
        }
        configuration: dict[str, Any] = {
            "domain": urlsplit(launch).netloc,
            "description": messages.word("lti.register.description"),
            "target_link_uri": launch,
            "claims": ["iss", "sub", "name", "given_name", "family_name"],
            "messages": [choosing],
        }
        if parameter := groups.parameter_for(_product(offered)):
            configuration["custom_parameters"] = parameter
        if _is_canvas(offered):
            choosing["placements"] = _CANVAS_PLACEMENTS
            configuration["https://canvas.instructure.com/lti/privacy_level"] = "name_only"
        return {
            "application_type": "web",
            "client_name": "numdeck",
            "logo_uri": self._tool.icon_url,
            "response_types": ["id_token"],
            "grant_types": ["implicit", "client_credentials"],
            "initiate_login_uri": self._tool.url("login"),
            "redirect_uris": [launch],
            "jwks_uri": self._tool.url("jwks"),
            "token_endpoint_auth_method": "private_key_jwt",
            "scope": " ".join(_scopes(offered)),
            _TOOL: configuration,
        }


def _platform(offered: dict[str, Any], granted: dict[str, Any]) -> Platform:
    tool = _json_object(granted.get(_TOOL))
    deployment_id = tool.get("deployment_id") or granted.get("deployment_id")
    # Canvas names an authorization server, yet wants token requests addressed to its token URL.
    audience = None if _is_canvas(offered) else offered.get("authorization_server")
    try:
        return Platform.read(
            {
                "issuer": offered.get("issuer"),
                "client_id": granted.get("client_id"),
                "deployment_ids": deployment_id or [],
                "auth_url": offered.get("authorization_endpoint"),
                "token_url": offered.get("token_endpoint"),
                "jwks_url": offered.get("jwks_uri"),
                "token_audience": audience,
            }
        )
    except InvalidError as error:
        raise PlatformError(f"in its answer, {error}") from None


def _registration_endpoint(offered: dict[str, Any], offered_at: str) -> str:
    try:
        endpoint = check_url(str(offered.get("registration_endpoint")))
    except InvalidError as error:
        raise PlatformError(f"its registration_endpoint {error}") from None
    if is_loopback(endpoint) and not is_loopback(offered_at):
        raise PlatformError("its registration_endpoint is on numdeck's own machine")
    return endpoint


def _scopes(offered: dict[str, Any]) -> list[str]:
    """Those that grades need, and the others unless the platform says that it lacks them."""
    others = [LINE_ITEM_SCOPE, ROSTER_SCOPE]
    if isinstance(supported := offered.get("scopes_supported"), list):
        others = [scope for scope in others if scope in supported]
    return [SCORE_SCOPE, RESULT_SCOPE, *others]


def _product(offered: dict[str, Any]) -> str:
    return str(_json_object(offered.get(_PLATFORM)).get("product_family_code"))


def _is_canvas(offered: dict[str, Any]) -> bool:
    return _product(offered) == "canvas"


def _json_object(answer: object) -> dict[str, Any]:
    return answer if isinstance(answer, dict) else {}
