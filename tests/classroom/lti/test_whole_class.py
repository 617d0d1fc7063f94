"""A class hands in at once, against Canvas's throttle, and no grade is lost."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.classroom.lti.courses import PUZZLE, pupil
from tests.classroom.lti.strict_gradebook import Throttle
from tests.classroom.seat import answers
from tests.servers import connect, wait_until

SHEETS = [["75 + 10"], ["75 + 10", "75 × 4"]]


def seated(seat_of, platform, link, pupils):
    """Each pupil's seat and sheet, with the cards turned over, and the grades that they earn."""
    seats, grades = [], {}
    for at in range(pupils):
        seat = seat_of(platform, user := pupil(), link)
        seat.move("turn")
        seats.append((seat, answers(*SHEETS[at % 2])))
        grades[user.id] = len(SHEETS[at % 2]) / 3
    return seats, grades


def hand_in_together(seats):
    with ThreadPoolExecutor(len(seats)) as browsers:
        list(browsers.map(lambda each: each[0].move("hand-in", each[1]), seats))


def hand_in_without_waiting(replica, seat, sheet):
    move = {"ticket": seat.ticket, "progress": seat.progress, "move": "hand-in", "fields": sheet}
    body = json.dumps(move).encode()
    browser = connect(replica)
    head = f"POST /class/move HTTP/1.1\r\nHost: a\r\nContent-Length: {len(body)}\r\n\r\n"
    browser.sendall(head.encode() + body)
    return browser


def test_the_throttle_refuses_19_of_30_calls_at_once():
    throttle = Throttle()
    with ExitStack() as calls:
        assert sum(bool(calls.enter_context(throttle.call())) for _ in range(30)) == 19


@pytest.mark.parametrize("taken", [0, 450], ids=["alone", "bucket three quarters full"])
def test_120_grades_arrive_through_two_replicas(hosted, seat_of, taken):
    link = hosted.add_link(**PUZZLE)
    link.allowed_attempts = 1
    seats, grades = seated(seat_of, hosted, link, 120)
    throttle = hosted.gradebook.throttle = Throttle(seconds_a_call=0.1)
    throttle.pour(taken)
    hand_in_together(seats)
    assert all("is saved" in seat.text or "on its way" in seat.text for seat, _ in seats)
    wait_until(lambda: link.grades == grades, seconds=240)
    assert len(link.scores) == 120
    assert bool(throttle.refused) == bool(taken)


def test_grades_go_on_after_their_pages_have_closed(hosted, seat_of, school):
    link = hosted.add_link(**PUZZLE)
    seats, grades = seated(seat_of, hosted, link, 30)
    hosted.gradebook.mishaps["scores"] = [503] * 30
    for at, (seat, sheet) in enumerate(seats):
        with hand_in_without_waiting(school.balancer.replicas[at % 2], seat, sheet) as browser:
            browser.shutdown(socket.SHUT_WR)
    wait_until(lambda: link.grades == grades, seconds=240)


def test_a_stopping_server_sends_what_it_holds_and_logs_what_it_cannot(platform, seat_of, school):
    passing, locked = platform.add_link(**PUZZLE), platform.add_link(**PUZZLE)
    passing.is_locked = locked.is_locked = True
    # A stopping server goes on for twice a call's budget, and a second more.
    with school.replicas("old-keys.json", env={"NUMDECK_WORK_SECONDS": "2"}):
        [replica] = school.balancer.replicas
        seats, grades = seated(seat_of, platform, passing, 1)
        for seat, sheet in seats + seated(seat_of, platform, locked, 1)[0]:
            with hand_in_without_waiting(replica, seat, sheet) as browser:
                browser.shutdown(socket.SHUT_WR)
        wait_until(lambda: replica.log.count("will be sent again") == 2, 60)
        passing.is_locked = False
        assert replica.stop() == 0
        assert passing.grades == grades
        assert replica.log.count("was given up: the server stopped") == 1
