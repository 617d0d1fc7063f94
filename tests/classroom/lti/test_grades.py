"""Grades, sent to the strict platform with what a real launch sealed."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from numdeck_service.classroom.gradebook import Outcome
from numdeck_service.classroom.lti import courier, grades
from numdeck_service.classroom.lti.gradebook_client import GradebookCell
from numdeck_service.classroom.lti.platforms import Registrations
from tests.classroom.lti.courses import GRADES, LEARNER, SCORE, TEST_USER, User, teacher
from tests.classroom.lti.desk import sheet, until
from tests.classroom.lti.strict_gradebook import CANVAS_SUBMISSION, OUTDATED, Throttle
from tests.classroom.lti.web import Response, as_json, serving


def test_a_score_goes_with_its_own_maximum_and_a_full_timestamp(sit, platform):
    """The platform also checks the path, the media type, the User-Agent and `iat`, and says 201."""
    desk = sit("last")
    assert desk.hand_in(135, 180, comment="") is Outcome.NO_SHEET
    (score,) = desk.link.scores
    assert score.pop("timestamp").endswith("+00:00")
    assert score == {
        "userId": desk.user.id,
        "scoreGiven": 135,
        "scoreMaximum": 180,
        "activityProgress": "Completed",
        "gradingProgress": "FullyGraded",
    }
    assert platform.gradebook.calls == [
        *["token", "results", "token", "scores"],
        *["results", "token", "lineitem"],
    ]


def test_an_abandoned_attempt_replaces_no_grade(sit):
    desk = sit("last")
    desk.hand_in(8)
    assert (desk.hand_in(0, abandoned=True), desk.grade) == (Outcome.KEPT_EARLIER, 0.8)


@pytest.mark.parametrize(("seconds_ago", "grade"), [(600, 0.8), (0, 0.3)])
def test_a_late_sheet_replaces_no_hand_in_of_its_own_attempt(sit, seconds_ago, grade):
    desk = sit("last")
    desk.send(sheet(8, seconds_ago=10))
    desk.hand_in(3, late_attempt_began_at=datetime.now(UTC) - timedelta(seconds=seconds_ago))
    assert desk.grade == grade


def test_the_token_audience_and_the_gradebook_may_be_elsewhere(sit, neighbour):
    assert neighbour.token_audience != neighbour.registration["token_url"]
    desk = sit("best", on=neighbour)
    assert (desk.hand_in(0), desk.grade) == (Outcome.SAVED, 0)


@pytest.mark.parametrize(
    ("counts", "outcomes", "grade"),
    [
        ("best", ["saved", "saved", "kept-earlier"], 0.8),
        ("first", ["saved", "kept-earlier", "kept-earlier"], 0),
        ("last", ["saved", "saved", "saved"], 0.3),
    ],
)
def test_which_attempt_counts(sit, counts, outcomes, grade):
    desk = sit(counts)
    assert [desk.hand_in(score) for score in (0, 8, 3)] == outcomes
    assert desk.grade == grade


@pytest.mark.parametrize(
    ("on", "refusal"),
    [("platform", 409), ("hosted", as_json({"errors": {"message": OUTDATED}}, 400))],
)
def test_scores_in_one_second_are_sent_again_with_rising_timestamps(sit, request, on, refusal):
    platform = request.getfixturevalue(on)
    desk = sit("last", on=platform)
    platform.gradebook.mishaps["scores"] = [refusal]
    assert [asyncio.run(desk.record(sheet(points))) for points in (1, 2)] == [Outcome.SAVED] * 2
    earlier, later = (score["timestamp"] for score in desk.link.scores)
    assert earlier[:19] < later[:19]
    assert platform.gradebook.calls.count("token") == (2 if platform.hosted else 3)  # one a scope


def test_a_launch_alone_sends_nothing_that_could_erase_a_grade(sit, platform, visitor):
    desk = sit("last")
    desk.hand_in(7)
    visitor.launch(platform.visit(desk.user, desk.link))
    assert (desk.grade, len(desk.link.scores)) == (0.7, 1)


def test_nothing_is_sent_for_a_teacher_or_without_a_column(sit, platform):
    assert sit("best", user=teacher()).hand_in(5) is Outcome.PREVIEW
    assert sit("best", changes={GRADES: None}).hand_in(5) is Outcome.PREVIEW
    assert sit("best", changes={GRADES: {"scope": [SCORE]}}).hand_in(5) is Outcome.PREVIEW
    assert not platform.gradebook.calls


def test_the_pupils_own_result_is_found_among_pages(sit, platform):
    desk = sit("best")
    platform.gradebook.filters_results = False
    desk.link.grades |= {f"classmate-{seat}": 1.0 for seat in range(5)}
    assert desk.hand_in(6) is Outcome.SAVED
    assert desk.hand_in(5) is Outcome.KEPT_EARLIER
    assert platform.gradebook.calls.count("results") == 9


def test_a_result_without_a_score_is_no_attempt(sit):
    desk = sit("first")
    desk.link.grades[desk.user.id] = None
    assert (desk.hand_in(4), desk.grade) == (Outcome.SAVED, 0.4)


@pytest.mark.usefixtures("no_pauses")
@pytest.mark.parametrize("service", ["token", "results", "scores"])
def test_a_transient_fault_is_retried(sit, platform, service):
    desk = sit("best")
    platform.gradebook.mishaps[service] = [503, 429]
    assert (desk.hand_in(9), desk.grade) == (Outcome.SAVED, 0.9)


@pytest.mark.usefixtures("no_pauses")
def test_a_withdrawn_access_token_is_replaced(sit, platform):
    desk = sit("last")
    platform.gradebook.mishaps["scores"] = [401]
    assert desk.hand_in(9) is Outcome.SAVED
    assert platform.gradebook.calls[2:7] == ["token", "scores", "results", "token", "scores"]


@pytest.mark.usefixtures("no_pauses")
def test_a_score_whose_answer_was_lost_is_known_again_despite_rounding(sit, platform):
    desk = sit("first")
    platform.gradebook.mishaps["scores"] = ["lost"]
    assert desk.hand_in(2, 3) is Outcome.SAVED
    assert len(desk.link.scores) == 1


@pytest.mark.usefixtures("no_pauses")
@pytest.mark.parametrize(
    ("service", "mishaps"),
    [
        ("scores", [403, 403]),
        ("scores", [302, 302]),
        (
            "scores",
            [as_json({"message": "This assignment is still unpublished"}, 422)] * 2,
        ),
        ("scores", [Response(200, b"<html>Sign in", [("Content-Type", "text/html")])]),
        ("scores", [Response(200, b"\xef\xbb\xbf<!DOCTYPE html>")]),
        ("scores", [Response(200, b"\nFatal error")]),
        ("scores", [as_json({"error": "invalid token"})]),
        ("token", [400]),
        ("token", [as_json({"access_token": "a\nb"})]),
        ("results", [403]),
        ("results", [as_json({"error": "no"})]),
    ],
)
def test_a_grade_that_was_not_taken_is_never_called_saved(sit, platform, service, mishaps, caplog):
    desk, nine = sit("best"), sheet(9)
    platform.gradebook.mishaps[service] = list(mishaps)
    assert (desk.send(nine), desk.grade) == (Outcome.HELD_UP, None)
    assert platform.gradebook.calls.count(service) == len(mishaps)
    assert platform.site in caplog.text or "no access token" in caplog.text
    assert desk.user.id not in caplog.text
    assert len(desk.outbox.names()) == 1  # an admin can mend each of these
    assert (desk.send(nine), desk.grade) == (Outcome.SAVED, 0.9)


def test_a_pupil_does_not_wait_for_ever(sit, platform, monkeypatch):
    desk = sit("last")
    monkeypatch.setattr(courier, "WAIT_SECONDS", 0)
    platform.gradebook.mishaps["scores"] = [503]

    async def hand_in_and_leave():
        assert await desk.record(sheet(9)) is Outcome.SENDING
        await until(lambda: desk.grade == 0.9)

    asyncio.run(hand_in_and_leave())


def test_a_next_page_elsewhere_is_not_followed(sit, platform):
    calls = []
    with serving(lambda request: calls.append(request) or as_json([])) as elsewhere:
        onward = [("Link", f'<{elsewhere}/results>; rel="next"')]
        platform.gradebook.mishaps["results"] = [as_json([], headers=onward)]
        assert sit("best").hand_in(9) is Outcome.HELD_UP
    assert not calls


def test_a_platform_that_was_removed_is_not_called(sit, platform):
    desk = sit("last")
    desk.restart(Registrations())
    assert (desk.hand_in(9), platform.gradebook.calls) == (Outcome.HELD_UP, [])


@pytest.mark.usefixtures("no_pauses")
@pytest.mark.parametrize(
    ("granted", "outcome"),
    [
        ({"access_token": "a" * 65_537}, Outcome.HELD_UP),
        ({"access_token": "unknown", "expires_in": -(10**400)}, Outcome.SAVED),
    ],
)
def test_an_outsize_access_token_is_no_fault(sit, platform, granted, outcome):
    desk = sit("best")
    platform.gradebook.mishaps |= {"token": [as_json(granted)], "results": [401]}
    assert desk.hand_in(9) is outcome


@pytest.mark.usefixtures("no_pauses")
@pytest.mark.parametrize(
    ("counts", "typed"), [("first", None), ("best", None), ("best", 0.3), ("last", 0.9)]
)
def test_a_cell_that_a_teacher_has_overridden_is_never_called_saved(sit, counts, typed, caplog):
    desk = sit(counts)
    desk.link.override(desk.user, typed)
    assert (desk.hand_in(6), desk.grade) == (Outcome.OVERRIDDEN, typed)
    assert "overridden" in caplog.text
    desk.link.untick_override(desk.user)
    assert (desk.hand_in(6), desk.grade) == (Outcome.SAVED, 0.6)


@pytest.mark.usefixtures("no_pauses")
@pytest.mark.parametrize("counts", ["first", "best", "last"])
def test_once_the_override_is_gone_the_new_sheet_replaces_the_old(sit, counts):
    desk, retry = sit(counts), sheet(6)
    desk.send(sheet(3, seconds_ago=60))
    desk.link.override(desk.user, None)
    assert desk.send(retry) is Outcome.OVERRIDDEN
    desk.link.untick_override(desk.user)
    assert desk.follow_up(retry, Outcome.OVERRIDDEN) is Outcome.NO_SHEET
    assert (desk.send(retry), desk.link.comments[desk.user.id]) == (Outcome.SAVED, retry.comment)


@pytest.mark.usefixtures("no_pauses")
def test_a_grade_that_shows_a_moment_later_or_in_a_small_column_is_saved(sit, platform):
    desk = sit("best")
    desk.link.points = 3
    platform.gradebook.mishaps["results"] = [None, as_json([])]
    assert desk.hand_in(1, 7) is Outcome.SAVED


def test_a_grade_that_cannot_be_read_back_is_only_called_accepted(sit, platform):
    desk = sit("last")
    platform.gradebook.mishaps["results"] = [403] * 3
    assert (desk.hand_in(6), desk.grade) == (Outcome.UNCONFIRMED, 0.6)

    desk, platform.gradebook.calls = sit("last"), []
    desk.context["is_readable"] = False
    assert (desk.hand_in(6), desk.grade) == (Outcome.UNCONFIRMED, 0.6)
    assert "results" not in platform.gradebook.calls


@pytest.mark.parametrize(
    ("on", "state", "outcome", "reason"),
    [
        ("hosted", {"allowed_attempts": 0}, Outcome.NO_ATTEMPTS, "422: The maximum number of"),
        ("hosted", {"has_ended": True}, Outcome.COURSE_ENDED, "422: This course has concluded."),
        ("hosted", {}, Outcome.NOT_A_PUPIL, "422: User not found in course or is not a student"),
        ("platform", {}, Outcome.NOT_A_PUPIL, "400: Incorrect score received\n"),
    ],
)
def test_a_lasting_refusal_is_named_logged_and_not_retried(
    sit, request, caplog, on, state, outcome, reason
):
    on = request.getfixturevalue(on)
    desk = sit("last", on=on, user=User([LEARNER], switched_role=not state))
    vars(desk.link).update(state)
    assert (desk.send(sheet(6)), desk.grade) == (outcome, None)
    assert on.gradebook.calls.count("scores") <= 2  # with its comment, and perhaps without
    assert reason in caplog.text
    assert f"Maths 7 (2) / Week 3 ({desk.link.id})" in caplog.text
    assert not desk.outbox.names()
    assert desk.user.id not in caplog.text
    assert "Ada" not in caplog.text


@pytest.mark.usefixtures("no_pauses")
@pytest.mark.parametrize(
    ("service", "status", "outcome"),
    [
        ("scores", 500, Outcome.LOCKED),
        ("results", 500, Outcome.SENDING),
        ("results", 404, Outcome.HELD_UP),
        ("scores", 401, Outcome.HELD_UP),
    ],
)
def test_a_failure_that_keeps_coming_is_named_and_still_tried(
    sit, platform, monkeypatch, caplog, service, status, outcome
):
    desk, six = sit("best"), sheet(6)
    platform.gradebook.mishaps[service] = [status] * 100
    monkeypatch.setattr(courier, "WAIT_SECONDS", 0)

    async def wait_for_the_teacher():
        assert await desk.record(six) is Outcome.SENDING
        # Until three tries have ended. The third may post twice, to leave out its comment.
        await until(lambda: platform.gradebook.calls.count(service) > 4)
        assert await desk.record(six) is outcome
        # Between two tries, or the post without the comment could be the first to succeed.
        async with desk.outbox.lock(*desk.outbox.names()):
            platform.gradebook.mishaps[service].clear()
        await until(lambda: desk.grade == 0.6)

    asyncio.run(wait_for_the_teacher())
    assert caplog.text.count(f"HTTP {status}") == 1


@pytest.mark.usefixtures("no_pauses")
def test_results_that_are_refused_hold_up_only_a_rule_that_needs_them(sit, platform):
    platform.gradebook.mishaps["results"] = [400] * 100
    assert sit("best").hand_in(6) is Outcome.HELD_UP
    desk = sit("last")
    assert (desk.hand_in(6), desk.grade) == (Outcome.UNCONFIRMED, 0.6)


@pytest.mark.usefixtures("no_pauses")
def test_however_long_an_outage_no_grade_is_posted_unread(sit, platform):
    desk = sit("last")
    desk.hand_in(9)
    platform.gradebook.mishaps["results"] = [503] * 6
    assert (desk.send(sheet(3, seconds_ago=60)), desk.grade) == (Outcome.KEPT_LATER, 0.9)


@pytest.mark.usefixtures("no_pauses")
@pytest.mark.parametrize(("typed", "points"), [(0, 0), (0.3, 6)])
@pytest.mark.parametrize("counts", ["first", "best"])
def test_the_grade_behind_a_typed_one_is_not_replaced_by_a_worse(sit, counts, typed, points):
    desk = sit(counts)
    desk.send(sheet(10, seconds_ago=60))
    desk.link.override(desk.user, typed)
    assert desk.hand_in(points) is Outcome.KEPT_OTHER
    desk.link.untick_override(desk.user)
    assert desk.grade == 1


@pytest.mark.usefixtures("no_pauses")
@pytest.mark.parametrize("status", [403, 429])
def test_a_throttled_grade_is_sent_again(sit, hosted, status, caplog):
    desk, six = sit("best", on=hosted), sheet(6)
    throttle = hosted.gradebook.throttle = Throttle(status=status)

    async def hand_in_beside_other_callers():
        throttle.pour(Throttle.BRIM)
        recording = asyncio.create_task(desk.record(six))
        await until(lambda: throttle.refused)
        throttle.pour(-Throttle.BRIM)
        return await recording

    assert (asyncio.run(hand_in_beside_other_callers()), desk.grade) == (Outcome.SAVED, 0.6)
    assert "Rate Limit Exceeded" in caplog.text


@pytest.mark.usefixtures("no_pauses")
@pytest.mark.parametrize("remaining", [[], [("X-Rate-Limit-Remaining", "37.2")]])
def test_a_throttled_post_keeps_its_comment(sit, hosted, remaining):
    desk, six = sit("best", on=hosted), sheet(6)
    hosted.gradebook.mishaps["scores"] = [
        Response(403, b"403 Forbidden (Rate Limit Exceeded)", remaining)
    ]
    assert desk.send(six) is Outcome.SAVED
    assert [score["comment"] for score in desk.link.scores] == [six.comment]


@pytest.mark.usefixtures("no_pauses")
@pytest.mark.parametrize("counts", ["first", "best", "last"])
def test_no_retry_or_check_uses_up_an_attempt(sit, hosted, counts):
    desk = sit(counts, on=hosted)
    desk.link.allowed_attempts = 1
    hosted.gradebook.mishaps |= {"scores": ["lost"], "results": [None, 503]}
    assert desk.send(six := sheet(6)) is Outcome.SAVED
    desk.link.comments[desk.user.id] += " Well done."
    assert desk.send(six._replace(comment=f"In German: {six.comment}")) is Outcome.SAVED
    assert hosted.gradebook.calls.count("scores") == 1


@pytest.mark.parametrize(("counts", "outcome"), [("best", "kept-earlier"), ("last", "saved")])
def test_an_equal_score_for_another_sheet_is_told_apart(sit, counts, outcome):
    desk, one, other = sit(counts), sheet(6, seconds_ago=60), sheet(6)
    desk.send(one)
    assert desk.send(other) == outcome
    assert desk.link.comments[desk.user.id] == (other if counts == "last" else one).comment


@pytest.mark.parametrize("on", ["platform", "hosted"])
@pytest.mark.parametrize("order", [1, -1], ids=["in order", "overtaken"])
@pytest.mark.parametrize(
    ("counts", "points", "grade"),
    [("last", [8, 3], 0.3), ("first", [3, 8], 0.3), ("best", [8, 3], 0.8), ("best", [3, 8], 0.8)],
)
def test_the_right_attempt_counts_in_whatever_order_they_arrive_or_are_sent_again(
    sit, request, on, order, counts, points, grade
):
    desk = sit(counts, on=request.getfixturevalue(on))
    sheets = [sheet(points[0], seconds_ago=5), sheet(points[1])]
    for each in sheets[::order]:
        desk.send(each)
    for each in sheets:
        assert (desk.send(each) is Outcome.SAVED, desk.grade) == (each.share == grade, grade)


def test_an_old_sheet_does_not_undo_a_retry_that_a_teacher_allowed(sit):
    desk = sit("first")
    desk.send(sheet(8))
    assert (desk.send(sheet(3, seconds_ago=3600)), desk.grade) == (Outcome.KEPT_LATER, 0.8)


def test_an_edited_date_holds_back_no_grade(sit):
    desk, earlier = sit("last"), sheet(3, seconds_ago=60)
    desk.send(earlier)
    desk.link.comments[desk.user.id] = earlier.comment.replace("-10-1", "-10-2")
    assert (desk.send(sheet(6)), desk.grade) == (Outcome.SAVED, 0.6)


def test_canvas_gets_the_comment_as_text_with_the_time_of_the_hand_in(sit, hosted):
    desk = sit("best", on=hosted)
    desk.send(five := sheet(5, seconds_ago=600))
    submission = desk.link.scores[0][CANVAS_SUBMISSION]
    assert submission["submission_data"].startswith("numdeck · &lt;Ada&gt;<br>№ 2-5-10-")
    assert submission["submitted_at"] == five.handed_in_at.isoformat(timespec="milliseconds")


@pytest.mark.usefixtures("no_pauses")
@pytest.mark.parametrize("status", [400, 403, 406, 413, 500])
def test_a_comment_never_costs_the_grade(sit, platform, status, caplog):
    desk = sit("best")
    platform.gradebook.longest_comment, platform.gradebook.comment_status = 10, status
    assert (desk.send(sheet(6)), desk.grade) == (Outcome.NO_SHEET, 0.6)
    assert "was sent without its sheet" in caplog.text


def test_canvas_is_not_asked_for_another_attempt_for_a_comments_sake(sit, hosted):
    desk, six, hosted.gradebook.longest_comment = sit("best", on=hosted), sheet(6), 10
    assert desk.send(six) is desk.follow_up(six, Outcome.SAVED) is Outcome.SAVED


def test_a_class_that_opens_at_once_keeps_to_the_limit_of_calls(sit, hosted, monkeypatch):
    desk = sit("best", on=hosted)
    monkeypatch.setattr(grades, "GLANCE_SECONDS", 0.05)
    throttle = hosted.gradebook.throttle = Throttle(seconds_a_call=0.5)

    async def open_in_waves():
        opening = []
        for _ in range(30):
            opening.append(asyncio.create_task(desk.grades.standing(desk.context, False)))
            await asyncio.sleep(0.02)
        return await asyncio.gather(*opening)

    assert (set(asyncio.run(open_in_waves())), throttle.refused) == ({"unknown"}, 0)


@pytest.mark.parametrize("comment", [None, 7, ["a"], "\ud800", "(numdeck 1" * 20_000], ids=range(5))
def test_no_comment_in_the_gradebook_changes_a_grade(sit, comment):
    desk = sit("best")
    desk.link.grades[desk.user.id], desk.link.comments[desk.user.id] = 0.8, comment
    assert (desk.send(sheet(6)), desk.grade) == (Outcome.KEPT_OTHER, 0.8)


def test_a_merged_accounts_result_is_its_own(sit, hosted):
    desk = sit("best", on=hosted, user=User([LEARNER], merged_into="the-other-account"))
    assert [desk.hand_in(8), desk.hand_in(3)] == [Outcome.SAVED, Outcome.KEPT_EARLIER]
    assert desk.grade == 0.8


def test_a_lone_classmates_result_is_not(sit, platform):
    desk = sit("first")
    platform.gradebook.filters_results = False
    desk.link.grades["classmate"] = 1.0
    assert (desk.hand_in(3), desk.grade) == (Outcome.SAVED, 0.3)


def column(desk):
    return asyncio.run(desk.grades.read_column(GradebookCell(**desk.context), 500))


@pytest.mark.parametrize("maximum", [20, 100, 300])
@pytest.mark.parametrize("on", ["platform", "hosted"])
def test_a_new_maximum_changes_no_grade(sit, request, on, maximum):
    desk, full = sit("best", on=request.getfixturevalue(on)), sheet(3, seconds_ago=60, maximum=3)
    desk.send(full)
    desk.link.points = maximum
    assert (desk.hand_in(1, 3), desk.grade) == (Outcome.KEPT_EARLIER, 1)
    assert [result.share for result in column(desk)] == [1]
    assert desk.follow_up(full, Outcome.SAVED) is Outcome.SAVED


def test_canvas_is_asked_for_100_results_at_a_time_and_repeats_are_dropped(sit, hosted):
    desk, hosted.gradebook.page_size = sit("best", on=hosted), 100
    desk.link.grades |= {f"pupil-{seat}": 0.5 for seat in range(250)}
    assert [result.user_id for result in column(desk)] == list(desk.link.grades)
    assert hosted.gradebook.calls.count("results") == 3


def test_blackboard_gives_its_comments_with_the_whole_column(sit, platform):
    platform.gradebook.product = "blackboard"
    desk, six = sit("last"), sheet(6)
    desk.link.grades |= {f"classmate-{seat}": 1.0 for seat in range(3)}
    assert [desk.send(each) for each in (six, six, sheet(3, 60))] == ["saved"] * 2 + ["kept-later"]
    assert asyncio.run(desk.grades.read(GradebookCell(**desk.context))).comment == six.comment
    assert len(desk.link.scores) == 1


@pytest.mark.parametrize("how", [{"switched_role": True}, {"is_enrolled": False}])
def test_brightspace_refuses_someone_who_is_no_pupil(sit, platform, how):
    platform.gradebook.product = "brightspace"
    assert sit("best", user=User([LEARNER], **how)).hand_in(6) is Outcome.NOT_A_PUPIL


def test_student_view_reports_no_fault(sit, hosted, caplog):
    desk, six = sit("first", on=hosted, user=User([LEARNER, TEST_USER])), sheet(6)
    assert (desk.send(six), desk.grade, caplog.text) == (Outcome.UNCONFIRMED, 0.6, "")
    assert desk.follow_up(six, Outcome.UNCONFIRMED) is Outcome.UNCONFIRMED


@pytest.mark.parametrize(
    ("counts", "since", "outcome"),
    [
        ("best", lambda desk: None, "saved"),
        ("best", lambda desk: desk.hand_in(3), "saved"),
        ("best", lambda desk: desk.hand_in(8), "kept-later"),
        ("last", lambda desk: desk.hand_in(6), "kept-later"),
        ("first", lambda desk: desk.send(sheet(3, seconds_ago=120)), "kept-earlier"),
        ("best", lambda desk: desk.link.override(desk.user, 0.9), "changed"),
        ("best", lambda desk: desk.link.override(desk.user, None), "cleared"),
        ("best", lambda desk: desk.link.comments.clear(), "no-sheet"),
    ],
)
def test_saved_is_said_only_while_it_is_true(sit, counts, since, outcome):
    desk, six = sit(counts), sheet(6, seconds_ago=60)
    assert desk.send(six) is Outcome.SAVED
    since(desk)
    posted = len(desk.link.scores)
    assert (desk.follow_up(six, Outcome.SAVED), len(desk.link.scores)) == (outcome, posted)


def test_nor_while_it_cannot_be_seen(sit, platform):
    desk, six = sit("best"), sheet(6)
    desk.send(six)
    platform.gradebook.is_in_maintenance = True
    assert desk.follow_up(six, Outcome.SAVED) is Outcome.UNCONFIRMED
    platform.gradebook.is_in_maintenance = False
    assert desk.follow_up(six, Outcome.UNCONFIRMED) is Outcome.SAVED


def test_what_moodle_erases_and_leaves_unscaled_with_a_new_maximum(sit):
    desk = sit("best")
    desk.hand_in(10)
    desk.link.comments.clear()
    desk.link.points = 20
    desk.link.grades["typed 90"], desk.link.raw_maximums["typed 90"] = 90 / 20, 100
    assert (desk.hand_in(3), desk.grade) == (Outcome.KEPT_OTHER, 1)
    assert [result.share for result in column(desk)] == [1, 0.9]


@pytest.mark.parametrize(
    ("told", "held", "outcome"),
    [
        (Outcome.KEPT_OTHER, None, Outcome.FAILED),
        (Outcome.LOCKED, None, Outcome.FAILED),
        (Outcome.NO_ATTEMPTS, None, Outcome.NO_ATTEMPTS),
        (Outcome.OVERRIDDEN, 3, Outcome.OVERRIDDEN),
        (Outcome.SENDING, 3, Outcome.FAILED),
        (Outcome.SENDING, 8, Outcome.KEPT_EARLIER),
        (Outcome.HELD_UP, 8, Outcome.KEPT_EARLIER),
    ],
)
def test_nothing_is_repeated_of_an_unsent_grade_once_it_is_untrue(sit, told, held, outcome):
    desk = sit("best")
    if held:
        desk.send(sheet(held, seconds_ago=60))
    assert desk.follow_up(sheet(6), told) is outcome


@pytest.mark.parametrize(("counts", "points"), [("best", 7), ("last", 8)])
def test_on_canvas_a_pupil_can_redo_work_that_was_marked_down(sit, hosted, counts, points):
    desk, first = sit(counts, on=hosted), sheet(8, seconds_ago=60)
    desk.send(first)
    desk.link.grades[desk.user.id] = 0
    assert desk.send(first) is Outcome.CHANGED
    assert (desk.hand_in(points), desk.grade) == (Outcome.SAVED, points / 10)


@pytest.mark.usefixtures("no_pauses")
@pytest.mark.parametrize("mishaps", [[400, 400], [422, 422], [500] * 3])
def test_on_canvas_an_unexplained_failure_costs_neither_grade_nor_sheet(sit, hosted, mishaps):
    desk, six = sit("best", on=hosted), sheet(6)
    hosted.gradebook.mishaps["scores"] = list(mishaps)
    assert (desk.send(six).is_waiting, len(desk.outbox.names())) == (True, 1)
    assert (desk.send(six), desk.link.comments[desk.user.id]) == (Outcome.SAVED, six.comment)
