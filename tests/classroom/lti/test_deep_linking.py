"""The teacher's screen, and the custom parameters that a course keeps."""

import pytest

from tests.classroom.lti.courses import (
    DEEP_LINKING,
    GRADES,
    LINE_ITEMS,
    PUZZLE,
    Link,
    pupil,
    teacher,
)
from tests.classroom.seat import answers

SETTINGS = f"{DEEP_LINKING}deep_linking_settings"
VERSION_1 = {
    "numdeck_version": "1",
    "variant": "ordinals",
    "level": "easy",
    "mode": "competition",
    "time_limit": "300",
    "closes_at": "2130-06-28T14:30:00+00:00",
    "solutions": "after-closing",
    "caller": "dealer",
    "deals": "one-for-all",
    "counts": "first",
}
UNAIDED = {"retry_after_solutions": "no"}


def add_activity(visitor, platform, address=None, **choices):
    choosing, answer = visitor.launch(address or platform.visit(teacher())).forms
    added = visitor.submit(answer, JWT=visitor.submit(choosing, **choices).response.text)
    return platform.links[added.text.removeprefix("Course")]


def test_every_choice_is_kept_as_a_string_in_a_column_of_100(visitor, platform):
    local_time = {"closes_at": "2130-06-28T15:30", "utc_offset": "+01:00"}
    link = add_activity(visitor, platform, **VERSION_1 | local_time, title=" Week\n3 <b> ")
    assert link.custom.pop("numdeck_groups") == "$Moodle.Person.userGroupIds"
    assert (link.custom, link.title, link.points) == (VERSION_1 | UNAIDED, "Week 3 <b>", 100)


def test_version_1_parameters_keep_their_meaning(visitor, platform, school):
    link = platform.add_link(**VERSION_1, added_by_the_platform=7)
    one, two = (school.ticket(visitor.launch(platform.visit(pupil(), link))) for _ in "ab")
    own = {"numdeck_version", "deals", "counts"}
    assert one["activity"] == {name: VERSION_1[name] for name in VERSION_1.keys() - own}
    assert (one["seed"], one["context"]["counts"]) == (two["seed"], "first")
    named = (platform.issuer, platform.client_id, platform.deployment_id, link.id)
    assert one["seed"] == school.keys.seed("deal", *named)


def test_each_pupil_keeps_their_deal_in_later_releases(visitor, platform, school):
    user, link = pupil(), platform.add_link(deals="one-each")
    named = (platform.issuer, platform.client_id, platform.deployment_id, link.id, user.id)
    ticket = school.ticket(visitor.launch(platform.visit(user, link)))
    assert ticket["seed"] == school.keys.seed("deal", *named)


def test_a_later_versions_parameters_are_not_guessed_at(visitor, platform):
    page = visitor.launch(platform.visit(pupil(), platform.add_link(numdeck_version="2")))
    assert (page.status, "later release" in page.text) == (400, True)


def test_a_teacher_previews_after_closing_and_sees_solutions(visitor, platform, school):
    link = platform.add_link(closes_at="2020-01-01T00:00:00+00:00", solutions="never")
    activity = school.ticket(visitor.launch(platform.visit(teacher(), link)))["activity"]
    assert (activity.get("closes_at"), activity["solutions"]) == (None, "after-hand-in")


def test_a_bad_choice_is_named(visitor, platform):
    choosing = visitor.launch(platform.visit(teacher())).forms[0]
    page = visitor.submit(choosing, variant="countdown", counts="most")
    assert (page.status, "best, first or last" in page.text) == (400, True)


def test_a_pupil_cannot_reach_the_teachers_screens(visitor, platform, school):
    refused = [visitor.launch(platform.visit(pupil())), visitor.get(f"{school.url}/lti/deep-link")]
    launch = visitor.log_in(platform.visit(pupil(), platform.add_link()))
    for token in launch.fields["state"], launch.fields["id_token"], visitor.submit(launch).ticket:
        fields = {"token": token, "variant": "countdown"}
        refused.append(visitor.request("POST", f"{school.url}/lti/deep-link", data=fields))
    assert {(page.status, page.heading) for page in refused} == {(403, "This page is for teachers")}


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"deep_link_return_url": "javascript:alert(1)"}, "must be a whole address"),
        ({"deep_link_return_url": "https://other.example/"}, "https://other.example is not one"),
        ({"accept_types": ["file"]}, "takes no activities"),
    ],
)
def test_a_request_that_cannot_be_answered_is_refused(visitor, platform, changes, words):
    settings = {"deep_link_return_url": platform.site, "accept_types": ["ltiResourceLink"]}
    page = visitor.launch(platform.visit(teacher(), changes={SETTINGS: settings | changes}))
    assert (words in page.text, page.forms) == (True, [])


def test_no_column_is_asked_of_a_place_that_takes_none(visitor, platform):
    settings = {
        "deep_link_return_url": platform.site,
        "accept_types": ["ltiResourceLink"],
        "accept_lineitem": False,
    }
    choosing = visitor.launch(platform.visit(teacher(), changes={SETTINGS: settings})).forms[0]
    signed = visitor.submit(choosing, variant="twenty-four").response.text
    claims = platform.from_tool(signed, platform.issuer)
    (item,) = claims[f"{DEEP_LINKING}content_items"]
    assert (item["title"], "lineItem" in item) == ("Twenty four", False)
    assert f"{DEEP_LINKING}data" not in claims


def test_a_closing_date_in_the_past_is_refused(visitor, platform):
    choosing = visitor.launch(platform.visit(teacher())).forms[0]
    page = visitor.submit(choosing, variant="countdown", closes_at="2020-01-01T00:00:00+00:00")
    assert (page.status, "has passed" in page.text) == (400, True)


def test_selecting_content_again_keeps_the_name_and_the_description(visitor, platform):
    title, text = 'Week 3: "<b>" & more' + "!" * 220, "<p>Show\r\n<b>your</b> working × 2.</p>"
    address = platform.select_content(teacher(), title, text)
    page = visitor.launch(address)
    assert "this form replaces all its settings" in page.text
    assert "Custom parameters" in page.text
    assert page.attributes("title")["value"] == title
    item = add_activity(visitor, platform, address, variant="countdown").item
    assert (item["title"], item["text"], item["lineItem"]["label"]) == (title, text, title)


@pytest.mark.parametrize(
    ("maxima", "kept"),
    [([20.0], 20), ([12.5, 12.5], 12.5), ([20, 30], None), ([], None), (["many"], None)],
)
def test_selecting_content_again_keeps_the_maximum_grade(visitor, platform, maxima, kept):
    platform.columns = [Link({}, "Week 2", 50), *(Link({}, "Week 3", each) for each in maxima)]
    address = platform.select_content(teacher(), "Week 3", "")
    said = f"will be {kept}, as in the activity “Week 3”." if kept else "grade may go back to 100"
    assert said in visitor.launch(address).said
    assert add_activity(visitor, platform, address, variant="countdown").points == (kept or 100)


def test_a_column_that_the_launch_names_needs_no_title(visitor, hosted):
    hosted.columns = [Link({}, "Week 3", 50), Link({}, "Week 3", 20)]
    service = {
        "scope": [LINE_ITEMS],
        "lineitems": f"{hosted.site}/columns?type_id=7",
        "lineitem": hosted.gradebook.line_item(hosted.columns[1]),
    }
    assert "stays at 20." in visitor.launch(hosted.visit(teacher(), changes={GRADES: service})).text


def test_columns_are_not_read_without_the_scope(visitor, platform):
    platform.columns = [Link({}, "Week 3", 20)]
    platform.gradebook.scopes.remove(LINE_ITEMS)
    assert "back to 100" in visitor.launch(platform.select_content(teacher(), "Week 3", "")).text


def test_a_new_activity_is_not_named_after_the_tool(visitor, platform):
    address = platform.select_content(teacher(), "numdeck", "")
    assert "Custom parameters" not in visitor.launch(address).text
    item = add_activity(visitor, platform, address, variant="countdown").item
    assert (item["title"], "text" in item) == ("Countdown", False)


def test_canvas_is_asked_to_keep_a_name_unless_the_teacher_typed_one(visitor, hosted):
    key = "https://canvas.instructure.com/lti/preserveExistingAssignmentName"
    for title, keeps in ("", True), ("Week 3", False):
        assert add_activity(visitor, hosted, variant="countdown", title=title).item[key] is keeps


def test_a_description_that_cannot_be_kept_is_warned_of(visitor, platform):
    longest = "a" * 39_998
    address = platform.select_content(teacher(), "Week 3", longest)
    assert add_activity(visitor, platform, address, variant="countdown").item["text"] == longest
    page = visitor.launch(platform.select_content(teacher(), "Week 3", f"{longest}a"))
    assert "too long for numdeck to keep" in page.text


def test_an_activity_has_an_icon_and_offers_a_review(visitor, platform, school):
    item = add_activity(visitor, platform, variant="countdown").item
    assert visitor.get(item["icon"]["url"]).response.headers["content-type"] == "image/svg+xml"
    assert item["lineItem"]["submissionReview"] == {"url": f"{school.url}/lti/launch"}


def test_the_teachers_own_puzzle_is_every_pupils(visitor, platform, seat_of):
    link = add_activity(visitor, platform, **PUZZLE | {"numbers": "75, 10, 7, 6, 4, 2"})
    assert PUZZLE.items() <= link.custom.items()
    seat = seat_of(platform, user := pupil(), link)
    key = seat.move("turn")["key"]
    assert (seat.numbers, seat.targets) == ([75, 10, 7, 6, 4, 2], [85, 300, 274])
    link.custom["targets"] = "85"
    assert seat_of(platform, user, link).move("look")["key"] != key


def test_a_puzzle_with_nothing_to_score_is_refused_before_it_is_set(visitor, platform):
    choosing = visitor.launch(platform.visit(teacher())).forms[0]
    assert visitor.submit(choosing, variant="countdown", numbers="1 2", targets="999").status == 400


def grade_after_copying(platform, seat_of, link):
    """Hand in a blank, and then in another browser the answers that its solutions gave away."""
    seat = seat_of(platform, user := pupil(), link)
    for move in "turn", "hand-in":
        seat.move(move)
    assert 'class="solution"' in seat.html
    platform.gradebook.let_a_second_pass()
    seat = seat_of(platform, user, link)
    seat.move("turn")
    seat.move("hand-in", answers("75 + 10"))
    return link.grades[user.id]


def test_copied_solutions_raise_no_grade_unless_the_teacher_said_so(visitor, platform, seat_of):
    new = add_activity(visitor, platform, **PUZZLE)
    assert grade_after_copying(platform, seat_of, new) == 0
    new.custom["counts"] = "best"  # as under Moodle's Custom parameters
    assert grade_after_copying(platform, seat_of, new) == 0
    allowed = add_activity(visitor, platform, **PUZZLE, counts="best", retry_after_solutions="yes")
    stored = platform.add_link(**PUZZLE, numdeck_version="1")
    for link in allowed, stored:
        assert grade_after_copying(platform, seat_of, link) == 1 / 3


@pytest.mark.parametrize("counts", ["best", "last"])
def test_a_teacher_is_stopped_before_letting_solutions_be_copied(visitor, platform, counts):
    choosing = visitor.launch(platform.visit(teacher())).forms[0]
    page = visitor.submit(choosing, variant="countdown", counts=counts)
    assert (page.status, page.heading) == (400, "Pupils could copy the solutions for full marks")
    link = add_activity(visitor, platform, variant="countdown", counts=counts, solutions="never")
    assert link.custom["counts"] == counts
