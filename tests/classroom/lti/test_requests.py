"""What a browser may send to the tool: forms, their limits, HEAD, and a hang-up."""

import json

import httpx
import pytest

from tests.classroom.lti.courses import pupil
from tests.classroom.seat import Seat
from tests.servers import connect, wait_until

FORM = {"Content-Type": "application/x-www-form-urlencoded"}
MULTIPART = {"Content-Type": "multipart/form-data; boundary=x"}
PART = b'--x\r\nContent-Disposition: form-data; name="a"\r\n\r\n1\r\n'


@pytest.mark.parametrize("step", ["login", "launch", "deep-link", "register"])
@pytest.mark.parametrize(
    ("headers", "body", "status", "words"),
    [
        (FORM, b"a" * 163_841, 413, "at most 163,840 bytes"),
        (FORM, b"a" * 5_000_000, 413, "at most 163,840 bytes"),
        (FORM, b"&" * 200, 413, "at most 200 fields"),
        (MULTIPART, PART * 201 + b"--x--", 413, "at most 200 fields"),
        (MULTIPART, b"--x\r\nA: b\r\n\r\n1\r\n--x--", 400, "not well-formed"),
    ],
    ids=["bytes", "megabytes", "fields", "parts", "nameless"],
)
def test_a_form_past_a_limit_is_refused(visitor, school, step, headers, body, status, words):
    page = visitor.request("POST", f"{school.url}/lti/{step}", headers, content=body)
    assert page.status == status
    assert words in page.text


def test_a_launch_may_be_multipart(visitor, platform):
    form = visitor.log_in(platform.visit(pupil(), platform.add_link()))
    assert visitor.request("POST", form.action, data=form.fields, files={"a": b"a file"}).ticket


def test_a_long_registration_token_is_not_echoed(visitor, school):
    fields = {"openid_configuration": school.url, "registration_token": '"' * 20_000}
    assert visitor.request("POST", f"{school.url}/lti/register", data=fields).status == 413


@pytest.mark.parametrize(
    "path",
    ["/class", "/static/lti/link.js", "/lti/jwks", "/lti/login", "/lti/cookie", "/lti/launch"],
)
def test_head_is_answered_as_get_is(school, path):
    url = school.balancer.replicas[0].http + path
    head, get = httpx.head(url), httpx.get(url)
    assert (head.status_code, head.content) == (get.status_code, b"")
    assert head.headers["content-length"] == get.headers["content-length"]


def test_a_head_uses_up_no_step_of_a_login_or_a_registration(visitor, platform, school):
    replica = school.balancer.replicas[0].http
    login = visitor.get(platform.visit(pupil(), platform.add_link())).forms[0]
    assert httpx.head(f"{replica}/lti/login", params=login.fields).status_code == 303
    assert visitor.submit(visitor.submit(login).forms[0]).ticket
    assert httpx.head(platform.registration_url.replace(school.url, replica)).status_code == 200
    assert not platform.registered


def test_a_grade_is_sent_although_the_pupil_hangs_up(visitor, platform, school):
    user, link, replica = pupil(), platform.add_link(counts="last"), school.balancer.replicas[0]
    with httpx.Client(base_url=replica.http) as http:
        seat = Seat(http, "/class/move", visitor.launch(platform.visit(user, link)).ticket)
        seat.move("turn")
    body = json.dumps({"ticket": seat.ticket, "progress": seat.progress, "move": "hand-in"})
    head = f"POST /class/move HTTP/1.1\r\nHost: a\r\nContent-Length: {len(body)}\r\n\r\n"
    platform.gradebook.mishaps["scores"] = [503]
    with connect(replica) as browser:
        browser.sendall((head + body).encode())
        wait_until(lambda: "scores" in platform.gradebook.calls)
    wait_until(lambda: user.id in link.grades)
    wait_until(lambda: "lineitem" in platform.gradebook.calls)  # the last call, to read it back
