"""From "add activity" to the gradebook, in a cross-site frame with third-party cookies blocked."""

import json

import pytest
from playwright.sync_api import expect

from numdeck import Client, v1
from tests.accessibility import assert_accessible
from tests.classroom import players
from tests.classroom.lti.courses import PUZZLE, pupil, teacher
from tests.classroom.lti.school import API_KEY, SECRET
from tests.classroom.lti.visitor import altered
from tests.classroom.seat import answers
from tests.routes import hold
from tests.servers import wait_until

pytestmark = pytest.mark.whole_browser

NAME = "<i>Zuleika</i>"


@pytest.fixture
def api(school):
    with Client(school.balancer.replicas[0].grpc, api_key=API_KEY) as client:
        yield client


@pytest.fixture(params=["library", "platform", "hosted"])
def any_platform(request, school):
    # With no cookie at all, only the hosted platform's postMessage storage can bind its launches.
    school.balancer.partitions_cookies = request.param != "hosted"
    return request.getfixturevalue(request.param)


def open_tool(page, address):
    page.goto(address)
    return page.frame_locator("[name=tool]")


def add_activity(page, platform, game, **choices):
    tool = open_tool(page, platform.visit(teacher()))
    tool.get_by_role("radio", name=game).check()
    for name, value in choices.items():
        tool.locator(f"#{name}").select_option(value)
    players.press(tool, "Add to the course")
    return platform.links[tool.locator("#added").text_content()]


def solve(api, table, variant):
    numbers, targets = players.turn_numbers(table)
    return api.solve_target(variant=variant, numbers=numbers, targets=targets).solutions


def expect_table(tool):
    expect(tool.get_by_role("button", name="Turn the cards over")).to_be_visible(timeout=20_000)


def assert_presentable(page):
    sizes = [{"width": width, "height": 800} for width in (1100, 320)]
    assert_accessible(page, page.frame("tool"), sizes)


def test_a_numbers_round_reaches_the_gradebook(page, any_platform, api, school):
    link = add_activity(page, any_platform, "The numbers game", variant="ordinals", level="easy")
    user = pupil(NAME)
    table = open_tool(page, any_platform.visit(user, link))
    solutions = solve(api, table, "ordinals")
    chosen = [place for place, solution in enumerate(solutions) if solution.points][:2]
    answered = [solutions[place] for place in chosen]
    for place in chosen:
        table.locator(f"#answer-{place}").fill(solutions[place].expression)
    assert players.hand_in(table) == "saved"

    best = sum(solution.points for solution in solutions)
    assert link.grades == {user.id: sum(solution.points for solution in answered) / best}
    expect(table.locator("body")).to_contain_text(NAME)
    for private in "Zuleika", user.id, *(solution.expression for solution in answered):
        assert private.isdecimal() or private not in school.log


def test_a_poker_sheet_reaches_the_gradebook(page, any_platform, api):
    link = add_activity(page, any_platform, "Calculator Poker", deals="one-for-all")
    user = pupil()
    table = open_tool(page, any_platform.visit(user, link))
    for number in 1, 2, 3:
        hand = api.score_hand(cards=players.turn_poker_hand(table), round=number).hand
        points = hand.points + (number == 2)  # one slip in twelve columns
        combination = v1.Combination.Name(hand.combination)
        players.write_row(table, hand.number, hand.display, combination, points)
        if number < 3:
            players.next_round(table)
    assert players.hand_in(table) == "saved"
    assert link.grades == {user.id: 11 / 12}


def test_a_grade_for_a_cleared_cell_can_be_sent_again(page, platform, api, school):
    link, user = platform.add_link(), pupil(NAME)
    table = open_tool(page, platform.visit(user, link))
    players.write_answers(table, [solve(api, table, "countdown")[0].expression])
    link.override(user, None)
    assert players.hand_in(table) == "overridden"
    expect(table.locator("body")).not_to_contain_text("saved")
    assert link.grades == {user.id: None}
    assert_presentable(page)
    wait_until(lambda: "may be overridden" in school.log)
    assert "Zuleika" not in school.log

    link.untick_override(user)
    players.press(table, "Send again")
    expect(table.get_by_text("Your grade is saved")).to_be_visible(timeout=20_000)
    assert link.grades == {user.id: 1}

    link.override(user, 0.5)
    page.frame("tool").evaluate("dispatchEvent(new Event('focus'))")
    expect(table.locator("#result")).to_contain_text("now shows another grade")
    expect(table.locator("body")).not_to_contain_text("saved")


def test_the_form_asks_in_so_many_words_before_solutions_may_be_copied(page, platform):
    tool = open_tool(page, platform.visit(teacher()))
    consent = tool.get_by_label("Attempts after seeing the solutions")
    expect(tool.get_by_label("Attempt that counts")).to_have_value("first")
    expect(consent).to_have_value("no")
    tool.get_by_label("Attempt that counts").select_option("best")
    players.press(tool, "Add to the course")
    expect(tool.get_by_role("alert")).to_contain_text("could copy the solutions")
    consent.select_option(label="May count, even if copied")
    players.press(tool, "Add to the course")
    link = platform.links[tool.locator("#added").text_content()]
    assert (link.custom["counts"], link.custom["retry_after_solutions"]) == ("best", "yes")


def test_the_browser_remembers_solutions_that_were_only_looked_at(page, platform):
    rules = {"counts": "first", "solutions": "after-closing", "retry_after_solutions": "no"}
    link, user = platform.add_link(**PUZZLE, **rules, closes_at="2020-01-01T00:00Z"), pupil()
    table = open_tool(page, platform.visit(user, link))
    table.locator(".solution").first.wait_for()
    (cookie,) = wait_until(lambda: [c for c in page.context.cookies() if "draft" in c["name"]])
    page.goto("about:blank")
    # Progress that has expired is refused just as this is.
    page.context.add_cookies([cookie | {"value": cookie["value"].replace("..", "..x")}])

    link.custom["closes_at"] = "2130-01-01T00:00Z"
    table = open_tool(page, platform.visit(user, link))
    expect(table.locator(".notice.narrow")).to_contain_text("practice")
    players.turn_numbers(table)
    players.write_answers(table, ["75 + 10"])
    assert players.hand_in(table) == "practice"
    assert not link.grades


def test_a_teacher_gets_a_preview(page, platform):
    table = open_tool(page, platform.visit(teacher(), platform.add_link()))
    players.turn_numbers(table)
    assert players.hand_in(table) == "preview"
    assert "scores" not in platform.gradebook.calls


def test_a_teacher_sees_the_class_above_the_preview_and_a_pupils_sheet(page, platform, seat_of):
    link = platform.add_link(**PUZZLE, numdeck_groups="$Moodle.Person.userGroupIds")
    link.members = [user := pupil("<u>Ada</u>", groups=[4]), pupil("Ben")]
    platform.gradebook.mishaps["results"] = [503] * 3
    tool = open_tool(page, platform.visit(teacher(groups=[5]), link))
    report = tool.locator("#class-report")
    expect(report).to_contain_text("The gradebook could not be read")
    seat = seat_of(platform, user, link)
    seat.move("turn")
    seat.move("hand-in", answers("75 + 10", NAME))
    players.press(tool, "Refresh")
    players.press(tool, "Show everyone")
    expect(report).to_contain_text("1 pupil has handed in")
    expect(report).to_contain_text(NAME)
    expect(report.locator("code").first).to_be_hidden()
    for name in "<u>Ada</u> Dobson", "Ben Dobson":
        expect(report.get_by_text(name)).to_be_hidden()
    report.get_by_text("Names, grades and sheets").click()
    assert_presentable(page)
    report.get_by_role("button", name="Open").click()
    sheet = report.get_by_role("dialog", name="<u>Ada</u> Dobson")
    expect(sheet).to_contain_text("10 of a possible 30")
    assert_presentable(page)
    players.press(tool, "Close")
    expect(report.get_by_role("button", name="Open")).to_be_focused()
    players.turn_numbers(tool)
    expect(report.get_by_text("1 pupil has handed in")).to_be_hidden()

    tool = open_tool(page, platform.review(teacher(), link, user))
    expect(tool.locator("#result")).to_contain_text(NAME)
    assert_presentable(page)


@pytest.mark.parametrize(("user", "way_out"), [(pupil, "Back to the course"), (teacher, "Finish")])
def test_a_link_and_a_button_lead_back_to_the_course(page, platform, user, way_out):
    tool = open_tool(page, platform.visit(user(), platform.add_link()))
    expect_table(tool)
    tool.get_by_text(way_out, exact=True).click()
    expect(page.get_by_role("heading", name="The course")).to_be_visible()
    assert page.url == f"{platform.site}/back?course=2&key=a"


@pytest.mark.parametrize(
    "old",
    [
        {"variant": "countdown", "level": "hard", "caller": "player", "time_limit": "45"},
        {"variant": "poker-multiples", "caller": "dealer", "multiplier": "9", "lang": "en"},
        {**PUZZLE, "caller": "dealer"},
    ],
    ids=lambda old: old["variant"],
)
def test_settings_that_the_platform_sends_are_kept_through_a_switch_of_language(
    page, platform, old
):
    old = old | {"numdeck_version": "1", "deals": "one-for-all", "counts": "last"}
    old |= {"retry_after_solutions": "no"}
    old |= {"mode": "competition", "solutions": "never", "closes_at": "2130-06-28T14:30:00+00:00"}
    tool = open_tool(page, platform.select_content(teacher(), "Week 3", "<p>Good luck</p>", old))
    tool.get_by_text("These are the activity's present settings").wait_for()
    assert_presentable(page)
    tool.get_by_label("Name in the course").fill("Week 4")
    players.press(tool, "Deutsch")
    tool.get_by_text("Das sind die jetzigen Einstellungen").wait_for()
    page.frame("tool").wait_for_load_state()
    tool.locator("button.primary").click()
    link = platform.links[tool.locator("#added").text_content()]
    assert link.custom.pop("numdeck_groups") == "$Moodle.Person.userGroupIds"
    assert (link.custom, link.title, link.item["text"]) == (old, "Week 4", "<p>Good luck</p>")


def test_with_no_cookie_or_storage_a_new_window_is_offered(page, platform, school):
    """This also shows that the browser really does block ordinary third-party cookies."""
    school.balancer.partitions_cookies = False
    tool = open_tool(page, platform.visit(pupil(), platform.add_link()))
    offer = tool.get_by_role("link", name="Open in a new window")
    offer.wait_for()
    assert_presentable(page)
    with page.context.expect_page() as opened:
        offer.click()
    expect_table(opened.value)


def test_an_older_platforms_names_for_storage_work(page, hosted, school):
    school.balancer.partitions_cookies = False
    hosted.storage_prefix = "org.imsglobal.lti."
    expect_table(open_tool(page, hosted.visit(pupil(), hosted.add_link())))


def test_the_parent_frame_may_be_the_storage(page, platform, school):
    school.balancer.partitions_cookies = False
    platform.storage_target = "_parent"
    expect_table(open_tool(page, platform.visit(pupil(), platform.add_link())))


@pytest.mark.parametrize("target", ["missing", "_parent"])
def test_storage_that_is_absent_or_on_another_origin_gives_way_to_the_cookie(page, hosted, target):
    hosted.storage_target = target
    expect_table(open_tool(page, hosted.visit(pupil(), hosted.add_link())))


def test_the_page_that_waits_for_storage_is_presentable(page, hosted):
    page.route("**/store.js", lambda route: route.abort())
    open_tool(page, hosted.visit(pupil())).get_by_text("Opening the activity").wait_for()
    assert_presentable(page)


def test_a_launch_carried_into_another_browser_is_refused(page, hosted, visitor):
    launch = visitor.log_in(hosted.visit(pupil(), hosted.add_link()))
    tool = open_tool(page, hosted.visit(teacher()))
    tool.get_by_role("heading", name="Add an activity").wait_for()
    page.evaluate(
        """({ action, fields }) => {
          const form = Object.assign(document.forms[0], { action, innerHTML: "" });
          for (const [name, value] of Object.entries(fields))
            form.append(Object.assign(document.createElement("input"), { name, value }));
          form.submit();
        }""",
        vars(launch),
    )
    tool.get_by_role("heading", name="This launch does not belong to this browser").wait_for()
    assert_presentable(page)


def test_a_tampered_ticket_gets_a_clear_page(page, platform, visitor, school):
    ticket = visitor.launch(platform.visit(pupil(), platform.add_link())).ticket
    page.goto(f"{school.url}/class#{altered(ticket)}")
    page.get_by_text("This page is not genuine").wait_for()


def test_a_failed_request_keeps_the_teachers_choices(page, platform):
    tool = open_tool(page, platform.visit(teacher()))
    tool.get_by_label("Name in the course").fill("Friday's test")
    tool.get_by_label("Closing date").fill("2130-06-28T15:30")
    page.route("**/lti/deep-link", lambda route: route.abort(), times=1)
    players.press(tool, "Add to the course")
    expect(tool.get_by_role("alert")).to_contain_text("could not be reached")
    assert_presentable(page)

    token = tool.locator("[name=token]")
    token.evaluate("input => input.value = `x${input.value}`")
    players.press(tool, "Add to the course")
    expect(tool.get_by_role("alert")).to_contain_text("This page is for teachers")
    token.evaluate("input => input.value = input.value.slice(1)")

    players.press(tool, "Add to the course")
    link = platform.links[tool.locator("#added").text_content()]
    in_utc = page.evaluate("new Date('2130-06-28T15:30').toISOString()").replace(".000Z", "+00:00")
    assert (link.title, link.custom["closes_at"]) == ("Friday's test", in_utc)


def test_the_form_cannot_be_sent_before_the_script_that_sends_it(page, platform):
    held = hold(page, "**/link.js")
    page.goto(platform.visit(teacher()), wait_until="commit")
    tool = page.frame_locator("[name=tool]")
    tool.locator(".languages button").last.wait_for(state="attached")
    expect(tool.locator(":is(label, input, select, button):visible")).to_have_count(0)

    held().continue_()
    players.press(tool, "Add to the course")
    assert tool.locator("#added").text_content() in platform.links


def test_nor_if_that_script_never_comes(page, platform):
    page.route("**/post.js", lambda route: route.abort())
    tool = open_tool(page, platform.visit(teacher()))
    expect(tool.get_by_text("reload the page")).to_be_visible()
    expect(tool.locator("button:visible")).to_have_count(0)


def test_an_admin_registers_the_tool(page, hosted):
    tool = open_tool(page, f"{hosted.site}/admin")
    tool.get_by_label("Registration secret").fill(SECRET)
    assert_presentable(page)
    players.press(tool, "Register")
    assert json.loads(tool.locator("#block").text_content())["client_id"] == hosted.client_id
    assert_presentable(page)
    players.press(tool, "I have copied it")
    expect(page.locator("body")).to_contain_text("Pending")
