"""The class by name, and a teacher's own groups within it."""

from types import SimpleNamespace

import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.classroom.lti.courses import (
    LEARNER,
    LIS,
    MEMBERS,
    PUZZLE,
    ROSTER,
    TEST_USER,
    User,
    after_edit_grade,
    pupil,
    teacher,
)
from tests.classroom.lti.web import as_json
from tests.classroom.seat import answers
from tests.servers import wait_until

MOODLE_GROUPS = {"numdeck_groups": "$Moodle.Person.userGroupIds"}
CANVAS_GROUPS = {"numdeck_groups": "$Canvas.course.sectionIds"}


@pytest.fixture
def ask(platform, visitor, school):
    """Post to one of the report's addresses, with the ticket of a user's launch."""

    def post(step, link, user=None, on=platform, changes=None, /, **fields):
        ticket = visitor.launch(on.visit(user or teacher(), link, changes)).ticket
        return visitor.request("POST", f"{school.url}/lti/{step}", data={"ticket": ticket} | fields)

    return post


def lists_in(page):
    html = LexborHTMLParser(page.response.text)

    def texts(selector):
        return [" ".join(each.text(separator=" ").split()) for each in html.css(selector)]

    assert not html.css("details[open]")
    return SimpleNamespace(
        graded=texts("#by-name tbody tr"),
        ungraded=texts("#ungraded li"),
        unplaced=texts("#unplaced-graded tbody tr, #unplaced li"),
    )


def test_the_class_is_listed_by_name(platform, hand_in, ask, school):
    link = platform.add_link(**PUZZLE)
    link.members = [
        zoe := pupil("Zoe <b>"),
        emile := pupil("Émile &amp; co"),
        typed := pupil("Theo"),
        left := pupil("Lena", is_active=False),
        pupil("Noor"),
        pupil(None, id="77"),
        pupil("Ivo", is_active=False),
        User([LEARNER, TEST_USER], "Test"),
        User([f"{LIS}membership#Mentor"], "Mo"),
        teacher(),
    ]
    hand_in(link, "75 + 10", user=zoe)
    hand_in(link, user=emile)
    link.grades |= {typed.id: 0.5, left.id: 0.2, "unenrolled": 1.0}
    page = ask("class", link)
    assert lists_in(page).graded == [
        "Émile & co Dobson 0% Open",
        "Lena Dobson 20% No sheet",
        "Theo Dobson 50% No sheet",
        "Zoe <b> Dobson 33% Open",
        "Not on the class list 100% No sheet",
    ]
    assert lists_in(page).ungraded == ["Noor Dobson", "Name withheld (ID 77)"]
    assert ("5 pupils have a grade" in page.said, "for 2 pupils" in page.said) == (True, True)
    assert "Dobson" not in school.log + link.comments[zoe.id]


def test_a_pupil_whose_grade_waits_has_handed_in(
    platform, visitor, seat_of, ask, school, monkeypatch
):
    monkeypatch.setattr(school.balancer, "replicas", school.balancer.replicas[:1])
    link = platform.add_link(**PUZZLE, **MOODLE_GROUPS)
    link.members, link.is_locked = [user := pupil("Ada"), pupil("Ben")], True
    seat = seat_of(platform, user, link)
    seat.move("turn")
    seat.move("hand-in", answers("75 + 10"))
    whole, narrowed = ask("class", link), ask("class", link, teacher(groups=[4]))
    review = visitor.launch(platform.review(teacher(), link, user))
    link.is_locked = False
    waiting = "has handed in, and the grade is on its way"
    assert whole.said.startswith(f"Nobody has a grade yet. 1 pupil {waiting} Ada Dobson")
    assert f"1 pupil whose groups are not known {waiting} Ada Dobson" in narrowed.said
    assert lists_in(whole).ungraded == lists_in(narrowed).unplaced == ["Ben Dobson"]
    assert f"This pupil {waiting}" in review.said
    wait_until(lambda: user.id in link.grades)


def test_a_sheet_opens_with_a_teachers_ticket_alone(platform, hand_in, ask):
    link = platform.add_link(**PUZZLE, solutions="never")
    user = hand_in(link, "75 + 10", "<b>75</b>")
    page = ask("sheet", link, pupil=user.id)
    assert ("10 of a possible 30" in page.said, "<b>75</b>" in page.said) == (True, True)
    assert 'class="solution"' in page.response.text
    assert "has no grade here" in ask("sheet", link).said
    assert ask("sheet", link, user, pupil=user.id).status == 403


def test_grade_analysis_tells_a_teacher_whose_sheet_it_is(platform, visitor, hand_in):
    link = platform.add_link(**PUZZLE)
    link.members = [user := hand_in(link, user=pupil("<i>Ada")), pupil("Ben")]
    assert visitor.launch(platform.review(user, link, user)).heading == "The marked sheet"
    assert platform.roster.calls == 0
    page = visitor.launch(platform.review(teacher(), link, user))
    assert ("The marked sheet: <i>Ada Dobson" in page.said, "Ben" in page.said) == (True, False)


@pytest.mark.parametrize("mishap", [403, as_json({"members": [{"name": "Ada Dobson"}]})])
def test_without_the_roster_the_pages_lack_only_names(platform, visitor, ask, school, mishap):
    link = platform.add_link(**PUZZLE)
    link.grades[(user := pupil()).id] = 0.5
    report, review = ask("class", link), visitor.launch(platform.review(teacher(), link, user))
    link.members, platform.roster.mishaps = [user], [mishap] * 4
    apology = "The class list could not be read, so there are no names here."
    assert ask("class", link).said == f"{report.said} {apology}"
    assert visitor.launch(platform.review(teacher(), link, user)).said == review.said
    cause = "answered HTTP 403" if mishap == 403 else "did not answer with a list of members"
    wait_until(lambda: f"list could not be read: {platform.site} {cause}" in school.log)
    assert "Dobson" not in school.log
    assert ask("class", link, None, platform, {ROSTER: ["malformed"]}).said == report.said
    platform.gradebook.scopes.remove(MEMBERS)
    assert ask("class", link).said == report.said


def test_only_those_who_were_set_the_activity_are_waited_for(platform, ask):
    link = platform.add_link()
    link.members = ada, ben, _ = [pupil("Ada"), pupil("Ben"), pupil("Cem")]
    link.grades[ada.id], link.shut_out = 0.5, [ada, ben]
    lists = lists_in(ask("class", link))
    assert (lists.graded, lists.ungraded) == (["Ada Dobson 50% No sheet"], ["Cem Dobson"])
    link.shut_out = link.members  # as after a date in Moodle's Restrict access
    assert lists_in(ask("class", link)).ungraded == ["Ben Dobson", "Cem Dobson"]
    link.shut_out, platform.roster.mishaps = [], [400]  # a platform that takes no `rlid`
    assert lists_in(ask("class", link)).ungraded == ["Ben Dobson", "Cem Dobson"]


def test_a_non_editing_teacher_is_not_waited_for_in_their_own_report(platform, ask):
    link, viewer = platform.add_link(), teacher()
    link.members = [pupil("Ada"), pupil("Mx Quill", id=viewer.id)]
    assert lists_in(ask("class", link, viewer)).ungraded == ["Ada Dobson"]


def test_a_merged_account_keeps_its_name_and_its_poker_sheet(hosted, seat_of, ask):
    link = hosted.add_link(variant="calculator-poker")
    link.members = [user := pupil("Ada", merged_into="another-id"), pupil("Ben")]
    seat = seat_of(hosted, user, link)
    seat.move("turn", {"order": "210"})
    seat.move("hand-in", {"number": "".join(map(str, seat.cards))})
    page = ask("class", link, None, hosted)
    lists = lists_in(page)
    assert (lists.graded, lists.ungraded) == (["Ada Dobson 8% Open"], ["Ben Dobson"])
    assert "has no sheet" not in page.said
    assert "1 of a possible 12" in ask("sheet", link, None, hosted, pupil=user.id).said
    link.members += [pupil() for _ in range(50)]  # too many to ask about, and a second page
    page = ask("class", link, None, hosted)
    assert ("for 52 pupils" in page.said, "accounts were merged" in page.said) == (True, True)


def test_nobody_is_said_to_be_missing_from_a_column_that_was_cut(platform, ask):
    link = platform.add_link()
    link.members = [pupil() for _ in range(2001)]
    link.grades |= {user.id: 0.5 for user in link.members[:502]}
    platform.gradebook.page_size = 1000
    page = ask("class", link)
    assert (len(lists_in(page).graded), lists_in(page).ungraded) == (500, [])
    assert "more members than numdeck reads" in page.said


def test_moodles_groups_travel_in_the_comment(platform, visitor, hand_in, ask):
    link, viewer = platform.add_link(**PUZZLE), teacher(groups=[4, 9])
    earlier = hand_in(link, user=pupil("Eve", groups=[4]))
    link.custom |= MOODLE_GROUPS
    own = hand_in(link, "75 + 10", user=pupil("Ada", groups=[17, 4]))
    other = hand_in(link, "75 + 75", user=pupil("Ben", groups=[49]))
    loner = hand_in(link, user=pupil("Cem"))
    link.comments[own.id] = after_edit_grade(link.comments[own.id])
    assert "1 pupil has handed in. The mean is 33%" in ask("class", link, viewer).said
    link.members = [earlier, own, other, loner, pupil("Dov", groups=[4])]

    page = ask("class", link, viewer)
    unplaced = ["Cem Dobson 0% Open", "Eve Dobson 0% Open", "Dov Dobson"]
    expected = {"graded": ["Ada Dobson 33% Open"], "ungraded": [], "unplaced": unplaced}
    assert vars(lists_in(page)) == expected
    assert ("2 grades are left out" in page.said, "75 + 75" in page.said) == (True, False)
    assert "in the groups that they were in when they handed in" in page.said
    for whole in ask("class", link, viewer, everyone="1"), ask("class", link, teacher()):
        assert (len(lists_in(whole).graded), lists_in(whole).ungraded) == (4, ["Dov Dobson"])

    then, unknown = "was in none of your groups when they handed in", "does not know whether"
    for user, notice in (own, ""), (other, then), (earlier, unknown), (loner, unknown):
        page = visitor.launch(platform.review(viewer, link, user))
        is_folded = bool(LexborHTMLParser(page.response.text).css("details:not([open]) .score"))
        assert (notice in page.said, is_folded) == (True, bool(notice))


@pytest.mark.parametrize(("name", "custom"), [("hosted", CANVAS_GROUPS), ("neighbour", {})])
def test_a_rosters_groups_place_every_pupil(request, visitor, ask, name, custom):
    platform = request.getfixturevalue(name)
    link, viewer = platform.add_link(**custom), teacher(groups=[4])
    own, other = pupil("Ada", groups=[4]), pupil("Ben", groups=[5])
    link.members = [viewer, own, other, pupil("Cem", groups=[4]), pupil("Dov", groups=[5])]
    link.grades |= {own.id: 0.5, other.id: 1.0}
    expected = {"graded": ["Ada Dobson 50% No sheet"], "ungraded": ["Cem Dobson"], "unplaced": []}
    page = ask("class", link, viewer, platform)
    assert (vars(lists_in(page)), "when they handed in" in page.said) == (expected, False)
    assert "is in none of your groups" in visitor.launch(platform.review(viewer, link, other)).said


@pytest.mark.parametrize("custom", [CANVAS_GROUPS, MOODLE_GROUPS], ids=["left as it is", "many"])
def test_a_teacher_whose_groups_cannot_be_used_sees_everyone(platform, ask, custom):
    link = platform.add_link(**custom)
    link.grades["someone"] = 0.5
    said = ask("class", link, teacher(groups=range(51))).said
    assert ("1 pupil has a grade" in said, "groups" in said) == (True, False)
