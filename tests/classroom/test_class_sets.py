"""A class set gives each pupil other work, and keeps every sheet that already did."""

import json
import re
from hashlib import sha256

import pytest

from tests.classroom.test_printing import frames_in

HARD = "variant=twenty-four&level=hard&form=competition&fill=class&pupils=30"


def sheets_of(rest, query, frames_on_a_sheet):
    frames = frames_in(rest.get(f"/print/sheets?{query}").text)
    starts = range(0, len(frames), frames_on_a_sheet)
    return [frames[at : at + frames_on_a_sheet] for at in starts]


def puzzles_on(sheet):
    return frozenset((tuple(numbers), frozenset(targets)) for numbers, targets in sheet)


@pytest.mark.parametrize(
    ("query", "frames_on_a_sheet"),
    [
        (f"{HARD}&seed=1", 6),
        (f"{HARD}&seed=3", 6),
        ("variant=add-and-take&level=easy&numbers=2+33+5+7+11&fill=class&pupils=30&seed=1", 4),
        ("variant=ordinals&numbers=1+2+3+4&fill=class&pupils=30&seed=1", 4),
    ],
)
def test_no_sheet_or_frame_is_another_in_a_new_order(rest, query, frames_on_a_sheet):
    work = set(map(puzzles_on, sheets_of(rest, query, frames_on_a_sheet)))
    assert len(work) == 30
    assert set(map(len, work)) == {frames_on_a_sheet}


def test_the_sheets_around_a_replaced_one_keep_their_cards_and_their_places(rest):
    """The digest is of sheets as they were printed while the 25th and 29th reordered others."""
    kept = [s for at, s in enumerate(sheets_of(rest, f"{HARD}&seed=1", 6)) if at not in (24, 28)]
    assert sha256(json.dumps(kept).encode()).hexdigest().startswith("533a65d9401aa9cf")


def test_the_key_solves_the_sheets_that_replaced_others(rest):
    hands = [hand for sheet in sheets_of(rest, f"{HARD}&seed=1", 6) for hand, _ in sheet]
    solutions = re.findall(r"<li><b>24:</b> (.*)", rest.get(f"/print/key?{HARD}&seed=1").text)
    used = [sorted(map(int, re.findall(r"\d+", each)), reverse=True) for each in solutions]
    assert used == hands


def test_with_too_few_puzzles_a_set_still_prints_and_only_its_orders_differ(rest):
    query = "variant=add-and-take&numbers=1+2+3+4&fill=class&pupils=30&seed=1"
    sheets = sheets_of(rest, query, 4)
    assert len(set(map(str, sheets))) == 30
    assert len(set(map(puzzles_on, sheets))) == 15  # four of the targets 5 to 10
