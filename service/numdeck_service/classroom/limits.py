"""The most that a page reads and writes. Each check comes before the work that it bounds."""

import re
from collections.abc import Iterable, Iterator
from typing import Annotated, Any

from pydantic import Field
from starlette.requests import Request

from numdeck_service.budget import Budget
from numdeck_service.classroom.errors import PageError, TooLargeError
from numdeck_service.numbers_game.limits import MAX_TARGET

KIB = 1024
MAX_ADDRESS = 16 * KIB
"""Bytes in a page's path and query, or in a ticket, which stands for them."""
MAX_FIELDS = 200
"""Fields in a query, or in a form from a learning platform."""
MAX_PAGE = 8_000_000
"""Characters in a page."""

_LONGEST_LIGHT_INPUT = 32 * KIB
_MOST_JSON_STRINGS = 4_000
_MOST_BYTES_BETWEEN_STRINGS = 64 * KIB
# The closing quote is optional, so that no match fails and is tried again from the next quote.
_JSON_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)

BoundedInt = Annotated[int, Field(ge=0, le=MAX_TARGET)]


def at_most(items: int) -> Any:
    """Annotates a list or dict. Checking stops at the first wrong item, as each error is large."""
    return Field(max_length=items, fail_fast=True)


def check_size(size: int, limit: int) -> None:
    """Refuse a request if a part of it has more bytes than the limit."""
    if size > limit:
        raise TooLargeError(limit)


async def body_of(request: Request, limit: int) -> bytes:
    """A request's body. Raises TooLargeError with this limit, or the server's if that is lower."""
    try:
        body = await request.body()
    except TooLargeError as by_server:
        raise TooLargeError(min(limit, by_server.limit)) from None
    check_size(len(body), limit)
    return body


def is_long(*inputs: str | bytes) -> bool:
    """Whether reading these is heavy work, since a parser does not check the budget."""
    return sum(map(len, inputs)) > _LONGEST_LIGHT_INPUT


def check_field_count(count: int) -> None:
    if count > MAX_FIELDS:
        raise PageError(413, "error.too_large.title", "error.too_many_fields", limit=MAX_FIELDS)


def check_address(address: bytes) -> None:
    if len(address) > MAX_ADDRESS:
        raise PageError(414, "error.too_large.title", "error.long_address", limit=MAX_ADDRESS)
    check_field_count(address.count(b"&") + 1)


def check_json(text: bytes) -> bytes:
    """Refuse JSON of very many values. Pydantic builds them all before it checks any length."""
    if len(text) <= 2 * _MOST_JSON_STRINGS:  # too short to pass a limit, as most moves are
        return text
    rest, strings = _JSON_STRING.subn(b"", text, _MOST_JSON_STRINGS + 1)
    if strings > _MOST_JSON_STRINGS or len(rest) > _MOST_BYTES_BETWEEN_STRINGS:
        raise PageError(413, "error.too_large.title", "error.too_many_values")
    return text


def bounded(pieces: Iterable[str], limit: int, budget: Budget) -> Iterator[str]:
    """The pieces of a reply, while the budget lasts, and up to `limit` characters in all."""
    length = 0
    for piece in pieces:
        budget.check()
        length += len(piece)
        if length > limit:
            raise PageError(400, "error.long_reply.title", "error.long_reply", limit=limit)
        yield piece
