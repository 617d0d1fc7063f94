"""Reading a request's query and form, since platforms use either."""

import logging
from collections.abc import Mapping

from python_multipart import FormParser
from python_multipart.multipart import Field, parse_options_header
from starlette.datastructures import QueryParams
from starlette.requests import Request

from numdeck_service import costs
from numdeck_service.budget import Budget
from numdeck_service.classroom import limits, page_costs
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.site import Site

MAX_FORM = 160 * limits.KIB
"""Bytes in a form: room for the longest ID token that joserfc reads."""
_CHUNK = 4 * limits.KIB

Fields = Mapping[str, str]

# It would log a stranger's malformed form as an error of the server's.
logging.getLogger("python_multipart").setLevel(logging.CRITICAL)


async def fields_of(site: Site, request: Request) -> Fields:
    """The text in the query and the form. Files are ignored."""
    body = await request.body()
    limits.check_size(len(body), MAX_FORM)

    def read(budget: Budget) -> Fields:
        kind, options = parse_options_header(request.headers.get("content-type"))
        posted: Fields = {}
        if kind == b"application/x-www-form-urlencoded":
            limits.check_field_count(body.count(b"&") + 1)
            posted = QueryParams(body)
        elif kind == b"multipart/form-data":
            posted = _read_multipart(body, options.get(b"boundary", b""), budget)
        return {**request.query_params, **posted}

    size = len(body) + len(request.scope["query_string"])
    return await site.run(read, cost=costs.reading(size))


def step_cost(fields: Fields) -> float:
    """An estimate of the seconds for a step that checks the tokens in these fields, and answers."""
    return 2 * page_costs.PAGE + 0.2e-6 * sum(map(len, fields.values()))


def _read_multipart(body: bytes, boundary: bytes, budget: Budget) -> Fields:
    """Starlette's own reader is asynchronous, and so would hold the event loop."""
    limits.check_field_count(body.count(b"--" + boundary) - 1)
    parts: list[Field] = []
    try:
        parser = FormParser("multipart/form-data", parts.append, None, boundary=boundary or None)
        for start in range(0, len(body), _CHUNK):
            budget.check()
            parser.write(body[start : start + _CHUNK])
    except ValueError:
        raise PageError(400, "error.http.title", "lti.bad_form") from None
    return {_text(part.field_name): _text(part.value) for part in parts}


def _text(sent: bytes | None) -> str:
    return (sent or b"").decode(errors="replace")
