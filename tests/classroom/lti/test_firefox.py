"""From "add activity" to the teacher's view of the work, in a cross-site frame in Firefox."""

import pytest

from tests.classroom.lti.courses import PUZZLE, pupil, teacher


@pytest.mark.parametrize("name", ["platform", "hosted"])
def test_an_activity_is_added_played_and_reviewed(firefox, school, request, name):
    platform, user = request.getfixturevalue(name), pupil()
    school.balancer.partitions_cookies = name != "hosted"
    firefox.open(platform.visit(teacher()), "tool")
    for field in "numbers", "targets":
        firefox.find(f"#{field}").send_keys(PUZZLE[field])
    firefox.click("button.primary")
    link = platform.links[firefox.find("#added").text]

    course_page = platform.visit(user, link)
    firefox.open(course_page, "tool")
    firefox.click("[value=turn]")
    firefox.find("#answer-0").send_keys("75 + 10")
    firefox.click("#finish")
    firefox.click("#question button:last-child")
    firefox.driver.switch_to.default_content()
    firefox.expect("h1", "The course")
    firefox.open(course_page, "tool")
    assert firefox.find("#answer-0").get_property("value") == "75 + 10"
    firefox.click("[value=hand-in]")
    firefox.click("#question button:last-child")
    firefox.expect("#result", "Your grade is saved")
    assert link.grades == {user.id: 1 / 3}

    firefox.open(platform.visit(teacher(), link), "tool")
    firefox.expect("#class-report", "1 pupil has handed in")
    firefox.open(platform.review(teacher(), link, user), "tool")
    firefox.expect("#result", "75 + 10")
