"""The classroom's pages, under the same admission, limits and log as any other request."""

import asyncio
from collections.abc import Callable
from contextvars import ContextVar
from typing import TypeVar

from starlette.types import ASGIApp, Message

from numdeck_service.api import CallError
from numdeck_service.api.budgets import CallBudget
from numdeck_service.api.errors import Reason
from numdeck_service.api.limits import MAX_MESSAGE_BYTES
from numdeck_service.budget import Budget
from numdeck_service.classroom.errors import BusyError, TooLargeError
from numdeck_service.errors import OutOfTimeError
from numdeck_service.server.admission import Admission
from numdeck_service.server.http.bodies import read_body, until_hang_up
from numdeck_service.server.http.exchange import Exchange
from numdeck_service.server.http.replies import Reply

Result = TypeVar("Result")

_requests_budget: ContextVar[CallBudget] = ContextVar("budget")


async def run(
    admission: Admission,
    work: Callable[[Budget], Result],
    *,
    is_heavy: bool = False,
    own_budget: bool = False,
) -> Result:
    """The classroom's `Runner`."""
    budget = CallBudget(admission.service.work_seconds) if own_budget else _requests_budget.get()

    def work_if_in_time() -> Result:
        try:
            budget.check()
            return work(budget)
        except OutOfTimeError:
            if budget.error().is_overload:
                raise BusyError from None
            raise

    try:
        with budget.turn():
            return await admission.run(work_if_in_time, budget, is_heavy)
    except CallError:
        raise BusyError from None


async def serve(classroom: ASGIApp, exchange: Exchange) -> Reply:
    """The classroom's response to a request. What it raises after drawing one is only noted."""
    receive, call = exchange.receive, exchange.call
    try:
        body, budget = await read_body(exchange)
    except CallError as error:
        if error.reason != Reason.ERROR_REASON_TOO_LARGE:
            raise
        # Only the page knows its own limit, and how its reader is to be told.
        body, budget = None, CallBudget(exchange.admission.service.work_seconds)
        receive = asyncio.Future  # never done, or the body's rest would pass for a hang-up
    _requests_budget.set(budget)
    response: Message = {}

    async def replay() -> Message:
        if body is None:
            raise TooLargeError(MAX_MESSAGE_BYTES)
        return {"type": "http.request", "body": body}

    async def keep(event: Message) -> None:
        response.update(event)  # no page is streamed, so its body comes in one event

    try:
        async with until_hang_up(receive):
            await classroom(exchange.scope, replay, keep)
        call.status = str(response["status"])
    except Exception as error:
        if not response:
            raise
        call.fail(error)
    if b"retry-after" in dict(response["headers"]):
        call.reason = Reason.ERROR_REASON_OVERLOADED
    return Reply(response["body"], response["status"], b"", tuple(response["headers"]))
