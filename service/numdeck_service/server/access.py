"""API keys."""

import hashlib
import hmac
from collections.abc import Iterable

from numdeck_service.api.errors import CallError, Reason


class ApiKeys:
    """The keys that open the service. With none, it is open to all."""

    def __init__(self, keys: Iterable[str]) -> None:
        self._digests = [_digest(key) for key in keys]

    def __bool__(self) -> bool:
        return bool(self._digests)

    def check(self, authorization: str) -> None:
        if not self._digests:
            return
        scheme, _, key = authorization.partition(" ")
        # Digests hide the keys' lengths, and the list makes every comparison run.
        sent = _digest(key.strip())
        matches = [hmac.compare_digest(sent, digest) for digest in self._digests]
        if scheme.lower() != "bearer" or not any(matches):
            message = "send a valid API key, as `Authorization: Bearer KEY`"
            raise CallError(Reason.ERROR_REASON_BAD_API_KEY, message)


def _digest(key: str) -> bytes:
    return hashlib.sha256(key.encode(errors="replace")).digest()
