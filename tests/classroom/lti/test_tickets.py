"""What a pupil's page can and cannot do with the tokens that a launch gives it."""

import json
import time
from datetime import UTC, datetime, timedelta

import pytest

from numdeck_service.classroom.lti.tokens import Tokens
from tests.classroom.lti.courses import pupil, teacher
from tests.classroom.lti.visitor import altered


@pytest.fixture
def move(visitor, school):
    def send(ticket, name="look", progress="", **fields):
        sent = {"ticket": ticket, "move": name, "progress": progress, "fields": fields}
        return visitor.request("POST", f"{school.url}/class/move", json=sent).response

    return send


def test_a_tampered_expired_or_borrowed_token_sends_no_grade(visitor, platform, school, move):
    link = platform.add_link()
    mine, theirs = (visitor.launch(platform.visit(pupil(), link)) for _ in "ab")
    progress = move(mine.ticket, "turn").json()["progress"]
    stale = Tokens(school.keys, "ticket", timedelta(seconds=-1), "").seal(school.ticket(mine))
    teachers = visitor.launch(platform.visit(teacher())).forms[0].fields["token"]
    for ticket, sent, title in [
        (altered(mine.ticket), progress, "This page is not genuine"),
        (mine.ticket, altered(progress), "This page is not genuine"),
        (teachers, progress, "This page is not genuine"),
        (stale, progress, "This page has expired"),
        (theirs.ticket, progress, "This page's token does not fit"),
    ]:
        refused = move(ticket, "hand-in", sent)
        assert (refused.status_code, refused.json()["title"]) == (403, title)
    assert not link.scores
    move(mine.ticket, "hand-in", progress, score="10")
    assert [score["scoreGiven"] for score in link.scores] == [0]


def test_no_grade_is_sent_after_the_closing_date(visitor, platform, move):
    link = platform.add_link(closes_at=(datetime.now(UTC) - timedelta(minutes=1)).isoformat())
    ticket = visitor.launch(platform.visit(pupil(), link)).ticket
    for name in "turn", "hand-in":
        assert move(ticket, name).json()["title"] == "This activity has closed"
    assert not platform.gradebook.calls


def test_a_ticket_is_no_way_round_the_api_keys(visitor, platform, school):
    ticket = visitor.launch(platform.visit(pupil(), platform.add_link())).ticket
    bearer = {"Authorization": f"Bearer {ticket}"}
    assert visitor.request("POST", f"{school.url}/v1/deal", bearer, json={}).status == 401
    assert visitor.get(f"{school.url}/play?variant=countdown&seed=1").status in (403, 404)


def test_work_outlasts_the_ticket_that_it_was_done_with(visitor, platform, school, move):
    ticket = visitor.launch(platform.visit(pupil(), platform.add_link())).ticket
    tokens = ticket, move(ticket, "turn").json()["progress"]
    ends = (json.loads(school.keys.unseal("ticket", token))[0] for token in tokens)
    assert [round((end - time.time()) / 86_400) for end in ends] == [2, 14]
