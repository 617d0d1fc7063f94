"""Checking that a launch came from its platform, just now, for this tool and this login."""

import logging
import time
from typing import Any

from joserfc import jws, jwt
from pydantic import ValidationError

from numdeck_service.classroom.lti.claims import VERSION, Launch
from numdeck_service.classroom.lti.keys import UNREADABLE
from numdeck_service.classroom.lti.outbound import PlatformError
from numdeck_service.classroom.lti.platform_keys import PlatformKeys
from numdeck_service.classroom.lti.platforms import Platform
from numdeck_service.classroom.lti.tokens import OPEN_AGAIN
from numdeck_service.classroom.lti.tool import not_set_up
from numdeck_service.classroom.site import PageError
from numdeck_service.errors import echo

LEEWAY = 60
"""Seconds by which a platform's clock may differ from ours."""

_RSA_ONLY = jws.JWSRegistry(algorithms=["RS256", "RS384", "RS512"], strict_check_header=False)
_log = logging.getLogger(__name__)


async def verify(id_token: str, platform: Platform, keys: PlatformKeys, nonce: str) -> Launch:
    launch = _read(await _signed_claims(id_token, keys))
    if launch.iss != platform.issuer or launch.nonce != nonce:
        raise _not_genuine("It does not answer the login that this browser began.")
    _check_audience(launch, platform.client_id)
    _check_times(launch)
    if launch.deployment_id not in platform.deployment_ids:
        problem = (
            f"The deployment ID {echo(launch.deployment_id)} is not among the deployment_ids "
            f"for the client ID {echo(platform.client_id)}."
        )
        raise not_set_up("This deployment is not registered", problem)
    if launch.version != VERSION:
        raise unsupported(f"Its LTI version is {echo(launch.version)}, not {VERSION}.")
    return launch


def unsupported(problem: str) -> PageError:
    return PageError(400, "numdeck cannot open this launch", problem)


async def _signed_claims(id_token: str, keys: PlatformKeys) -> dict[str, Any]:
    try:
        kid = jws.extract_compact(id_token.encode(), registry=_RSA_ONLY).headers().get("kid")
    except UNREADABLE:
        raise _not_genuine("It holds no signed token.") from None
    try:
        candidates = await keys.named(kid)
    except PlatformError as error:
        _log.warning("could not fetch a platform's keys: %s", error)
        message = f"The platform's keys could not be fetched: {error}. Try again in a moment."
        raise PageError(502, "This launch could not be checked", message) from None
    for key in candidates:
        try:
            return jwt.decode(id_token, key, registry=_RSA_ONLY).claims
        except UNREADABLE:
            continue
    raise _not_genuine("It is not signed by the platform.")


def _read(claims: dict[str, Any]) -> Launch:
    try:
        return Launch.model_validate(claims)
    except ValidationError as error:
        claim = str(error.errors()[0]["loc"][0]).rpartition("/")[2]
        raise unsupported(f"Its {claim} claim is missing or malformed.") from None


def _check_audience(launch: Launch, client_id: str) -> None:
    audience = {launch.aud} if isinstance(launch.aud, str) else set(launch.aud)
    authorized = launch.azp == client_id if launch.azp else len(audience) == 1
    if client_id not in audience or not authorized:
        raise PageError(403, "This launch is meant for another tool", OPEN_AGAIN)


def _check_times(launch: Launch) -> None:
    now = time.time()
    if now > launch.exp + LEEWAY:
        raise PageError(403, "This launch has expired", OPEN_AGAIN)
    if max(launch.iat, launch.nbf or 0) > now + LEEWAY:
        problem = "The platform's clock is more than a minute ahead of numdeck's."
        raise not_set_up("This launch is dated in the future", problem)


def _not_genuine(problem: str) -> PageError:
    return PageError(403, "This launch is not genuine", f"{problem} {OPEN_AGAIN}")
