"""A pupil's side of a lesson: joining the board's round, replays, and another pupil's old work."""

import re
from html import unescape

import pytest
from playwright.sync_api import expect

from tests.accessibility import assert_accessible
from tests.classroom import players
from tests.classroom.players import press, sit
from tests.classroom.seat import Seat, answers

WAIT = "Wait for your teacher"
REPLAY = "This is a replay"
COMPETITION = {"mode": "competition", "entry": "type", "time_limit": 600}


def play_a_round(seat, *written):
    seat.move("turn")
    dealt = seat.numbers, seat.targets
    seat.move("hand-in", answers(*written))
    return dealt


@pytest.mark.parametrize(
    "link",
    [
        {"variant": "ordinals"},
        {"variant": "countdown", "level": "hard"},
        {"variant": "twenty-four", "numbers": "3 3 8 8"},
        {"variant": "countdown", "numbers": "1 2 3 4 5 6"},
    ],
    ids=str,
)
def test_a_link_opens_at_its_round_and_keeps_to_the_boards_deals(course, link):
    whole, rounds = Seat.at_link(course.http, entry="type", **link), []
    for _ in range(4):
        rounds.append(play_a_round(whole))
        whole.move("next")
    seat = Seat.at_link(course.http, entry="type", caller="player", round=3, **link)
    assert play_a_round(seat) == rounds[2]
    assert "Keep these numbers" not in seat.text
    seat.move("next", {"keep_numbers": "on"})
    assert play_a_round(seat) == rounds[3]


@pytest.mark.parametrize(
    ("link", "is_shown"),
    [({"round": 2}, True), (COMPETITION, True), (COMPETITION | {"round": 2}, False)],
    ids=["practice", "no board", "competition"],
)
def test_in_competition_only_the_board_shows_its_solutions(course, link, is_shown):
    seat = Seat.at_link(course.http, variant="countdown", **link)
    play_a_round(seat)
    assert ('class="solution"' in seat.html) == is_shown
    assert ("will be shown on the board" in seat.text) != is_shown


def test_the_points_and_starting_again_go_from_the_round_that_was_joined(course):
    seat = Seat.at_link(course.http, variant="countdown", entry="type", round=3)
    seat.move("look")
    assert "Round 3" in seat.text
    assert "so far" not in seat.text
    first = play_a_round(seat)
    assert "Play again" in seat.text
    assert "from before" not in seat.text
    seat.move("next")
    assert "0 points so far" in seat.text
    play_a_round(seat)
    assert "in 2 rounds" in seat.text
    assert "Start again from round 3" in seat.text
    seat.move("again")
    assert play_a_round(seat) == first


@pytest.mark.parametrize(("variant", "drafts"), [("countdown", 3), ("calculator-poker", 2)])
def test_each_round_has_its_own_draft_but_poker_is_played_whole(course, variant, drafts):
    seats = [Seat.at_link(course.http, variant=variant, round=number) for number in ["", 1, 2]]
    assert len({seat.move("look")["key"] for seat in seats}) == drafts
    assert ("Round 1" in seats[2].text) == (variant == "calculator-poker")


@pytest.mark.parametrize("number", ["", 1])
@pytest.mark.parametrize(
    ("variant", "ending"), [("countdown", "hand-in"), ("calculator-poker", "record")]
)
def test_whoever_follows_a_board_is_told_to_wait_before_each_turn(course, variant, ending, number):
    seat, told = Seat.at_link(course.http, variant=variant, round=number), []
    for move in ["look", "turn", ending, "next"]:
        seat.move(move)
        told.append(WAIT in seat.text)
    assert told == [bool(number), False, False, bool(number)]


@pytest.mark.parametrize("mode", ["practice", "competition"])
def test_the_links_keep_the_round_and_in_competition_none_leads_to_the_board(course, mode):
    page = course.http.get(f"/play?v=1&variant=countdown&mode={mode}&round=3&seed=a").text
    links = re.findall(r'(?:href|value|data-link)="([^"]*variant=[^"]*)"', unescape(page))
    assert len(links) >= 6  # the table's own, the one to share, and one for each language
    assert all("round=3" in link for link in links)
    assert any("board?" in link for link in links) == (mode == "practice")


@pytest.mark.parametrize("variant", ["countdown", "calculator-poker"])
@pytest.mark.parametrize("mode", ["practice", "competition"])
def test_a_replay_in_competition_says_so_from_first_to_last(course, variant, mode):
    seat = Seat.at_link(course.http, variant=variant, mode=mode)
    for move in ["look", "turn", "hand-in"]:
        seat.move(move, played=[1])
        assert ("Replay" in seat.text) == (mode == "competition")
    seat.move("look")
    assert (REPLAY in seat.text) == (mode == "competition")


def test_a_total_says_that_it_holds_a_replay(course):
    seat = Seat.at_link(course.http, variant="countdown", mode="competition")
    for move in ["turn", "hand-in", "next", "turn", "hand-in"]:
        seat.move(move, played=[1])
    assert REPLAY not in seat.text
    assert "An earlier round was a replay" in seat.text


def finish_a_round(page):
    players.turn_numbers(page)
    players.hand_in(page)


@pytest.mark.parametrize("denied", [False, True])
def test_playing_again_is_a_replay_and_a_reload_is_none(page, course, denied):
    if denied:
        page.add_init_script(players.DENY_STORAGE)
    sit(page, course, "countdown", round=2, **COMPETITION)
    expect(page.get_by_text(WAIT)).to_be_visible()
    assert_accessible(page)
    players.turn_numbers(page)
    with page.expect_navigation():
        page.get_by_role("link", name="Deutsch").click()
    expect(page.locator(".chips")).to_contain_text("Runde 2")
    with page.expect_navigation():
        page.get_by_role("link", name="English").click()
    players.hand_in(page)
    expect(page.locator(".replay")).to_have_count(0)
    finish_a_round(page)
    expect(page.locator("#result")).to_contain_text(REPLAY)
    assert_accessible(page)


def test_a_round_is_known_in_a_new_tab_and_by_another_link(page, course):
    sit(page, course, "countdown", entry="type", round=1)
    finish_a_round(page)
    players.next_round(page)
    players.turn_numbers(page)
    scanned = page.context.new_page()
    for link, replays in [({"round": 3}, 0), ({"round": 2, "seed": "b"}, 0), ({"round": 2}, 1)]:
        sit(scanned, course, "countdown", **link, **COMPETITION)
        expect(scanned.get_by_text(WAIT)).to_be_visible()
        expect(scanned.locator(".replay")).to_have_count(replays)
    finish_a_round(scanned)
    expect(scanned.locator("#result")).to_contain_text(REPLAY)


@pytest.mark.parametrize(
    ("is_finished", "words"), [(True, "was handed in earlier"), (False, "is earlier work")]
)
def test_a_reopened_link_says_that_its_sheet_is_old(page, course, is_finished, words):
    notice = page.locator("#old-work")

    def reopen():
        page.goto(course.url)
        sit(page, course, "countdown", entry="type")

    reopen()
    players.turn_numbers(page)
    players.write_answers(page, ["75*4+25"])
    page.reload()
    expect(page.locator(".feedback")).to_contain_text("7 points")
    if is_finished:
        players.hand_in(page)
    expect(notice).to_be_hidden()

    reopen()
    expect(notice).to_contain_text(words)
    expect(notice).to_be_focused()
    assert_accessible(page)
    press(page, "It is mine")
    expect(notice).to_be_hidden()
    expect(page.locator(".feedback")).to_contain_text("7 points")

    reopen()
    press(page, "Start afresh")
    press(page, "Yes, go on")
    expect(page.locator("[value=turn]")).to_be_visible()
    reopen()
    expect(page.locator("[value=turn]")).to_be_visible()
    expect(notice).to_be_hidden()
    players.turn_numbers(page)
    expect(page.locator("#answer-0")).to_have_value("")


def test_a_slow_check_does_not_bring_back_work_that_was_given_up(page, course):
    sit(page, course, "countdown", entry="type")
    players.turn_numbers(page)
    players.write_answers(page, ["75*4+25"])
    page.goto(course.url)

    def hold_checks(route):
        if route.request.post_data_json["move"] != "check":
            route.continue_()

    page.route("**/move", hold_checks)
    sit(page, course, "countdown", entry="type")
    press(page, "Start afresh")
    press(page, "Yes, go on")
    expect(page.locator("[value=turn]")).to_be_visible()


def test_a_reload_calls_a_result_old_only_after_a_while(page, course):
    page.clock.install()
    sit(page, course, "countdown", entry="type")
    finish_a_round(page)
    for minutes, is_old in [(1, False), (5, True)]:
        page.clock.fast_forward(minutes * 60_000)
        page.reload()
        expect(page.locator("#result")).to_be_visible()
        expect(page.locator("#old-work")).to_be_visible(visible=is_old)
