"""Reading a request's query and form, since platforms use either."""

from collections.abc import Mapping

from python_multipart.multipart import parse_options_header
from starlette.datastructures import QueryParams
from starlette.requests import Request

from numdeck_service import costs
from numdeck_service.budget import Budget
from numdeck_service.classroom import limits, multipart, page_costs
from numdeck_service.classroom.site import Site

MAX_FORM = 160 * limits.KIB
"""Bytes in a form: room for the longest ID token that joserfc reads."""

Fields = Mapping[str, str]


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
            posted = dict(multipart.read(body, options.get(b"boundary", b""), budget).fields)
        return {**request.query_params, **posted}

    size = len(body) + len(request.scope["query_string"])
    return await site.run(read, cost=costs.reading(size))


def step_cost(fields: Fields) -> float:
    """An estimate of the seconds for a step that checks the tokens in these fields, and answers."""
    return 2 * page_costs.PAGE + 0.2e-6 * sum(map(len, fields.values()))
