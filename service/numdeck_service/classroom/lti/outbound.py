"""HTTP requests to platforms. Every one goes through `call`."""

import asyncio
import json
import logging
import re
import ssl
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

import httpx
from pydantic import ValidationError

from numdeck_service.classroom.lti.addresses import check_url, is_loopback, origin
from numdeck_service.errors import InvalidError

CALL_SECONDS = 5.0
LARGEST_REPLY = 1 << 20

_LONGEST_WAIT = 30
_LONGEST_REASON = 200
_READ_OF_A_REFUSAL = 64 << 10
_REASON_KEYS = ("errors", "message", "reason", "error_description", "error", "detail")
# Moodle's reason goes on to repeat the score, with the pupil's ID and answers.
_REASON_ENDS = re.compile("[{<«]")

# Canvas refuses a call with no User-Agent. A compressed reply could unpack to any size.
_HEADERS = {"User-Agent": "numdeck", "Accept": "application/json", "Accept-Encoding": "identity"}
_TRANSIENT = {401, 408, 425}  # 401: the access token was withdrawn

Read = TypeVar("Read")

# httpx would log each address in full, and those hold user IDs and registration tokens.
logging.getLogger("httpx").setLevel(logging.WARNING)


@dataclass(eq=False)
class PlatformError(Exception):
    """A call failed. The message holds nothing of a user's, so it is safe to log and to show."""

    message: str
    transient: bool = False
    """Whether the same call may well work in a moment."""
    status: int | None = None
    method: str = ""
    reason: str = ""
    """The platform's own words, on one line. They may hold the ID of the user in question."""
    is_throttled: bool = False
    retry_after: float = 0

    def __str__(self) -> str:
        return self.message

    @property
    def is_unanswered(self) -> bool:
        """Whether the platform may have got the call, and be working on it still."""
        return self.transient and self.status in (None, 502, 504)

    def for_log(self, user_id: str) -> str:
        """The message and the platform's reason, less the ID of the user that the call was for."""
        reason = re.sub(rf"(?<!\w){re.escape(user_id)}(?!\w)", "…", self.reason)
        return f"{self.message}: {reason}" if reason else self.message


@dataclass(frozen=True)
class PlatformReply:
    """A platform's 2xx response. `site` is the origin that sent it."""

    site: str
    content: bytes
    next_page: str | None

    @property
    def is_plain_success(self) -> bool:
        """Whether it is empty, or JSON that reports no error."""
        try:
            said = self.json() if self.content.strip() else None
        except PlatformError:
            return False
        return not (isinstance(said, dict) and (said.get("error") or said.get("errors")))

    def json(self) -> Any:
        try:
            return json.loads(self.content)
        except (ValueError, RecursionError):
            raise PlatformError(f"{self.site} did not answer in JSON") from None

    def read(self, validate: Callable[[Any], Read], expected: str) -> Read:
        """Its JSON, through a pydantic validator. `expected` is what the error says it is not."""
        try:
            return validate(self.json())
        except ValidationError:
            raise PlatformError(f"{self.site} did not answer with {expected}") from None


def check_allowed(url: str, origins: Collection[str]) -> str:
    """The origin of `url`, which must be one of `origins`."""
    try:
        site = origin(check_url(url))
    except InvalidError as error:
        raise PlatformError(f"an address that the platform gave {error.allowed}") from None
    if site not in origins:
        raise PlatformError(f"{site} is not one of the platform's registered origins")
    return site


async def call(
    method: str,
    url: str,
    origins: Collection[str],
    headers: dict[str, str] | None = None,
    content: str | None = None,
    largest: int = LARGEST_REPLY,
) -> PlatformReply:
    """Call one of `origins`, following no redirect. Anything but a 2xx raises PlatformError."""
    site = check_allowed(url, origins)
    try:
        # httpx's own time-outs start afresh with every byte that trickles in.
        async with (
            asyncio.timeout(CALL_SECONDS),
            httpx.AsyncClient(
                verify=_ssl_context(), trust_env=not is_loopback(url), headers=_HEADERS
            ) as client,
            client.stream(method, url, headers=headers, content=content) as response,
        ):
            return await _read(site, response, largest)
    except (TimeoutError, httpx.TimeoutException):
        raise PlatformError(f"{site} did not answer in time", transient=True) from None
    except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError) as error:
        cause = "its certificate is not trusted" if "CERTIFICATE" in str(error) else None
        problem = f"{site} could not be reached ({cause or type(error).__name__})"
        raise PlatformError(problem, transient=True) from None


async def _read(site: str, response: httpx.Response, largest: int) -> PlatformReply:
    content = bytearray()
    async for chunk in response.aiter_raw():
        content += chunk
        if len(content) > (largest if response.is_success else _READ_OF_A_REFUSAL):
            break
    if not response.is_success:
        raise _refusal(site, response, content.decode(errors="replace"))
    if len(content) > largest:
        raise PlatformError(f"{site} answered with more than {largest >> 20} MiB")
    link = response.links.get("next", {}).get("url")
    return PlatformReply(site, bytes(content), str(response.url.join(link)) if link else None)


def _refusal(site: str, response: httpx.Response, body: str) -> PlatformError:
    status, wait = response.status_code, response.headers.get("retry-after", "")
    # A school's own Canvas throttles with a 403, which only its words tell from a refusal.
    is_throttled = status == 429 or (status == 403 and "Rate Limit Exceeded" in body)
    try:
        reason = _reason_in(json.loads(body))
    except (ValueError, RecursionError):
        reason = body
    reason = _REASON_ENDS.split(" ".join(reason.split())[:_LONGEST_REASON])[0].strip()
    return PlatformError(
        f"{site} answered HTTP {status}",
        transient=is_throttled or status in _TRANSIENT or response.is_server_error,
        status=status,
        method=response.request.method,
        reason="".join(filter(str.isprintable, reason)),
        is_throttled=is_throttled,
        retry_after=min(float(wait), _LONGEST_WAIT) if wait.isdecimal() else 0,
    )


def _reason_in(said: object) -> str:
    """The sentence in an error's JSON, wherever Canvas, Moodle or OAuth puts it."""
    match said:
        case str():
            return said
        case [first, *_]:
            return _reason_in(first)
        case dict():
            return next((_reason_in(said[key]) for key in _REASON_KEYS if key in said), "")
    return ""


@cache
def _ssl_context() -> ssl.SSLContext:
    return httpx.create_ssl_context()
