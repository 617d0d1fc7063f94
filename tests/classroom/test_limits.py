"""What the pages read and write is bounded, and the largest games fit within the bounds."""

import json

import httpx
import pytest
from pydantic import ValidationError

from numdeck_service.classroom import limits
from numdeck_service.classroom.games.numbers.progress import NumbersProgress
from tests.classroom.seat import RefusedError, Seat, answers, text_of
from tests.servers import start_server
from tests.soak.costly_pages import COSTLY_PAGES, move, sheet, turned

CLASS = "form=competition&fill=class&pupils=60&seed=a"
SLOW = {"1,000 slow answers", "eight numbers", "a hard key", "round 200 by stars"}


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """A server whose variant has the most targets, piles and cards, and the longest names."""
    piles = [{"name": str(at) * 40, "cards": [at + 1] * 200} for at in range(8)]
    targets = {"targetCount": 1000, "targetMin": 1, "targetMax": 1000}
    variant = {"extends": "countdown", "numbers": {"piles": piles, **targets}}
    folder = tmp_path_factory.mktemp("variants")
    (folder / "large.json").write_text(json.dumps(variant))
    with (
        start_server("--variants", folder, "--work-seconds", 60) as server,
        httpx.Client(base_url=server.http, timeout=60) as http,
    ):
        yield http


def refusal(http, method, path, body=None):
    reply = http.request(method, path, content=body)
    return f"{reply.status_code} {text_of(reply.text)}"


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [pytest.param(*sent, id=name) for name, *sent in COSTLY_PAGES if name not in SLOW],
)
def test_a_costly_request_gets_a_small_reply_and_is_no_fault(rest, method, path, body):
    reply = rest.request(method, path, content=body)
    assert reply.status_code < 500
    assert len(reply.content) < 600_000


@pytest.mark.parametrize(
    ("progress", "place"),
    [
        (turned(targets=[1] * 1001), "turned.targets"),
        (turned(numbers=[1] * 9), "turned.numbers"),
        (turned(target_cards=[[1, 2, 3]] * 4), "turned.target_cards"),
        (turned(target_cards=[[1] * 12]), "turned.target_cards.0"),
        (turned(target_cards=[[1, 2, 10]]), "turned.target_cards.0.2"),
        (turned(piles={str(at): [] for at in range(10)}), "turned.piles"),
        (turned(piles={"a": [1] * 201}), "turned.piles.a"),
        (turned(piles={"a" * 41: []}), "turned.piles.aaa"),
        ({"split": {str(at): 0 for at in range(9)}}, "split"),
        ({"answers": [""] * 1001}, "answers"),
        ({"answers": ["1" * 1002]}, "answers.0"),
        ({"earlier_points": 10**400}, "earlier_points"),
        ({"orders": [[]] * 11}, "orders"),
        ({"orders": [[0] * 7]}, "orders.0"),
        ({"orders": [[10**400]]}, "orders.0.0"),
        ({"rows": [{}] * 11}, "rows"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_progress_past_a_limit_is_refused_by_name(rest, progress, place):
    variant = "calculator-poker" if place.startswith(("orders", "rows")) else "ordinals"
    said = refusal(rest, *move("look", progress, variant=variant))
    assert said.startswith("400")
    assert f"Technical detail: {place}" in said


@pytest.mark.parametrize(
    ("sent", "status", "words"),
    [
        (move("look", turned(targets=[1] * 500_000)), 413, "at most 557,056 bytes"),
        (move("look", turned(targets=[1] * 50_000)), 413, "more values than any game"),
        (move("look", fields=sheet("", 2001)), 413, "more values than any game"),
        (move("look", fields=sheet("", 1101)), 400, "at most 1100 items"),
        (move("look", fields={"a" * 101: ""}), 400, "at most 100 characters"),
        (move("a" * 101), 400, "move: String should have at most 100"),
        (move("look", variant="ordinals&a=" + "a" * 16_384), 414, "at most 16,384 bytes"),
        (move("look", variant="ordinals" + "&a" * 200), 413, "at most 200 fields"),
        (("GET", "/?" + "a" * 16_384), 414, "at most 16,384 bytes"),
        (("GET", "/print/sheets?" + "a&" * 200), 413, "at most 200 fields"),
        (move("check", turned(targets=[1] * 1000), sheet("&" * 500, 1000)), 400, "too much to"),
        (move("hand-in", turned(targets=[1] * 1000), sheet("&" * 500, 1000)), 400, "too much to"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_request_past_a_limit_is_told_the_limit(rest, sent, status, words):
    said = refusal(rest, *sent)
    assert said.startswith(str(status))
    assert words in said


def test_a_list_or_dict_of_wrong_items_makes_one_error():
    with pytest.raises(ValidationError) as refused:
        NumbersProgress.model_validate_json(json.dumps(turned(piles={"a": [-1] * 200, "b": [-1]})))
    assert refused.value.error_count() == 1


def test_a_poker_column_is_cut_to_its_limit(rest):
    progress = {"started_at": 1, "orders": [[0, 1, 2]], "rows": [{"number": "7" * 5000}]}
    reply = rest.post("/play/move", content=move("look", progress, variant="calculator-poker")[2])
    assert json.loads(reply.json()["progress"])["rows"] == [{"number": "7" * 40}]


def test_a_page_past_its_limit_is_refused(course, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PAGE", 100_000)
    said = refusal(course.http, "GET", f"/print/sheets?variant=countdown&{CLASS}")
    assert said.startswith("400 There is too much to show")


@pytest.mark.parametrize("character", ["\0", '"', "\U0001f600"])
def test_the_longest_sheet_of_a_preset_fits(rest, character):
    seat = Seat.at_link(rest, variant="ordinals")
    seat.move("turn")
    for name in ["check", "check", "hand-in"]:
        seat.move(name, answers(*[character * 1001] * 18))
    assert "0 of a possible" in seat.text


def test_the_largest_variant_can_be_played(large):
    seat = Seat.at_link(large, variant="large", caller="player")
    written = answers(*["1 + 2 = 3\n3 × 4 = 12"] * 1000)
    for name in ["call", "turn", "check", "hand-in", "next", "call", "turn", "check", "look"]:
        seat.move(name, written)
    assert len(seat.targets) == 1000
    with pytest.raises(RefusedError, match="too much to show"):
        seat.move("check", answers(*["&" * 1000] * 1000))


def test_a_move_is_never_larger_than_the_server_reads(large):
    assert "at most 4,194,304 bytes" in refusal(large, "POST", "/play/move", bytes(5_000_000))


def test_the_largest_class_set_can_be_printed(large):
    page = large.get(f"/print/sheets?variant=large&{CLASS}")
    assert page.text.count('"printed-target"') == 60_000
