"""The teacher's screen, and the custom parameters that a course keeps."""

import pytest

from tests.classroom.lti.courses import DEEP_LINKING, pupil, teacher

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


def add_activity(visitor, platform, **choices):
    choosing, answer = visitor.launch(platform.visit(teacher())).forms
    added = visitor.submit(answer, JWT=visitor.submit(choosing, **choices).response.text)
    return platform.links[added.text.removeprefix("Course")]


def test_every_choice_is_kept_as_a_string_in_a_column_of_100(visitor, platform):
    local_time = {"closes_at": "2130-06-28T15:30", "utc_offset": "+01:00"}
    link = add_activity(visitor, platform, **VERSION_1 | local_time, title=" Week\n3 <b> ")
    assert (link.custom, link.title, link.points) == (VERSION_1, "Week 3 <b>", 100)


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
