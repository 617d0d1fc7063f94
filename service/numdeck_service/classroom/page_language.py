"""Which language a page is in, and the addresses that keep or switch it."""

import re
from collections.abc import Mapping
from contextlib import AbstractContextManager
from urllib.parse import urlencode

from starlette.requests import HTTPConnection

from numdeck_service import messages
from numdeck_service.classroom import limits

# Found without parsing the query, whose limits are still to be checked.
_IN_QUERY = re.compile(rb"(?:^|&)lang=([\w-]{1,35})")
_ACCEPTED = re.compile(r"([\w-]+)\s*(?:;\s*q=([01](?:\.\d*)?))?")
_LONGEST_HEADER = 200


def of(request: HTTPConnection) -> AbstractContextManager[None]:
    """Within this block, the language is the request's `lang`, or else by its Accept-Language."""
    accepted = _by_preference(request.headers.get("accept-language", ""))
    return messages.in_language(*chosen(request).values(), *accepted)


def chosen(request: HTTPConnection) -> dict[str, str]:
    """The `lang` of a request as a field for its page's links, if it names a known language."""
    found = _IN_QUERY.search(request.scope["query_string"], 0, limits.MAX_ADDRESS)
    tag = found and messages.first_known(found[1].decode())
    return {"lang": tag} if tag else {}


def with_query(path: str, fields: Mapping[str, str]) -> str:
    return f"{path}?{urlencode(fields)}" if fields else path


def switched(fields: Mapping[str, str], tag: str) -> str:
    """The query of a page with these fields, in another language. Its last field stays last."""
    return "?" + urlencode({"lang": tag, **fields} | {"lang": tag})


def _by_preference(header: str) -> list[str]:
    weighted = [(tag, float(q or 1)) for tag, q in _ACCEPTED.findall(header[:_LONGEST_HEADER])]
    return [tag for tag, q in sorted(weighted, key=lambda each: -each[1]) if q]
