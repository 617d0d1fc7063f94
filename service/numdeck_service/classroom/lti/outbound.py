"""HTTP requests to platforms. Every one goes through `call`."""

import asyncio
import json
import logging
import ssl
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from typing import Any

import httpx

from numdeck_service.classroom.lti.addresses import check_url, is_loopback, origin
from numdeck_service.errors import InvalidError

CALL_SECONDS = 5.0
LARGEST_REPLY = 1 << 20

# Canvas refuses a call with no User-Agent. A compressed reply could unpack to any size.
_HEADERS = {"User-Agent": "numdeck", "Accept": "application/json", "Accept-Encoding": "identity"}
# 401: the access token was withdrawn. 409: Moodle took another score in the same second.
_TRANSIENT = {401, 408, 409, 425, 429}

# httpx would log each address in full, and those hold user IDs and registration tokens.
logging.getLogger("httpx").setLevel(logging.WARNING)


class PlatformError(Exception):
    """A call failed. The message holds nothing of a user's, so it is safe to log and to show."""

    def __init__(self, message: str, *, transient: bool = False, status: int | None = None) -> None:
        super().__init__(message)
        self.transient = transient
        """Whether the same call may well work in a moment."""
        self.status = status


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
            return await _read(site, response)
    except (TimeoutError, httpx.TimeoutException):
        raise PlatformError(f"{site} did not answer in time", transient=True) from None
    except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError) as error:
        cause = "its certificate is not trusted" if "CERTIFICATE" in str(error) else None
        problem = f"{site} could not be reached ({cause or type(error).__name__})"
        raise PlatformError(problem, transient=True) from None


async def _read(site: str, response: httpx.Response) -> PlatformReply:
    if not response.is_success:
        status = response.status_code
        transient = status in _TRANSIENT or response.is_server_error
        raise PlatformError(f"{site} answered HTTP {status}", transient=transient, status=status)
    content = bytearray()
    async for chunk in response.aiter_raw():
        content += chunk
        if len(content) > LARGEST_REPLY:
            raise PlatformError(f"{site} answered with more than 1 MiB")
    link = response.links.get("next", {}).get("url")
    return PlatformReply(site, bytes(content), str(response.url.join(link)) if link else None)


@cache
def _ssl_context() -> ssl.SSLContext:
    return httpx.create_ssl_context()
