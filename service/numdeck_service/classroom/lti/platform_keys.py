"""Platforms' public keys, fetched when needed and kept in memory."""

import asyncio
import math
import time
from collections.abc import Callable
from contextlib import suppress

from joserfc.jwk import RSAKey

from numdeck_service.classroom.lti.keys import UNREADABLE
from numdeck_service.classroom.lti.outbound import PlatformError, call
from numdeck_service.classroom.lti.platforms import Platform
from numdeck_service.classroom.shielding import shielded

FETCH_GAP = 5
"""Seconds between fetches at the least, so that made-up key IDs cannot flood a platform."""
FRESH_FOR = 3600
"""Seconds before asking again, so that a withdrawn key stops working."""
USABLE_FOR = 24 * 3600
"""Seconds for which keys are still used while the platform fails to serve them."""
_MOST_KEYS = 100
_LONGEST_NUMBER = 2048
"""Characters in a key's modulus or exponent. joserfc reads no signature of a longer key."""


class PlatformKeys:
    def __init__(self, platform: Platform, clock: Callable[[], float] = time.monotonic) -> None:
        self._platform = platform
        self._clock = clock
        self._keys: list[RSAKey] = []
        self._fetched = self._tried = -math.inf
        self._failure: str | None = None
        self._fetching = asyncio.Lock()

    async def named(self, kid: object) -> list[RSAKey]:
        """The keys that may have signed a token. Raises PlatformError if none can be had."""
        if keys := self._known(kid, FRESH_FOR):
            return keys
        async with self._fetching:
            if self._clock() - self._tried >= FETCH_GAP:
                await shielded(self._fetch())  # other launches wait for it
        keys = self._known(kid, USABLE_FOR)
        if self._failure and not keys:
            raise PlatformError(self._failure)
        return keys

    def _known(self, kid: object, longest: float) -> list[RSAKey]:
        if self._clock() - self._fetched > longest:
            return []
        return [key for key in self._keys if kid in (None, key.kid)]

    async def _fetch(self) -> None:
        try:
            reply = await call("GET", self._platform.jwks_url, self._platform.own_origins)
            if not (keys := _signing_keys(reply.json())):
                raise PlatformError(f"{reply.site} lists no RSA signing key")
            self._keys, self._fetched, self._failure = keys, self._clock(), None
        except PlatformError as error:
            self._failure = str(error)
        self._tried = self._clock()


def _signing_keys(key_set: object) -> list[RSAKey]:
    """The RSA signing keys of a key set, less any that cannot be read."""
    listed = key_set.get("keys") if isinstance(key_set, dict) else None
    keys = []
    for key in listed[:_MOST_KEYS] if isinstance(listed, list) else []:
        with suppress(*UNREADABLE):
            is_short = max(len(key["n"]), len(key["e"])) <= _LONGEST_NUMBER
            if key["kty"] == "RSA" and key.get("use", "sig") == "sig" and is_short:
                parts = {name: key[name] for name in ("kty", "n", "e", "kid") if name in key}
                keys.append(RSAKey.import_key(parts))
    return keys
