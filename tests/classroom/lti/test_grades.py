"""Grades, sent to the strict platform with what a real launch sealed."""

import asyncio

import pytest

from numdeck_service.classroom.gradebook import Outcome
from numdeck_service.classroom.lti import grades
from numdeck_service.classroom.lti.grades import Grades
from numdeck_service.classroom.lti.platforms import Registrations
from tests.classroom.lti.courses import GRADES, SCORE, pupil, teacher
from tests.classroom.lti.web import Response, as_json, serving


class Desk:
    """One user's attempts at one activity."""

    def __init__(self, school, visitor, platform, counts, user=None, changes=None):
        self.user, self.link = user or pupil(), platform.add_link(counts=counts)
        launched = visitor.launch(platform.visit(self.user, self.link, changes))
        self.context = school.ticket(launched)["context"]
        self.grades = Grades(school.keys, Registrations.read_file(school.folder / "platforms.json"))

    def hand_in(self, score, maximum=10):
        return asyncio.run(self.grades.record(self.context, score, maximum))

    @property
    def grade(self):
        return self.link.grades.get(self.user.id)


@pytest.fixture
def sit(school, visitor, platform):
    return lambda counts, on=platform, **how: Desk(school, visitor, on, counts, **how)


@pytest.fixture
def no_pauses(monkeypatch):
    monkeypatch.setattr(grades, "PAUSES", (0, 0))


def test_a_score_goes_with_its_own_maximum_and_a_full_timestamp(sit, platform):
    """The platform also checks the path, the media type, the User-Agent and `iat`, and says 201."""
    desk = sit("last")
    assert desk.hand_in(135, 180) is Outcome.SAVED
    (score,) = desk.link.scores
    assert score.pop("timestamp").endswith("+00:00")
    assert score == {
        "userId": desk.user.id,
        "scoreGiven": 135,
        "scoreMaximum": 180,
        "activityProgress": "Completed",
        "gradingProgress": "FullyGraded",
    }
    assert platform.gradebook.calls == ["token", "scores"]


def test_an_abandoned_attempt_replaces_no_grade(sit):
    desk = sit("last")
    desk.hand_in(8)
    outcome = asyncio.run(desk.grades.record(desk.context, 0, 10, abandoned=True))
    assert (outcome, desk.grade) == (Outcome.KEPT_EARLIER, 0.8)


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


def test_scores_in_one_second_are_sent_again_with_rising_timestamps(sit, platform):
    desk = sit("last")
    platform.gradebook.mishaps["scores"] = [409]
    assert [desk.hand_in(1), desk.hand_in(2)] == [Outcome.SAVED] * 2
    earlier, later = (score["timestamp"] for score in desk.link.scores)
    assert earlier[:19] < later[:19]
    assert platform.gradebook.calls.count("token") == 1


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
    assert platform.gradebook.calls.count("results") == 6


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
    assert platform.gradebook.calls == ["token", "scores"] * 2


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
        ("scores", [500] * 3),
        ("scores", [422]),
        ("scores", [302]),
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
    desk = sit("best")
    platform.gradebook.mishaps[service] = list(mishaps)
    assert (desk.hand_in(9), desk.grade) == (Outcome.FAILED, None)
    assert platform.gradebook.calls.count(service) == len(mishaps)
    assert platform.site in caplog.text or "no access token" in caplog.text
    assert desk.user.id not in caplog.text
    assert (desk.hand_in(9), desk.grade) == (Outcome.SAVED, 0.9)


def test_a_pupil_does_not_wait_for_ever(sit, platform, monkeypatch):
    monkeypatch.setattr(grades, "TOTAL_SECONDS", 0.5)
    platform.gradebook.mishaps["scores"] = [503]
    assert sit("last").hand_in(9) is Outcome.FAILED


def test_a_next_page_elsewhere_is_not_followed(sit, platform):
    calls = []
    with serving(lambda request: calls.append(request) or as_json([])) as elsewhere:
        onward = [("Link", f'<{elsewhere}/results>; rel="next"')]
        platform.gradebook.mishaps["results"] = [as_json([], headers=onward)]
        assert sit("best").hand_in(9) is Outcome.FAILED
    assert not calls


def test_a_platform_that_was_removed_is_not_called(sit, school, platform):
    desk = sit("last")
    desk.grades = Grades(school.keys, Registrations())
    assert (desk.hand_in(9), platform.gradebook.calls) == (Outcome.FAILED, [])


@pytest.mark.usefixtures("no_pauses")
@pytest.mark.parametrize(
    ("granted", "outcome"),
    [
        ({"access_token": "a" * 65_537}, Outcome.FAILED),
        ({"access_token": "unknown", "expires_in": -(10**400)}, Outcome.SAVED),
    ],
)
def test_an_outsize_access_token_is_no_fault(sit, platform, granted, outcome):
    desk = sit("last")
    platform.gradebook.mishaps |= {"token": [as_json(granted)], "scores": [401]}
    assert desk.hand_in(9) is outcome
