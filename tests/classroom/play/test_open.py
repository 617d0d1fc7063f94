import itertools
import json
import math
import re
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from numdeck import v1
from numdeck_service import messages
from tests.classroom.seat import ONE_LINE, WORKING, RefusedError, Seat, answers, right_row

POKER = [
    "calculator-poker",
    "poker-decimals",
    "poker-fractions",
    "poker-neighbor",
    "poker-third-round-sum",
    "poker-multiples",
    "school-poker",
    "long-poker",
]


def test_a_version_1_link_keeps_its_deals(rest):
    link = "v=1&variant=ordinals&mode=practice&solutions=after-hand-in&caller=player&seed=7b%2Fw3"
    assert rest.get(f"/play?{link}").status_code == 200
    seat = Seat(rest, "/play/move", link)
    dealt = []
    for call in [{"pile-0": 1, "pile-1": 3}, {}]:
        seat.move("call", call)
        seat.move("turn")
        dealt.append((seat.numbers, seat.targets[::6]))
        seat.move("hand-in")
        seat.move("next")
    assert dealt == [
        ([50, 9, 9, 8, 4, 1], [778, 83, 594]),
        ([100, 25, 10, 8, 6, 4], [252, 639, 611]),
    ]


def test_version_1_links_keep_graded_and_poker_deals(rest):
    graded = Seat(rest, "/play/move", "v=1&variant=countdown&level=hard&seed=7b")
    for move in ["turn", "hand-in", "next", "turn"]:
        graded.move(move)
    poker = Seat(rest, "/play/move", "v=1&variant=calculator-poker&seed=7b")
    poker.move("turn")
    assert (graded.numbers, graded.targets, poker.cards) == (
        [100, 75, 50, 4, 3, 2],
        [586],
        [5, 9, 4],
    )


def test_any_replica_can_take_the_next_move(rest, course):
    seat = Seat.at_link(rest, variant="countdown")
    seat.move("turn")
    shown = seat.html
    seat.http = course.http
    seat.move("look")
    assert seat.html == shown


@pytest.mark.parametrize("level", ["", "easy", "medium", "hard"])
@pytest.mark.parametrize("variant", ["ordinals", "countdown", "twenty-four"])
def test_the_model_solutions_make_a_perfect_round(rest, client, variant, level):
    seat = Seat.at_link(rest, variant=variant, level=level)
    total = 0
    for _ in range(2):
        seat.move("turn")
        solved = client.solve_target(variant=variant, numbers=seat.numbers, targets=seat.targets)
        seat.move("hand-in", answers(*(each.expression for each in solved.solutions)))
        best = sum(each.points for each in solved.solutions)
        total += best
        assert "A perfect round!" in seat.text
        assert f"{best} of a possible {best}" in seat.text
        result = seat.text
        seat.move("next")
    assert f"{total - best} from before + {best} now = {total} points in 2 rounds" in result
    assert f"{total} points so far" in seat.text


@pytest.mark.parametrize(
    ("variant", "scale"),
    [
        ("countdown", "exact: 10 1–5 away: 7 6–10 away: 5"),
        ("ordinals", "exact: 10 " + " ".join(f"{n} away: {10 - n}" for n in range(1, 10))),
        ("twenty-four", None),
    ],
)
def test_each_stage_says_how_near_misses_score(rest, variant, scale):
    seat = Seat.at_link(rest, variant=variant)
    for move in ["look", "turn", "hand-in"]:
        seat.move(move)
        assert (seat.text.partition("Points for each target: ")[2] or None) == scale
    assert "their points add up" in seat.text


@pytest.mark.parametrize(
    ("variant", "seconds"),
    [("countdown", 30), ("twenty-four", 60), ("krypto", 120), ("add-and-take", None)],
)
def test_only_competition_runs_the_usual_clock(rest, variant, seconds):
    competing, practising = (
        Seat.at_link(rest, variant=variant, mode=mode).move("turn")["seconds_left"]
        for mode in ("competition", "practice")
    )
    assert (competing, practising) == (pytest.approx(seconds), None)


@pytest.mark.parametrize(
    ("link", "words"),
    [
        ("variant=countdown&caller=dealer", "gives everyone the same deal"),
        ("variant=countdown&caller=player", "those who make the same call get the same cards"),
        ("variant=twenty-four&caller=player", "gives everyone the same deal"),
    ],
)
def test_the_shared_link_is_described_truly_and_opens_on_the_board(rest, link, words):
    page = rest.get(f"/play?v=1&{link}&seed=a").text
    assert words in page
    [shared] = re.findall(r'value="[./]*play\?(.*?)"', page)
    assert re.findall(r'href="[./]*board\?(.*?)"', page) == [shared]


@pytest.mark.parametrize("level", ["", "easy"])
def test_the_numbers_may_stay_for_the_next_round(rest, level):
    seat = Seat.at_link(rest, variant="ordinals", level=level)
    seat.move("turn")
    numbers, targets = seat.numbers, seat.targets
    seat.move("hand-in")
    seat.move("next", {"keep_numbers": "on"})
    seat.move("turn")
    assert seat.numbers == numbers
    assert seat.targets != targets


def test_a_call_is_dealt_or_explained(rest):
    seat = Seat.at_link(rest, variant="countdown", caller="player")
    with pytest.raises(RefusedError, match="Your call must come to 6 cards"):
        seat.move("call", {"pile-0": 4, "pile-1": 4})
    seat.move("call", {"pile-0": 0})
    seat.move("turn")
    assert max(seat.numbers) <= 10


def test_feedback_marks_the_place_in_the_text_as_typed(rest):
    seat = Seat.at_link(rest, variant="countdown")
    seat.move("turn")
    [feedback] = seat.move("check", answers("１００ × 13"))["feedback"]
    assert "<code>１００ × <mark>13</mark></code>" in feedback


@pytest.mark.parametrize("variant", POKER)
def test_a_right_sheet_gets_every_mark_and_the_table_has_a_winner(course, variant):
    seat = Seat.at_link(course.http, variant=variant)
    seat.move("look")
    multiplier = 7 if "Choose your multiplier" in seat.text else None
    if multiplier:
        seat.move("multiply", {"multiplier": multiplier})
    seats = 2 if variant == "school-poker" else 3  # one suit serves only two hands of four
    deal = course.ask(v1.DealRequest(variant=variant, seed="a", player_count=seats)).poker_deal
    for player in deal.players if multiplier else []:
        player.multiplier = multiplier
    for hand in deal.players[0].hands:
        hand.cards.reverse()
    game = course.ask(v1.ScoreGameRequest(variant=variant, players=deal.players))

    for number, hand in enumerate(game.players[0].hands, start=1):
        if is_dealt := "Order your cards" in seat.text:
            cards = deal.players[0].hands[number - 1].cards
            seat.move("turn", {"order": "543210"[-len(cards) :]})
            assert seat.cards == cards
        if len(hand.number) > 16:  # a sum of fractions, which a pupil copies from the display
            hand.number = str(float(Fraction(hand.number)))[:9]
        seat.move("record", right_row(hand))
        assert "Your whole row is right!" in seat.text
        assert ("What if" in seat.text) == is_dealt
        seat.move("next" if number < len(deal.presses) else "hand-in")
    assert f"{4 * number} of {4 * number} right" in seat.text
    winners = messages.listed(["You", "Owl", "Fox"][at] for at in game.winners)
    assert re.search(f"{winners} (wins?|share the win)!", seat.text)


@pytest.mark.parametrize(
    ("multiplier", "words"), [("", "Type a whole"), ("1.5", "whole number"), (9999, "smaller")]
)
def test_a_multiplier_that_cannot_be_played_is_refused_at_once(course, multiplier, words):
    with pytest.raises(RefusedError, match=words):
        Seat.at_link(course.http, variant="long-poker").move("multiply", {"multiplier": multiplier})


MOVES = "look call turn check hint hand-in next again resend multiply root record".split()  # noqa: SIM905
FIELDS = "pile-0 answer-0 index level order keyed presses number combination points".split()  # noqa: SIM905
TEXT = st.sampled_from(["", "0", "1", "-1", "021", "9" * 30, "\0<", "٣"])
SMALL = st.lists(st.integers(0, 3), max_size=3)
ROUND = st.fixed_dictionaries(
    {"numbers": SMALL, "targets": SMALL, "target_cards": st.just([]), "piles": st.just({})}
)
PROGRESS = st.builds(
    dict,
    round=st.integers(1, 4),
    started_at=st.none() | st.floats(-1e300, 1e300),
    handed_in=st.booleans(),
    turned=st.none() | ROUND,
    last_round=st.none() | ROUND,
    answers=st.lists(TEXT, max_size=2),
    orders=st.lists(SMALL | st.just([0, 1, 2]), max_size=3),
    rows=st.lists(st.just({}), max_size=3),
)


@given(
    st.sampled_from(["countdown", "poker-third-round-sum"]),
    st.just({}) | PROGRESS,
    st.lists(st.tuples(st.sampled_from(MOVES), st.dictionaries(st.sampled_from(FIELDS), TEXT))),
)
def test_a_garbled_move_is_refused_and_is_never_a_fault(rest, variant, progress, moves):
    sent = {"ticket": f"v=1&variant={variant}&seed=a", "progress": json.dumps(progress)}
    for move, fields in moves:
        reply = rest.post("/play/move", json=sent | {"move": move, "fields": fields})
        assert reply.status_code in {200, 400, 403, 409}
        sent["progress"] = reply.json().get("progress", sent["progress"])


@pytest.mark.parametrize("body", [b"", b"[]", b"\xff", json.dumps({"ticket": "\ud800"})])
def test_a_body_that_is_no_move_is_refused(rest, body):
    assert rest.post("/play/move", content=body).json()["title"] == "That move cannot be read"


def test_an_error_while_checking_is_shown(rest):
    seat = Seat.at_link(rest, variant="countdown")
    seat.move("turn")
    progress = json.loads(seat.progress)
    progress["turned"]["targets"] = [0]
    seat.progress = json.dumps(progress)
    with pytest.raises(RefusedError, match=r"400 That cannot be played.*target: must be 1 to"):
        seat.move("check", answers("1 + 2"))


def test_a_check_that_runs_out_of_time_says_so(course):
    seat = Seat.at_link(course.http, variant="countdown")
    seat.move("turn")
    course.work_seconds = 0
    with pytest.raises(RefusedError, match=r"503 That cannot be played.*Ask for less"):
        seat.move("check", answers("1 + 2"))


@pytest.mark.parametrize("answer", [ONE_LINE, WORKING])
@pytest.mark.parametrize("variant", ["ordinals", "countdown", "twenty-four"])
def test_the_moves_of_a_numbers_preset_are_light(course, variant, answer):
    seat = Seat.at_link(course.http, variant=variant)
    for move in ["look", "turn", "hint", "check", "look", "hand-in", "look", "next", "turn"]:
        seat.move(move, answers(*[answer] * 18))
    assert course.heavy_calls == 0


def test_a_long_move_is_read_as_heavy_work(course):
    Seat.at_link(course.http, variant="ordinals").move("look", {"a": "a" * 33_000})
    assert course.heavy_calls == 1


@pytest.mark.parametrize(
    ("link", "moves"),
    [
        ({"variant": "countdown", "caller": "player"}, "call turn hint check hand-in next call"),
        ({"variant": "poker-multiples"}, "multiply turn root record next turn hand-in again"),
    ],
    ids=["numbers", "poker"],
)
def test_a_move_that_is_stopped_at_any_point_and_begun_again_gives_the_same(course, link, moves):
    fields = {"multiplier": 7, "keyed": 2, **answers(ONE_LINE)}

    def play(stops_at):
        course.stops_at, course.restarts = stops_at, 0
        seat = Seat.at_link(course.http, **link)
        replies = [seat.move(move, fields) for move in moves.split()]
        return [re.sub(r"""("started_at":|'now': )[\d.]+""", "", repr(reply)) for reply in replies]

    unstopped = play(math.inf)
    for stops_at in itertools.count(1):
        assert play(stops_at) == unstopped
        if not course.restarts:
            break
    assert stops_at > 2
