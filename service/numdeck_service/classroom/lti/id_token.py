"""Checking that a launch came from its platform, just now, for this tool and this login."""

import logging
import time
from typing import Any

from joserfc import jws, jwt
from joserfc.jwk import RSAKey
from pydantic import ValidationError

from numdeck_service.budget import Budget
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.lti.claims import VERSION, Launch
from numdeck_service.classroom.lti.keys import UNREADABLE
from numdeck_service.classroom.lti.outbound import PlatformError
from numdeck_service.classroom.lti.platform_keys import PlatformKeys
from numdeck_service.classroom.lti.platforms import Platform
from numdeck_service.classroom.lti.tool import not_set_up
from numdeck_service.errors import echo

LEEWAY = 60
"""Seconds by which a platform's clock may differ from ours."""

_RSA_ONLY = jws.JWSRegistry(algorithms=["RS256", "RS384", "RS512"], strict_check_header=False)
_log = logging.getLogger(__name__)


def key_id(id_token: str) -> object:
    """The `kid` in an ID token's header, which nothing has checked yet."""
    try:
        return jws.extract_compact(id_token.encode(), registry=_RSA_ONLY).headers().get("kid")
    except UNREADABLE:
        raise _not_genuine("lti.not_genuine.no_token") from None


async def keys_named(kid: object, keys: PlatformKeys) -> list[RSAKey]:
    """The platform's keys that have this ID. Raises PageError if they cannot be fetched."""
    try:
        return await keys.named(kid)
    except PlatformError as error:
        _log.warning("could not fetch a platform's keys: %s", error)
        raise PageError(502, "lti.no_keys.title", "lti.no_keys", detail=error) from None


def verify(
    id_token: str, platform: Platform, keys: list[RSAKey], nonce: str, budget: Budget
) -> Launch:
    """The launch that an ID token holds. Raises PageError if it fails any check."""
    launch = _read(_signed_claims(id_token, keys, budget))
    if launch.iss != platform.issuer or launch.nonce != nonce:
        raise _not_genuine("lti.not_genuine.other_login")
    _check_audience(launch, platform.client_id)
    _check_times(launch)
    if launch.deployment_id not in platform.deployment_ids:
        raise not_set_up(
            "lti.unknown_deployment.title",
            "lti.unknown_deployment",
            deployment_id=echo(launch.deployment_id),
            client_id=echo(platform.client_id),
        )
    if launch.version != VERSION:
        raise unsupported("lti.unsupported.version", version=echo(launch.version), known=VERSION)
    return launch


def unsupported(message_id: str, /, **arguments: object) -> PageError:
    """The error for a genuine launch that the tool cannot use."""
    return PageError(400, "lti.unsupported.title", message_id, **arguments)


def _signed_claims(id_token: str, keys: list[RSAKey], budget: Budget) -> dict[str, Any]:
    for key in keys:
        budget.check()
        try:
            return jwt.decode(id_token, key, registry=_RSA_ONLY).claims
        except UNREADABLE:
            continue
    raise _not_genuine("lti.not_genuine.unsigned")


def _read(claims: dict[str, Any]) -> Launch:
    try:
        return Launch.model_validate(claims)
    except ValidationError as error:
        claim = str(error.errors()[0]["loc"][0]).rpartition("/")[2]
        raise unsupported("lti.unsupported.bad_claim", claim=claim) from None


def _check_audience(launch: Launch, client_id: str) -> None:
    audience = {launch.aud} if isinstance(launch.aud, str) else set(launch.aud)
    authorized = launch.azp == client_id if launch.azp else len(audience) == 1
    if client_id not in audience or not authorized:
        raise PageError(403, "lti.other_tool.title", "lti.open_again")


def _check_times(launch: Launch) -> None:
    now = time.time()
    if now > launch.exp + LEEWAY:
        raise PageError(403, "lti.expired_launch.title", "lti.open_again")
    if max(launch.iat, launch.nbf or 0) > now + LEEWAY:
        raise not_set_up("lti.future_launch.title", "lti.future_launch")


def _not_genuine(message_id: str) -> PageError:
    return PageError(403, "lti.not_genuine.title", message_id, "lti.open_again")
