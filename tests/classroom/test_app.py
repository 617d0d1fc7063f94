import itertools
import mimetypes
import re

import httpx
import pytest

from tests.classroom.course import sealed_play
from tests.classroom.seat import text_of
from tests.servers import start_server

PAGES = [
    "/",
    "/play?v=1&variant=countdown&seed=a",
    "/board?v=1&variant=countdown&seed=a",
    "/mark",
    "/print",
    "/print/sheets?variant=ordinals",
    "/print/key?variant=ordinals&fill=deal&seed=a",
]
ENDPOINTS = ["/play/move", "/board/round", "/board/code"]


@pytest.mark.parametrize("path", [*PAGES, "/nowhere"])
def test_pages_run_only_their_own_files(rest, path):
    page = rest.get(path)
    policy = page.headers["content-security-policy"]
    assert "default-src 'none'; script-src 'self'; style-src 'self'" in policy
    assert not re.search(r"<style|style=|<script(?![^>]* src=)|https?://", page.text)
    for file in re.findall(r'"([./]*static/[^"]*)"', page.text):
        assert rest.get(page.url.join(file)).status_code == 200


@pytest.mark.parametrize(
    ("env", "why"),
    [({"NUMDECK_API_KEYS": "sesame"}, "asks for an API key"), ({"NUMDECK_PLAY": "0"}, "turned")],
)
def test_open_pages_can_be_off(env, why):
    with start_server(env=env) as server, httpx.Client(base_url=server.http) as http:
        move = {"ticket": "v=1&variant=countdown&seed=a", "move": "turn"}
        replies = [*map(http.get, [*PAGES, "/play/new", "/board/new"])]
        replies += [http.post(path, json=move) for path in ENDPOINTS]
        assert http.post("/class/move", json=move).status_code == 404
    assert {reply.status_code for reply in replies} == {403}
    assert all(why in reply.text for reply in replies)


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("/nowhere", 404, "There is no page here"),
        ("/static/%2e%2e/site.py", 404, "There is no page here"),
        ("/play/move", 405, "Method Not Allowed"),
        ("/play?v=1&variant=countdown", 400, "This link is incomplete"),
        ("/play?variant=countdown&seed=a", 400, "This link is incomplete"),
        ("/play?v=2&variant=countdown&seed=a", 400, "a later release"),
        ("/play?v=1&variant=<i>snap&seed=a", 400, "not “<i>snap”"),
        ("/play/new?variant=countdown&seed=" + "x" * 101, 400, "at most 100 characters"),
        ("/play/new?variant=countdown&level=brutal", 400, "easy, medium or hard, or else blank"),
        ("/play/new?variant=calculator-poker&level=easy", 400, "must be blank"),
        ("/play/new?variant=calculator-poker&multiplier=3", 400, "must be blank"),
        ("/play/new?variant=countdown&time_limit=²", 400, "a whole number from 1 to 86,400"),
        ("/play/new?variant=countdown&closes_at=soon", 400, "The closing date must be like"),
        ("/play/new?variant=countdown&solutions=after-closing", 400, "choose a closing date"),
        ("/print/sheets?variant=ordinals&fill=class&pupils=61", 400, "from 1 to 60"),
        ("/print/key?variant=ordinals", 400, "no answer key"),
        ("/print/key?variant=poker-multiples&fill=deal&seed=a", 400, "multiplier"),
    ],
)
def test_a_bad_address_gets_a_page_that_says_why(rest, path, status, words):
    page = rest.get(path)
    assert page.status_code == status
    assert words in text_of(page.text)


@pytest.mark.parametrize("path", [*PAGES, "/play/new?variant=countdown", "/static/play.js", "/no"])
def test_head_is_answered_as_get_is(rest, path):
    head, get = rest.head(path), rest.get(path)
    assert (head.status_code, head.content) == (get.status_code, b"")
    for name in ["content-type", "content-length"]:
        assert head.headers.get(name) == get.headers.get(name)


@pytest.mark.parametrize("path", [*PAGES, "/play/new", "/class", "/static/play.js", "/nowhere"])
def test_every_page_waits_its_turn(course, path):
    course.is_busy = itertools.repeat(True)
    page = course.http.get(path)
    assert (page.status_code, page.headers["retry-after"]) == (503, "1")
    assert text_of(page.text).startswith("The table is busy")


@pytest.mark.parametrize("path", [*ENDPOINTS, "/class/move"])
def test_a_move_that_is_turned_away_is_told_in_json(course, path):
    course.is_busy = itertools.repeat(True)
    reply = course.http.post(path, json={"ticket": ""})
    assert (reply.status_code, reply.headers["retry-after"]) == (503, "1")
    assert reply.json()["title"] == "The table is busy"


def test_a_files_type_does_not_depend_on_the_system(monkeypatch):
    mimetypes.init()
    for suffix in [".js", ".css", ".svg"]:
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    assert mimetypes.guess_type("play.js")[0] == "text/plain"
    with sealed_play() as course:
        files = [
            course.http.get(f"/static/{name}") for name in ["play.js", "site.css", "poker/owl.svg"]
        ]
    types = [file.headers["content-type"] for file in files]
    assert types == ["text/javascript; charset=utf-8", "text/css; charset=utf-8", "image/svg+xml"]


def test_a_file_is_sent_whole_or_not_at_all(rest):
    file = rest.get("/static/play.js")
    assert rest.get(file.url, headers={"If-None-Match": file.headers["etag"]}).status_code == 304
    ranged = rest.get(file.url, headers={"Range": "bytes=0-0,2-2", "If-None-Match": '"old"'})
    assert (ranged.status_code, ranged.content) == (200, file.content)
