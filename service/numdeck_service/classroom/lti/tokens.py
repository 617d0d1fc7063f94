"""Sealed tokens, which a browser carries from one step to the next in place of a session."""

import json
import time
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.lti.keys import ToolKeys


@dataclass(frozen=True)
class Tokens:
    """Tokens of one purpose: encrypted, authenticated, and good for a set time."""

    keys: ToolKeys
    purpose: str
    lifetime: timedelta
    error_title_id: str
    """The title of the error for a token that was altered, or made for another purpose."""

    def seal(self, payload: Mapping[str, Any]) -> str:
        expires = int(time.time() + self.lifetime.total_seconds())
        return self.keys.seal(self.purpose, json.dumps([expires, dict(payload)]).encode())

    def unseal(self, token: str) -> Mapping[str, Any]:
        content = self.keys.unseal(self.purpose, token)
        if content is None:
            raise PageError(403, self.error_title_id, "lti.bad_token", "lti.open_again")
        expires, payload = json.loads(content)
        if time.time() > expires:
            raise PageError(403, "lti.expired_page.title", "lti.open_again")
        return dict(payload)


def issued_now() -> dict[str, int]:
    """The `iat` and `exp` of a token for a platform. Moodle refuses one from 5 s in its future."""
    now = int(time.time())
    return {"iat": now - 60, "exp": now + 240}
