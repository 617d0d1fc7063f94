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


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    """A server with the variant "near", in which only the closest answer scores."""
    folder = tmp_path_factory.mktemp("variants")
    (folder / "near.toml").write_text('extends = "countdown"\n[numbers]\nclosestOnly = true')
    flags = "--variants", folder, "--work-seconds", 60
    with start_server(*flags) as server, httpx.Client(base_url=server.http) as http:
        yield SimpleNamespace(url=server.http, http=http)


def test_only_the_closest_score_where_the_variant_says_so(school):
    choices = "near&numbers=2+17+40&targets=41+20"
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


def field(page, label):
    return page.get_by_label(label, exact=True)


def end_round(page):
    for _ in range(2):
        page.keyboard.press("PageDown")


def enter(page, label, *texts):
    """Type over a field, and over each that Enter then leads to."""
    field(page, label).focus()
    for text in texts:
        page.keyboard.press("Control+a")
        page.keyboard.type(text)
        page.keyboard.press("Enter")


def expect_totals(page, *totals):
    expect(page.locator("#teams .total b")).to_have_text(list(map(str, totals)))


def test_a_lesson_of_two_rounds_ends_with_a_winner(course, page):
    open_board(course, page, PUZZLE)
    end_round(page)
    open_scores(page, "Owls", "<b>Foxes")
    press(page, "Add")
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
    expect(page.locator("#close-scores")).to_be_focused()
    press(page.locator("#questions"), "74")
    field(page, "A: Working for 74").focus()
    for label in ["A: Working for 21", "B: Working for 74", "B: Working for 21"]:
        page.keyboard.press("Shift+Enter")
        expect(field(page, label)).to_be_focused()
        assert page.evaluate("String(getSelection())") == ""
    page.keyboard.press("Shift+Enter")
    expect(page.locator("#close-scores")).to_be_focused()


@pytest.mark.parametrize(
    ("choices", "label", "texts", "way_on"),
    [
        (PUZZLE, "Working for 74", ["17*2+40", "40*2"], "#close-scores"),
        (PUZZLE, "Or points", ["7", "5"], "#close-scores"),
        ("calculator-poker", "Cards", ["142", "382"], "#later"),
    ],
)
def test_a_stray_key_after_the_last_team_costs_no_entry(
    course, page, choices, label, texts, way_on
):
    open_board(course, page, choices)
    end_round(page)
    open_scores(page, "A", "B")
    enter(page, f"A: {label}", *texts)
    expect(page.locator(way_on)).to_be_focused()
    page.keyboard.press(".")
    page.keyboard.press("Escape")
    open_scores(page)
    expect(page.locator(way_on)).to_be_focused()
    for team, text in zip("AB", texts, strict=True):
        expect(field(page, f"{team}: {label}")).to_have_value(text)


def test_poker_goes_on_at_the_first_blank_of_its_last_round(course, page):
    open_board(course, page, "calculator-poker")
    open_scores(page, "A", "B")
    enter(page, "A: Cards", "142", "382")
    page.keyboard.press("Enter")
    expect(field(page, "A: Cards")).to_be_focused()
    enter(page, "A: Cards", "456")
    page.reload()
    open_scores(page)
    expect(page.locator("#scores-round")).to_have_text("Round 2")
    expect(field(page, "B: Cards")).to_be_focused()


def test_each_team_is_meant_and_has_a_name_of_its_own(course, page):
    open_board(course, page, "countdown")
    open_scores(page, "Owls", "owls ", "Team 4", " ")
    expect(page.locator("#teams li")).to_have_count(3)
    expect(field(page, "Owls: Or points")).to_be_focused()
    field(page, "New team's name").clear()
    press(page, "Add")
    enter(page, "Team 4: Name", "Owls")
    for at, name in enumerate(["Owls", "owls 2", "Owls 3", "Team 5"]):
        expect(page.locator("#teams .name").nth(at)).to_have_value(name)


def test_a_long_name_leaves_the_total_in_sight(course, page):
    open_board(course, page, "countdown")
    open_scores(page, "W" * 30)
    enter(page, f"{'W' * 30}: Or points", "99999")
    press(page, "Show the winner")
    for size in [PROJECTOR, PHONE]:
        page.set_viewport_size(size)
        expect(page.locator("#standings tbody td").nth(1)).to_be_in_viewport(ratio=0.99)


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


def test_working_shows_once_the_time_is_up(course, page):
    page.clock.install()
    open_board(course, page, f"{PUZZLE}&time_limit=600")
    press(page, "Turn the cards over")
    open_scores(page, "A")
    enter(page, "A: Working for 74", "17*2+40")
    working = field(page, "A: Working for 74")
    expect(working).to_have_css("-webkit-text-security", "disc")
    page.clock.fast_forward(601_000)
    expect(working).to_have_css("-webkit-text-security", "none")


def test_clearing_old_scores_leaves_the_board_where_it_is(course, page):
    open_board(course, page, "countdown")
    open_scores(page, "A")
    other = page.context.new_page()
    open_board(course, other, "countdown&round=3")
    press(other, "Scoreboard")
    expect(other.get_by_role("alertdialog")).to_be_visible()
    ways_to_clear = other.locator("#ask-old button").all_inner_texts()
    press(other, "Clear the scores")
    expect(other.locator("#scores-round")).to_have_text("Round 3")
    press(other, "Start again")
    assert set(other.locator("#ask-again button").all_inner_texts()).isdisjoint(ways_to_clear)
    press(other, "Start again with these teams")
    expect(other.locator("#round-name")).to_have_text("Round 1")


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
    press(page, "Start again with new teams")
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


@pytest.mark.parametrize(
    ("choices", "cards", "faulty", "mended"),
    [
        ("poker-multiples", "382", "B: Multiplier", "1"),
        ("calculator-poker", "4556", "B: Cards", "382"),
    ],
)
def test_nobody_wins_while_cards_cannot_be_scored(course, page, choices, cards, faulty, mended):
    open_board(course, page, choices)
    open_scores(page, "A", "B", "Absent")
    if choices == "poker-multiples":
        enter(page, "A: Multiplier", "1")
    enter(page, "A: Cards", "142", cards)
    page.locator("#later").click()
    page.reload()
    open_scores(page)
    page.locator("#later").click()
    press(page, "Show the winner")
    expect(field(page, faulty)).to_be_focused()
    expect(page.locator("#scores-round")).to_have_text("Round 1")
    expect(page.locator("#winner")).to_be_hidden()
    enter(page, faulty, mended)
    press(page, "Show the winner")
    expect(page.locator("#winner")).to_have_text("The winner: A!")


def test_the_sum_counts_from_its_own_round_and_must_be_known_for_a_winner(course, page):
    open_board(course, page, "poker-third-round-sum")
    open_scores(page, "A", "B", "Absent")
    enter(page, "A: Cards", "624", "142")
    page.locator("#later").click()
    enter(page, "A: Cards", "179")
    enter(page, "B: Or points", "1")
    [[first, second, third]] = points(marks(course, "poker-third-round-sum", ["624", "179"]))
    assert third > 0
    expect_totals(page, first + second, 32, 0)
    press(page, "Show the winner")
    expect(page.locator("#scores-round")).to_have_text("Round 3")
    expect(field(page, "B: Or points")).to_be_focused()
    enter(page, "B: Or points", "900")
    expect_totals(page, first + second + third, 932, 0)
    press(page, "Show the winner")
    expect(page.locator("#winner")).to_have_text("The winner: B!")


@pytest.mark.parametrize("then", ["wait", "close", "turn back", "type"])
def test_a_slow_winner_is_awaited_until_the_teacher_goes_on(course, page, then):
    open_board(course, page, f"{PUZZLE}&round=2")
    end_round(page)
    open_scores(page, "A", "B")
    first_mark = hold(page, "**/board/marks?*", times=1)
    page.locator("#teams .answer").first.fill("17*2+40")
    press(page, "Show the winner")
    slow = first_mark()
    expect(page.locator("#winner-waiting")).to_have_text("Waiting for the server…")
    if then == "close":
        page.keyboard.press("Escape")
        open_scores(page)
    elif then == "turn back":
        page.locator("#earlier").click()
    elif then == "type":
        page.locator("#teams .answer").last.fill("40+")
    slow.continue_()
    expect(page.locator("#teams")).to_have_attribute("aria-busy", "false")
    expect(page.locator("#winner-waiting")).to_be_empty()
    expect(page.locator("#winner")).to_be_visible(visible=then == "wait")


def test_changed_working_has_no_points_until_it_is_marked(course, page):
    open_board(course, page, PUZZLE)
    end_round(page)
    open_scores(page, "A", "B")
    enter(page, "A: Working for 74", "17*2+40", "40*2")
    expect_totals(page, 10, 5)
    page.route("**/board/marks?*", lambda route: route.abort())
    enter(page, "A: Working for 74", "17+2")
    page.reload()
    expect(page.locator("#run")).to_have_attribute("aria-disabled", "false")
    open_scores(page)
    expect(page.locator("#teams")).to_have_attribute("aria-busy", "false")
    expect(page.locator("#teams .in-round b")).to_have_text(["…", "5"])
    expect_totals(page, "…", 5)
    expect(page.locator("#teams .leads")).to_have_count(0)
    page.unroute("**/board/marks?*")
    press(page, "Try that again")
    expect_totals(page, 0, 5)
    expect(page.locator("#teams .leads .name")).to_have_value("B")

    field(page, "B: Working for 74").focus()
    for key in ["End", "1", "Backspace", "Tab"]:
        page.keyboard.press(key)
    expect_totals(page, 0, 5)


def test_a_closer_answer_takes_another_teams_points(school, page):
    open_board(school, page, "near&numbers=2+17+40&targets=74")
    end_round(page)
    open_scores(page, "A", "B")
    enter(page, "A: Working for 74", "40*2")
    expect_totals(page, 5, 0)
    page.keyboard.type("17*2+40")
    expect_totals(page, "…", "…")
    page.keyboard.press("Enter")
    expect_totals(page, 0, 10)
    expect(page.locator(".note").first).to_contain_text("Another team is closer")
    press(page, "B: Remove")
    press(page, "Yes, go on")
    expect_totals(page, 5)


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
