"""Which addresses the tool may call, or send a browser to."""

import ipaddress
import re
from collections.abc import Mapping
from urllib.parse import urlencode, urlsplit

from numdeck_service.errors import InvalidError

# Narrower than URLs allow, so that no two parsers can disagree about the host.
_URL = re.compile(
    r"https?://([a-z0-9._-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?([/?][!-\[\]-~]*)?", re.I | re.A
)
_DEFAULT_PORTS = {"http": 80, "https": 443}
_LONGEST_URL = 2000


def check_url(url: str) -> str:
    """Return a whole HTTPS address, or an HTTP one on loopback. Raises InvalidError otherwise."""
    try:
        if len(url) > _LONGEST_URL or not _URL.fullmatch(url) or "#" in url:
            raise ValueError(url)
        scheme = origin(url).partition(":")[0]
    except ValueError:
        raise InvalidError(
            "", "must be a whole address, such as https://lms.example", url
        ) from None
    if scheme == "http" and not is_loopback(url):
        raise InvalidError("", "must start with https://, unless it is on loopback", url)
    return url


def check_origin(url: str) -> str:
    """The origin of an address that has no path. Raises InvalidError otherwise."""
    parts = urlsplit(check_url(url))
    if parts.path.strip("/") or parts.query:
        raise InvalidError("", "must be a scheme and host with no path", url)
    return origin(url)


def origin(url: str) -> str:
    """The scheme, host and port, as a browser writes them."""
    parts = urlsplit(url)
    host = f"[{parts.hostname}]" if ":" in (parts.hostname or "") else parts.hostname
    port = "" if parts.port in (None, _DEFAULT_PORTS[parts.scheme]) else f":{parts.port}"
    return f"{parts.scheme}://{host}{port}"


def with_query(url: str, fields: Mapping[str, str]) -> str:
    """Add to whatever query the address has, leaving that as it was written."""
    return url + ("&" if "?" in url else "?") + urlencode(fields)


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
