"""A class hands in at once, against Canvas's throttle, and no grade is lost."""

import json
import random
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress

import httpx
import pytest

from tests.classroom.lti.courses import PUZZLE, pupil
from tests.classroom.lti.strict_gradebook import Throttle
from tests.classroom.seat import answers
from tests.servers import connect, metric, wait_until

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


def test_120_grades_outlast_an_outage_a_stop_and_crashes(hosted, seat_of, school, tmp_path):
    link, gradebook = hosted.add_link(**PUZZLE, counts="last"), hosted.gradebook
    seats, grades = seated(seat_of, hosted, link, 120)
    moments = random.Random(23)

    @contextmanager
    def restarted():
        with school.replicas("old-keys.json", env={"NUMDECK_STATE_DIR": str(tmp_path)}):
            yield school.balancer.replicas[0]

    def hand_in(replica, seat, sheet):
        with (
            suppress(httpx.TransportError),
            httpx.Client(base_url=replica.http, verify=False, timeout=60) as seat.http,
        ):
            seat.move("hand-in", sheet)

    def waiting():
        return len(list(tmp_path.glob("outbox/*.grade")))

    gradebook.is_in_maintenance = True
    with restarted() as replica, ThreadPoolExecutor(120) as browsers:
        for each in seats:
            browsers.submit(hand_in, replica, *each)
        moment = moments.randrange(20, 100)
        wait_until(lambda: waiting() >= moment, 60)
        replica.process.kill()
    # Those who heard nothing hand in again, so some sheets wait twice.
    with restarted() as replica, ThreadPoolExecutor(120) as browsers:
        unheard = [each for each in seats if "on its way" not in each[0].text]
        list(browsers.map(lambda each: hand_in(replica, *each), unheard))
        assert all("on its way" in seat.text for seat, _ in seats)
        assert metric(replica, "numdeck_waiting_grades") == waiting() >= 120
        assert 1 < metric(replica, "numdeck_oldest_waiting_grade_seconds") < 600
        assert replica.stop() == 0
        assert f"for the next start: {waiting()}" in replica.log

    gradebook.is_in_maintenance, gradebook.seconds_a_post = False, 0.1
    for moment in sorted(moments.sample(range(10, 110), 2)):
        with restarted() as replica:
            wait_until(lambda moment=moment: len(link.scores) >= moment, 120)
            replica.process.kill()
    with restarted() as replica:
        wait_until(lambda: not waiting(), 240)
    assert (link.grades, len(link.scores)) == (grades, 120)
    assert all(link.comments[user_id] for user_id in grades)
