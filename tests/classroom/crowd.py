"""Many pupils who press Check at the same moment."""

import json
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import httpx

from tests.classroom.seat import Seat, answers


def pupils_answered(server, pupils, answer):
    """How many get the feedback that one pupil alone gets, with this answer to all 18 targets."""
    fields = answers(*[answer] * 18)
    with httpx.Client(base_url=server.http, timeout=30) as http:
        seat = Seat.at_link(http, variant="ordinals")
        seat.move("turn")
        feedback = seat.move("check", fields)["feedback"]
    check = {"ticket": seat.ticket, "progress": seat.progress, "move": "check", "fields": fields}
    address, body = server.http.removeprefix("http://"), json.dumps(check, ensure_ascii=False)
    with ExitStack() as stack:
        browsers = [stack.enter_context(closing(HTTPConnection(address))) for _ in range(pupils)]
        for browser in browsers:
            browser.request("POST", "/play/move", body.encode())
        replies = [json.load(browser.getresponse()) for browser in browsers]
    return sum(reply.get("feedback") == feedback for reply in replies)
