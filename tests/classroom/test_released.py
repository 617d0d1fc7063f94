"""Links, saved progress, launches and printed sheets, as release 1.0.0 made them.

Only `numbers`, and a print's `key`, are ever recorded anew: when a page gains or loses a figure.
"""

import json
import re
from pathlib import Path

import pytest

from tests.classroom.seat import Seat

RELEASED = json.loads(Path(__file__).with_name("released.json").read_text())
ANY = "9" * 20  # no page has this number


def numbers_in(html):
    return " ".join(re.findall(r"\d+", re.sub(r"<[^>]*>|&#\d+;", " ", html)))


def as_released(progress):
    """Progress without its clock, and without the hands seen, which 1.0.0 did not keep."""
    kept = json.loads(progress, object_hook=lambda part: part | {"seen_hands": None})
    return kept | {"started_at": None}


@pytest.mark.parametrize("released", RELEASED["links"], ids=lambda each: each["link"])
def test_a_link_keeps_its_deal_and_its_saved_progress_opens(course, released):
    seat = Seat(course.http, "/play/move", released["link"])
    for move, fields in released["moves"]:
        seat.move(move, fields)
    assert seat.move("look")["key"] == released["key"]
    assert as_released(seat.progress) == as_released(released["progress"])
    seat.progress = released["progress"]
    seat.move("look")
    assert numbers_in(seat.html) == released["numbers"]


@pytest.mark.parametrize("released", RELEASED["launches"])
def test_a_launch_keeps_its_fields_in_order_and_its_key(course, released):
    seat = course.launch(**released["fields"])
    activity = course.tokens.unseal(seat.ticket)["activity"]
    assert [list(field) for field in activity.items()] == released["activity"]
    assert seat.move("look")["key"] == released["key"]


@pytest.mark.parametrize("released", RELEASED["prints"], ids=lambda each: each["query"])
def test_printed_sheets_keep_their_cards_their_mark_and_their_key(course, released):
    sheets = course.http.get(f"/print/sheets?{released['query']}").text
    cards = re.findall(r'<span class="boxes">.*?\n|printed-target">\d+<', sheets)
    assert numbers_in("".join(cards)) == released["sheets"]
    assert f"Set {released['mark']}," in sheets
    # A solution may be another that uses as many numbers. Nothing else may change.
    key = course.http.get(f"/print/key?{released['query']}").text
    key = re.sub(r"(?<=:</b> )[^=<]*", lambda solution: re.sub(r"\d+", ANY, solution[0]), key)
    assert re.fullmatch(numbers_in(key).replace(ANY, r"\d+"), released["key"])


@pytest.mark.parametrize(
    ("link", "last_round", "following"),
    [
        (
            {"variant": "twenty-four", "level": "hard"},
            {"numbers": [6, 4, 3, 1], "targets": [24]}
            | {"hands_met": [[12, 5, 3, 2], [6, 5, 4, 1], [6, 4, 3, 1]]},
            [([11, 7, 7, 5], [24]), ([11, 7, 5, 5], [24]), ([11, 11, 2, 2], [24])],
        ),
        (
            {"variant": "add-and-take", "numbers": "1 2 3 4"},
            {"numbers": [1, 2, 3, 4], "targets": [8]}
            | {"hands_met": [[4, 3, 2, 1]], "targets_met": [5, 7, 8]},
            [([1, 2, 3, 4], [6]), ([1, 2, 3, 4], [10]), ([1, 2, 3, 4], [9])],
        ),
    ],
    ids=["hands", "targets"],
)
def test_a_stored_draft_still_knows_what_it_has_seen(course, link, last_round, following):
    seat = Seat.at_link(course.http, seed="2", **link)
    stored = last_round | {"target_cards": [], "piles": {}}
    seat.progress = json.dumps({"round": 4, "last_round": stored})
    for numbers, targets in following:
        seat.move("turn")
        assert (seat.numbers, seat.targets) == (numbers, targets)
        seat.move("hand-in")
        seat.move("next")
