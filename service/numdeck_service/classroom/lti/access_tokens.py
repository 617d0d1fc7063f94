"""OAuth access tokens for the gradebook, from the client credentials grant."""

import asyncio
import math
import re
import secrets
import time
from dataclasses import replace
from urllib.parse import urlencode

from numdeck_service.classroom.lti.keys import ToolKeys
from numdeck_service.classroom.lti.outbound import PlatformError, call
from numdeck_service.classroom.lti.platforms import Platform
from numdeck_service.classroom.lti.tokens import issued_now

_LONGEST_USE_SECONDS = 3600
_MARGIN_SECONDS = 60
_TOKEN = re.compile("[!-~]{1,65536}")


class AccessToken:
    """One token for one platform and scope, shared by a whole class that hands in at once."""

    def __init__(self, keys: ToolKeys, platform: Platform, scope: str) -> None:
        self._keys = keys
        self._platform = platform
        self._scope = scope
        self._token = ""
        self._expires = -math.inf
        self._fetching = asyncio.Lock()

    async def header(self) -> dict[str, str]:
        async with self._fetching:
            if time.monotonic() >= self._expires:
                await self._fetch()
        return {"Authorization": f"Bearer {self._token}"}

    def forget(self) -> None:
        self._expires = -math.inf

    async def _fetch(self) -> None:
        platform = self._platform
        assertion = {
            "iss": platform.client_id,
            "sub": platform.client_id,
            "aud": platform.token_audience or platform.token_url,
            "jti": secrets.token_hex(16),
            **issued_now(),
        }
        form = {
            "grant_type": "client_credentials",
            "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
            "client_assertion": self._keys.sign(assertion),
            "scope": self._scope,
        }
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        try:
            url = platform.token_url
            granted = (
                await call("POST", url, platform.own_origins, headers, urlencode(form))
            ).json()
        except PlatformError as error:
            # Without its status, which would be taken for the gradebook's answer to a score.
            raise replace(error, message=f"no access token: {error}", status=None) from None
        match granted:
            case {"access_token": str(token)} if _TOKEN.fullmatch(token):
                lasts = granted.get("expires_in")
                seconds = min(max(lasts, 0), _LONGEST_USE_SECONDS) if isinstance(lasts, int) else 0
                self._token, self._expires = token, time.monotonic() + seconds - _MARGIN_SECONDS
            case _:
                raise PlatformError("no access token: the platform's answer holds none")
