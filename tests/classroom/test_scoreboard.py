"""The board's scoreboard, in a browser and at its endpoint."""

import itertools
from types import SimpleNamespace

import httpx
import pytest
from playwright.sync_api import expect

from tests.accessibility import PHONE, assert_accessible
from tests.classroom.fitting import PROJECTOR, link_of, open_board
from tests.classroom.players import DENY_STORAGE, press
from tests.classroom.seat import text_of
from tests.routes import hold
from tests.servers import start_server

PUZZLE = "countdown&numbers=2+17+40&targets=74"
TWO_TARGETS = f"{PUZZLE}+21"


def marks(course, choices, *teams, progress=""):
    """Each team is its entries, of which a text is the answer to the first question."""

    def entry(given):
        return {"answers": {0: given}} if isinstance(given, str) else given

    sheets = [each if isinstance(each, dict) else {"rounds": [*map(entry, each)]} for each in teams]
    posted = {"progress": progress, "teams": sheets}
    reply = course.http.post(f"/board/marks?{link_of(choices)}", json=posted)
    return reply.raise_for_status().json()["teams"]


def first_round(course, choices):
    return course.http.post(f"/board/round?{link_of(choices)}", json={}).json()["progress"]


def points(marked):
    return [[each["points"] for each in team] for team in marked]


def note(marked):
    return text_of(marked["notes"]["0"])


def test_working_is_marked_for_each_target(course):
    both = {"answers": {0: "17x2=34; 34+40", 1: "17+2"}}
    teams = [both], ["17*17"], [" "]
    marked = marks(course, TWO_TARGETS, *teams, progress=first_round(course, TWO_TARGETS))
    assert points(marked) == [[10 + 7], [0], [None]]
    assert "2 away: 7 points" in marked[0][0]["notes"]["1"]


def test_only_the_closest_score_where_the_variant_says_so(tmp_path):
    (tmp_path / "near.toml").write_text('extends = "countdown"\n[numbers]\nclosestOnly = true')
    choices = "near&numbers=2+17+40&targets=41+20"
    env = {"NUMDECK_VARIANTS": str(tmp_path)}
    with start_server(env=env) as server, httpx.Client(base_url=server.http) as http:
        school = SimpleNamespace(http=http)
        teams = ["40"], ["40+2"], [{"answers": {0: "40-2", 1: "17"}}]
        marked = marks(school, choices, *teams, progress=first_round(school, choices))
    assert points(marked) == [[7], [7], [0 + 7]]
    assert ["is closer" in note(team[0]) for team in marked] == [False, False, True]


@pytest.mark.parametrize("typed", ["142", "1 4 2", "a,4,2", "１４２"])
def test_a_hand_of_real_cards_is_scored(course, typed):
    [[first, *others]] = marks(course, "calculator-poker", [typed])
    assert (first["points"], others) == (31, [{"points": None, "notes": {}}] * 2)
    assert "Three of a kind" in note(first)


@pytest.mark.parametrize("typed", ["14", "1420", "140", "1x2", "<b>"])
def test_cards_that_cannot_be_played_cost_no_other_team(course, typed):
    marked = marks(course, "calculator-poker", [typed], ["142"])
    assert [team[0]["points"] for team in marked] == [None, 31]
    assert "Type 3 cards" in note(marked[0][0])


def test_neighbours_are_added_round_the_table(course):
    marked = marks(course, "poker-neighbor", ["329"], ["416"], [{"points": 5}], ["785"])
    played = [note(marked[seat][0]) for seat in (0, 1, 3)]
    assert [text.split()[0] for text in played] == ["745", "1201", "1114"]
    assert ["passed over" in text for text in played] == [False, True, False]
    assert note(marks(course, "poker-neighbor", ["329"])[0][0]).startswith("329")


def test_the_sum_is_scored_once_both_its_parts_are_known(course):
    teams = ["624", "179"], [{"points": 0}, "179"], [{"points": 31}, "179"], ["624"]
    sums = [team[2] for team in marks(course, "poker-third-round-sum", *teams)]
    game = course.service.catalogue.find("calculator-poker")
    known = [game.score_hand(number=number, round=3).points for number in ("803", "179")]
    assert [each["points"] for each in sums] == [*known, None, None]
    assert "needs this team's cards" in note(sums[2])


def test_each_team_has_its_own_multiplier_unless_the_link_has_one(course):
    hand = [{"answers": {0: "291"}}]
    teams = [{"fields": {"multiplier": each}, "rounds": hand} for each in ("14", "", "0")]
    notes = [note(team[0]) for team in marks(course, "poker-multiples", *teams)]
    assert notes[0].startswith("4074")
    assert "Type this team's multiplier" in notes[1]
    assert "from 1 to 10,000" in notes[2]
    assert note(marks(course, "poker-multiples&multiplier=2", teams[0])[0][0]).startswith("582")


def test_a_multiplier_that_overflows_costs_no_other_team(course):
    hand = [{"answers": {0: "987654"}}]
    teams = [{"fields": {"multiplier": each}, "rounds": hand} for each in ("9999", "2")]
    large, small = (note(team[0]) for team in marks(course, "long-poker", *teams))
    assert "does not fit" in large
    assert small.startswith(str((987654 + 987654) * 2))


@pytest.mark.parametrize(
    ("posted", "words"),
    [
        ({"teams": [{}] * 17}, "at most 16"),
        ({"teams": [{"rounds": [{"answers": {0: "1" * 201}}]}]}, "at most 200"),
        ({"teams": [{"rounds": [{}] * 11}]}, "at most 10"),
        ({"teams": [], "progress": "{}"}, "required"),
    ],
)
def test_what_passes_a_limit_is_refused(course, posted, words):
    reply = course.http.post(f"/board/marks?{link_of('countdown')}", json=posted)
    assert reply.status_code == 400
    assert words in reply.json()["message"]


def open_scores(page, *new_teams):
    press(page, "Scoreboard")
    expect(page.locator("#scoreboard")).to_be_visible()
    for name in new_teams:
        page.get_by_label("New team's name").fill(name)
        page.keyboard.press("Enter")


def end_round(page):
    for _ in range(2):
        page.keyboard.press("PageDown")


def enter(page, label, *texts):
    """Type into a field, and into each that Enter then leads to."""
    page.get_by_label(label, exact=True).focus()
    for text in texts:
        page.keyboard.type(text)
        page.keyboard.press("Enter")


def expect_totals(page, *totals):
    expect(page.locator("#teams .total b")).to_have_text(list(map(str, totals)))


def test_a_lesson_of_two_rounds_ends_with_a_winner(course, page):
    open_board(course, page, PUZZLE)
    end_round(page)
    open_scores(page, "Owls", "<b>Foxes", "")
    enter(page, "Owls: Working for 74", "17*2+40", "40*2", "17*17")
    expect_totals(page, 10, 5, 0)
    assert_accessible(page, sizes=[PHONE, PROJECTOR])
    page.keyboard.press("PageDown")
    press(page, "Next round")
    expect(page.locator("#round-name")).to_have_text("Round 2")
    open_scores(page)
    enter(page, "Owls: Or points", "2", "7")
    expect_totals(page, 12, 12, 0)
    press(page, "Show the winner")
    expect(page.locator("#winner")).to_have_text("Owls and <b>Foxes share the win!")

    page.reload()
    expect(page.locator("#round-name")).to_have_text("Round 2")
    open_scores(page)
    page.locator("#earlier").click()
    expect(page.locator(".note").nth(1)).to_contain_text("That makes 80")
    enter(page, "<b>Foxes: Or points", "6")
    press(page, "Show the winner")
    expect(page.locator("#winner")).to_have_text("The winner: <b>Foxes!")
    rows = ["1 <b>Foxes 13 6 7", "2 Owls 12 10 2", "3 Team 3 0 0 –"]
    expect(page.locator("#standings tbody tr")).to_have_text(rows, use_inner_text=True)
    assert_accessible(page, sizes=[PHONE, PROJECTOR])


def test_enter_goes_through_the_teams_and_the_targets(course, page):
    open_board(course, page, TWO_TARGETS)
    end_round(page)
    open_scores(page, "A", "B")
    enter(page, "A: Working for 74", "17*2+40", "", "40-17-2", "17+2")
    expect_totals(page, 20, 7)
    page.keyboard.press("Shift+Enter")
    expect(page.get_by_label("A: Working for 21")).to_be_focused()
    expect(page.get_by_label("A: Working for 21")).to_have_value("40-17-2")


def test_typing_is_not_taken_for_the_boards_keys(course, page):
    open_board(course, page, "countdown")
    page.keyboard.press("s")
    name = page.get_by_label("New team's name")
    expect(name).to_be_focused()
    page.keyboard.type("nqfpbs.")
    for key in ["ArrowLeft", "ArrowRight", "ArrowDown"]:
        page.keyboard.press(key)
    expect(name).to_have_value("nqfpbs.")
    page.keyboard.press("Escape")
    expect(page.locator("#face-down")).to_be_visible()
    expect(page.locator("#round-name")).to_have_text("Round 1")


def test_nothing_is_given_away_while_the_round_is_in_play(course, page):
    open_board(course, page, PUZZLE)
    open_scores(page, "A")
    expect(page.locator("#scoreboard :is(.card, input.answer):visible")).to_have_count(0)
    press(page, "Close")
    press(page, "Turn the cards over")
    open_scores(page)
    enter(page, "A: Working for 74", "17*2+40+40")
    expect(page.locator("#teams .in-round b")).to_have_text("0")
    working, reason = page.get_by_label("A: Working for 74"), page.locator(".note p").first
    expect(working).to_have_css("-webkit-text-security", "disc")
    expect(reason).to_be_hidden()
    page.get_by_label("Hide the working").uncheck()
    expect(working).to_have_css("-webkit-text-security", "none")
    expect(reason).to_be_visible()


def test_the_next_class_is_not_given_the_last_ones_scores(course, page):
    open_board(course, page, "countdown")
    open_scores(page, "A")
    enter(page, "A: Or points", "7")
    for choice, totals in [("Go on with these scores", [7]), ("Clear the scores", [0])]:
        other = page.context.new_page()
        open_board(course, other, "countdown")
        press(other, "Scoreboard")
        expect(other.get_by_role("alertdialog")).to_contain_text("may be another class's")
        press(other, choice)
        expect_totals(other, *totals)
        expect_totals(page, *totals)


def test_starting_again_clears_the_board_too(course, page):
    open_board(course, page, PUZZLE)
    end_round(page)
    press(page, "Next round")
    expect(page.locator("#round-name")).to_have_text("Round 2")
    open_scores(page, "A")
    press(page, "Start again")
    press(page, "Clear scores and teams")
    expect(page.locator("#round-name")).to_have_text("Round 1")
    expect(page.locator("#face-down")).to_be_visible()
    open_scores(page)
    expect(page.locator("#teams li")).to_have_count(0)


def test_without_storage_the_scores_last_through_a_reload(course, page):
    page.add_init_script(DENY_STORAGE)
    open_board(course, page, "countdown")
    open_scores(page, "A")
    enter(page, "A: Or points", "7")
    expect(page.locator("#tab-only")).to_be_visible()
    press(page, "Close")
    press(page, "Next round")
    expect(page.locator("#round-name")).to_have_text("Round 2")
    page.reload()
    expect(page.locator("#round-name")).to_have_text("Round 2")
    open_scores(page)
    expect_totals(page, 7)


def test_nobody_wins_while_an_entry_is_uncounted(course, page):
    open_board(course, page, PUZZLE)
    end_round(page)
    open_scores(page, "A", "B")
    course.is_busy = itertools.repeat(True)
    enter(page, "A: Working for 74", "17*2+40")
    enter(page, "B: Or points", "7.5")
    press(page, "Show the winner")
    expect(page.get_by_label("B: Or points")).to_be_focused()
    expect(page.locator(".note").last).to_contain_text("a whole number")
    page.get_by_label("B: Or points").fill("7")
    press(page, "Show the winner")
    expect(page.locator("#teams")).to_have_attribute("aria-busy", "false")
    expect(page.locator("#unmarked")).to_contain_text("The table is busy")
    expect(page.locator("#winner")).to_be_hidden()
    course.is_busy = iter(())
    press(page, "Show the winner")
    expect(page.locator("#winner")).to_have_text("The winner: A!")


def test_a_slow_mark_does_not_outlive_a_correction(course, page):
    open_board(course, page, PUZZLE)
    end_round(page)
    open_scores(page, "A")
    first_mark = hold(page, "**/board/marks?*", times=1)
    enter(page, "A: Working for 74", "17*2+40")
    slow = first_mark()
    enter(page, "A: Working for 74", "40*2")
    slow.continue_()
    expect(page.locator(".note")).to_contain_text("That makes 80")
    expect_totals(page, 5)


def test_poker_with_real_cards_is_scored_as_the_game_scores_it(course, page):
    open_board(course, page, "school-poker")
    open_scores(page, "A", "B", "C")
    hands = [["1243", "5678", "9135"], ["2468", "1357", "9876"]]
    enter(page, "A: Multiplier", "3", "4", "5")
    for cards in hands:
        enter(page, "A: Cards", *cards)
        page.locator("#later").click()
        expect(page.get_by_label("A: Cards")).to_have_count(1 if cards is hands[0] else 0)

    def totals(*seats):
        players = [
            {"multiplier": 3 + at, "hands": [{"cards": [*map(int, each[at])]} for each in hands]}
            for at in seats
        ]
        game = course.service.catalogue.find("school-poker")
        return [sheet.total for sheet in game.score_game(players).players]

    expect_totals(page, *totals(0, 1, 2))
    assert_accessible(page, sizes=[PHONE, PROJECTOR])
    press(page, "B: Remove")
    press(page, "Yes, go on")
    expect_totals(page, *totals(0, 2))
