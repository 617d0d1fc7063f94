"""Reading a request's query and form, since platforms use either."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from python_multipart.multipart import parse_options_header
from starlette.datastructures import QueryParams
from starlette.requests import Request

from numdeck_service.budget import Budget
from numdeck_service.classroom import limits, multipart
from numdeck_service.classroom.site import Site

MAX_FORM = 160 * limits.KIB
"""Bytes in a form: room for the longest ID token that joserfc reads."""

Fields = Mapping[str, str]
Result = TypeVar("Result")


async def run_with_fields(
    site: Site, request: Request, step: Callable[[Fields, Budget], Result]
) -> Result:
    """Read the text in the query and the form, and run a step with it. Files are ignored."""
    body = await limits.body_of(request, MAX_FORM)

    def work(budget: Budget) -> Result:
        return step({**request.query_params, **_posted(request, body, budget)}, budget)

    return await site.run(work, is_heavy=limits.is_long(body))


def _posted(request: Request, body: bytes, budget: Budget) -> Fields:
    kind, options = parse_options_header(request.headers.get("content-type"))
    if kind == b"application/x-www-form-urlencoded":
        limits.check_field_count(body.count(b"&") + 1)
        return QueryParams(body)
    if kind == b"multipart/form-data":
        return dict(multipart.read(body, options.get(b"boundary", b""), budget).fields)
    return {}
