"""What a browser carries from one step to the next, in place of a session."""

import json
import time
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from numdeck_service.classroom.lti.keys import Keys
from numdeck_service.classroom.site import PageError

OPEN_AGAIN = "Open the activity again from your course."


@dataclass(frozen=True)
class Tokens:
    """Tokens of one purpose: encrypted, authenticated, and good for a set time."""

    keys: Keys
    purpose: str
    lifetime: timedelta
    refusal: str
    """The heading of the page for a token that is anything else."""

    def seal(self, payload: Mapping[str, Any]) -> str:
        expires = int(time.time() + self.lifetime.total_seconds())
        return self.keys.seal(self.purpose, json.dumps([expires, dict(payload)]).encode())

    def unseal(self, token: str) -> Mapping[str, Any]:
        content = self.keys.unseal(self.purpose, token)
        if content is None:
            message = f"What your browser sent was changed, or was not made for it. {OPEN_AGAIN}"
            raise PageError(403, self.refusal, message)
        expires, payload = json.loads(content)
        if time.time() > expires:
            raise PageError(403, "This page has expired", OPEN_AGAIN)
        return dict(payload)


def issued_now() -> dict[str, int]:
    """The times for a token to a platform. Moodle refuses one from 5 s in its future."""
    now = int(time.time())
    return {"iat": now - 60, "exp": now + 240}
