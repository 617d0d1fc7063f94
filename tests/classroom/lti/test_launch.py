"""Login and launch, and everything that is refused on the way."""

import base64
import json
import time
from datetime import timedelta

import jwt
import pytest

from numdeck_service.classroom.lti.platform_keys import FETCH_GAP
from numdeck_service.classroom.lti.tokens import Tokens
from tests.classroom.lti.courses import (
    GRADES,
    INSTRUCTOR,
    LEARNER,
    LIS,
    LTI,
    RESULTS,
    SCORE,
    User,
    new_key,
    pupil,
    teacher,
)
from tests.classroom.lti.visitor import altered
from tests.classroom.lti.web import Balancer, Response, serving
from tests.servers import wait_until

NOT_GENUINE = (403, "This launch is not genuine")
ANOTHER_TOOL = (403, "This launch is meant for another tool")
ANOTHER_BROWSER = (403, "This launch does not belong to this browser")
UNSUPPORTED = (400, "numdeck cannot open this launch")


def launch(visitor, platform, changes=None, user=None, link=None):
    return visitor.launch(platform.visit(user or pupil(), link or platform.add_link(), changes))


def refusal(page):
    return page.status, page.heading


@pytest.mark.parametrize("method", ["get", "post"])
def test_login_arrives_by_get_or_by_post(visitor, platform, method):
    platform.login_method = method
    assert launch(visitor, platform).ticket


def test_the_replicas_really_take_turns(visitor, platform, school):
    def steps():
        return [replica.log.count('"status"') for replica in school.balancer.replicas]

    before = steps()
    launch(visitor, platform)
    wait_until(lambda: all(now > then for now, then in zip(steps(), before, strict=True)))


def test_a_login_need_not_name_the_only_client(visitor, platform):
    login = visitor.get(platform.visit(pupil(), platform.add_link())).forms[0]
    del login.fields["client_id"]
    assert visitor.submit(visitor.submit(login).forms[0]).ticket


def test_schools_that_share_an_issuer_are_told_apart(visitor, hosted, neighbour):
    assert hosted.issuer == neighbour.issuer != hosted.sso != hosted.site
    assert launch(visitor, hosted).ticket
    assert launch(visitor, neighbour).ticket
    theirs = {"aud": hosted.client_id, f"{LTI}deployment_id": hosted.deployment_id}
    assert refusal(launch(visitor, neighbour, theirs)) == ANOTHER_TOOL
    login = visitor.get(hosted.visit(pupil())).forms[0]
    assert "no client ID came" in visitor.submit(login, client_id="").text


@pytest.mark.parametrize("field", ["iss", "client_id"])
def test_an_unregistered_platform_is_named_as_text(visitor, platform, field):
    login = visitor.get(platform.visit(pupil())).forms[0]
    page = visitor.submit(login, **{field: "<img src=x>"})
    assert refusal(page) == (403, "This platform is not registered")
    assert "<img src=x>" in page.text
    assert "img" not in dict(page.tags)


@pytest.mark.parametrize("step", ["login", "launch"])
@pytest.mark.parametrize("method", ["GET", "POST"])
def test_a_step_opened_by_hand_says_where_to_start(visitor, school, step, method):
    page = visitor.request(method, f"{school.url}/lti/{step}")
    assert refusal(page) == (400, "Start from your course")
    assert "default-src 'none'" in page.response.headers["content-security-policy"]


def test_a_malformed_or_huge_login_gets_a_page(visitor, platform, school):
    login = visitor.get(platform.visit(pupil())).forms[0]
    assert visitor.submit(login, login_hint="é" * 2000).heading == "This login is too long"
    assert visitor.request("POST", login.action, files={"iss": b"a file"}).status == 400
    headers = {"Content-Type": "multipart/form-data"}
    assert visitor.request("POST", login.action, headers, content=b"--").status == 400
    assert refusal(visitor.get(f"{school.url}/lti/cookie?state=%ff")) == NOT_GENUINE


def test_a_browser_with_cookies_off_is_told_so(stranger, platform):
    login = stranger.get(platform.visit(pupil())).forms[0]
    assert stranger.submit(login).heading == "This activity needs its own window"
    alone = stranger.submit(login, {"Sec-Fetch-Dest": "document"})
    assert alone.heading == "Your browser is blocking cookies"


def test_a_platforms_own_refusal_is_passed_on(visitor, school):
    page = visitor.request("POST", f"{school.url}/lti/launch", data={"error": "login_required"})
    assert refusal(page) == (403, "The platform did not let you in")
    assert "login_required" in page.text


@pytest.mark.parametrize(
    "forge",
    [
        lambda claims, kid: jwt.encode(claims, new_key(), "RS256", {"kid": kid}),
        lambda claims, kid: jwt.encode(claims, new_key(), "RS256", {"kid": "made-up"}),
        lambda claims, kid: jwt.encode(claims, new_key(), "RS256"),
        lambda claims, kid: jwt.encode(claims, None, "none", {"kid": kid}),
        lambda claims, kid: jwt.encode(claims, "shared" * 6, "HS256", {"kid": kid}),
        lambda claims, kid: "not a token",
        lambda claims, kid: "W10.W10.W10",
        lambda claims, kid: "é.é.é",
    ],
)
def test_a_forged_launch_is_refused(visitor, platform, forge):
    form = visitor.log_in(platform.visit(pupil(), platform.add_link()))
    claims = jwt.decode(form.fields["id_token"], options={"verify_signature": False})
    assert refusal(visitor.submit(form, id_token=forge(claims, platform.kid))) == NOT_GENUINE
    assert visitor.submit(form).ticket


def test_a_pupil_cannot_write_in_another_role(visitor, platform):
    form = visitor.log_in(platform.visit(pupil()))
    header, _, signature = form.fields["id_token"].split(".")
    claims = jwt.decode(form.fields["id_token"], options={"verify_signature": False})
    promoted = json.dumps(claims | {f"{LTI}roles": [INSTRUCTOR]}).encode()
    id_token = f"{header}.{base64.urlsafe_b64encode(promoted).decode().rstrip('=')}.{signature}"
    assert refusal(visitor.submit(form, id_token=id_token)) == NOT_GENUINE


@pytest.mark.parametrize(
    ("changes", "expected", "words"),
    [
        ({"iss": "https://other.example"}, NOT_GENUINE, "login"),
        ({"nonce": "another"}, NOT_GENUINE, "login"),
        ({"aud": "another"}, ANOTHER_TOOL, ""),
        ({"aud": []}, ANOTHER_TOOL, ""),
        ({"azp": "another"}, ANOTHER_TOOL, ""),
        ({f"{LTI}deployment_id": "41"}, (403, "This deployment is not registered"), "'41'"),
        ({f"{LTI}version": "1.1"}, UNSUPPORTED, "'1.1'"),
        ({f"{LTI}message_type": "LtiStartProctoring"}, UNSUPPORTED, "LtiStartProctoring"),
        ({f"{LTI}resource_link": None}, UNSUPPORTED, "resource_link"),
        ({f"{LTI}deployment_id": None}, UNSUPPORTED, "deployment_id"),
        ({f"{LTI}roles": "Learner"}, UNSUPPORTED, "roles"),
        ({"sub": None}, UNSUPPORTED, "sub"),
        ({"exp": None}, UNSUPPORTED, "exp"),
        ({"exp": float("nan")}, UNSUPPORTED, "exp"),
        ({f"{LTI}custom": None}, (400, "This activity is not set up yet"), "teacher"),
        ({f"{LTI}custom": {"variant": "gone"}}, (400, "Check your choices"), "gone"),
    ],
)
def test_a_signed_launch_that_is_wrong_is_refused(visitor, platform, changes, expected, words):
    page = launch(visitor, platform, changes)
    assert refusal(page) == expected
    assert words in page.text


def test_claims_as_php_writes_them(visitor, platform):
    assert launch(visitor, platform, {"sub": 42, GRADES: []}).ticket
    page = visitor.launch(platform.visit(teacher(), changes={f"{LTI}custom": []}))
    assert page.heading == "Add an activity"


def test_a_list_of_audiences_needs_azp(visitor, platform):
    ours, both = platform.client_id, [platform.client_id, "another"]
    assert launch(visitor, platform, {"aud": [ours]}).ticket
    assert launch(visitor, platform, {"aud": both, "azp": ours}).ticket
    for changes in {"aud": both}, {"aud": both, "azp": "another"}, {"aud": ["a"], "azp": ours}:
        assert refusal(launch(visitor, platform, changes)) == ANOTHER_TOOL


@pytest.mark.parametrize(
    ("claim", "offset", "heading"),
    [
        ("exp", -30, ""),
        ("iat", 45, ""),
        ("exp", -90, "This launch has expired"),
        ("iat", 120, "This launch is dated in the future"),
        ("nbf", 120, "This launch is dated in the future"),
    ],
)
def test_clocks_may_differ_by_a_minute(visitor, platform, claim, offset, heading):
    page = launch(visitor, platform, {claim: time.time() + offset})
    assert (page.heading, bool(page.ticket)) == (heading or "Opening the activity…", not heading)


def test_state_must_be_ours_fresh_and_of_this_login(visitor, platform, school):
    form, other = (visitor.log_in(platform.visit(pupil(), platform.add_link())) for _ in "ab")
    state = form.fields["state"]
    assert refusal(visitor.submit(form, state=altered(state))) == NOT_GENUINE
    assert refusal(visitor.submit(form, state=other.fields["state"])) == NOT_GENUINE
    stale = Tokens(school.keys, "state", timedelta(seconds=-1), "")
    held = json.loads(school.keys.unseal("state", state))[1]
    assert refusal(visitor.submit(form, state=stale.seal(held))) == (403, "This page has expired")
    assert visitor.submit(other).ticket
    assert visitor.submit(form).ticket


def test_a_launch_works_only_in_its_own_browser_and_only_once(visitor, stranger, platform):
    form = visitor.log_in(platform.visit(pupil(), platform.add_link()))
    assert refusal(stranger.submit(form)) == ANOTHER_BROWSER
    stranger.cookies = dict.fromkeys(visitor.cookies, "guessed")
    assert refusal(stranger.submit(form)) == ANOTHER_BROWSER
    assert visitor.submit(form).ticket
    assert refusal(visitor.submit(form)) == ANOTHER_BROWSER


def test_only_our_own_page_may_report_what_the_platform_stored(stranger, hosted, school):
    login = stranger.get(hosted.visit(pupil(), hosted.add_link())).forms[0]
    storage = stranger.submit(login).attributes("storage")
    secret = storage["data-secret"]
    recall = stranger.submit(stranger.get(storage["data-onward"]).forms[0])
    assert secret not in recall.response.text
    form, ours = recall.forms[0], {"Origin": school.url.removesuffix(Balancer.PREFIX)}
    for headers, stored in (ours, ""), (ours, "é"), ({}, secret), ({"Origin": hosted.site}, secret):
        assert refusal(stranger.submit(form, headers, stored=stored)) == ANOTHER_BROWSER
    assert stranger.submit(form, ours, stored=secret).ticket


def test_a_new_platform_key_is_fetched_but_made_up_ones_bring_no_flood(visitor, platform):
    assert launch(visitor, platform).ticket
    form = visitor.log_in(platform.visit(pupil(), platform.add_link()))
    key, platform.key_fetches, began = new_key(), 0, time.monotonic()
    for attempt in range(10):
        visitor.submit(form, id_token=jwt.encode({}, key, "RS256", {"kid": f"kid-{attempt}"}))
    assert platform.key_fetches <= 2 * (1 + (time.monotonic() - began) // FETCH_GAP)
    platform.rotate_key()
    time.sleep(FETCH_GAP)
    assert launch(visitor, platform).ticket
    assert launch(visitor, platform).ticket


def test_a_gradebook_on_an_unregistered_origin_is_refused_before_play(visitor, platform):
    calls = []
    with serving(lambda request: calls.append(request) or Response()) as elsewhere:
        service = {"scope": [SCORE, RESULTS], "lineitem": f"{elsewhere}/lineitem"}
        page = launch(visitor, platform, {GRADES: service})
    assert refusal(page) == (403, "This address is not registered")
    assert elsewhere in page.text
    assert not calls


def test_a_rule_that_cannot_be_kept_is_refused_before_play(visitor, platform):
    def attempt(counts, *scope):
        link = platform.add_link(counts=counts)
        service = {"scope": scope, "lineitem": platform.gradebook.line_item(link)}
        return launch(visitor, platform, {GRADES: service}, teacher(), link)

    assert "post scores" in attempt("last", RESULTS).text
    assert "the best attempt cannot be kept" in attempt("best", SCORE).text
    assert attempt("last", SCORE).ticket


@pytest.mark.parametrize(
    ("roles", "graded", "may_choose"),
    [
        ([LEARNER], True, False),
        (["Learner"], True, False),
        ([LEARNER, f"{LIS}institution/person#Instructor"], True, False),
        ([LEARNER, f"{LIS}institution/person#Administrator"], True, False),
        ([f"{LIS}membership/Learner#Instructor"], True, False),
        ([INSTRUCTOR], False, True),
        ([INSTRUCTOR, LEARNER], False, True),
        ([f"{LIS}membership/Instructor#TeachingAssistant"], False, True),
        ([LEARNER, f"{LIS}membership/Instructor#TeachingAssistant"], True, False),  # Open edX
        ([LEARNER, INSTRUCTOR, f"{LIS}membership/Instructor#TeachingAssistant"], False, True),
        ([f"{LIS}system/person#Administrator"], False, True),
        ([f"{LIS}membership#Mentor"], False, False),
        (["https://other.example/roles#Instructor"], False, False),
        ([], False, False),
    ],
)
def test_the_role_in_the_course_decides(visitor, platform, school, roles, graded, may_choose):
    user = User(roles)
    assert bool(school.ticket(launch(visitor, platform, user=user))["context"]) == graded
    heading = "Add an activity" if may_choose else "This page is for teachers"
    assert visitor.launch(platform.visit(user)).heading == heading


def test_seeds_follow_the_teachers_choice_and_stay_secret(visitor, platform, school):
    def seed(user, link):
        page = launch(visitor, platform, user=user, link=link)
        found = school.ticket(page)["seed"]
        parts = (base64.urlsafe_b64decode(part + "==") for part in page.ticket.split("."))
        assert not any(found.encode() in part or b"Zuleika" in part for part in parts)
        return found

    one, two = pupil(), pupil()
    each, shared, copy = (platform.add_link(deals=f"one-{d}") for d in ["each", *["for-all"] * 2])
    assert seed(one, each) == seed(one, each) != seed(two, each)
    assert seed(one, shared) == seed(two, shared) == seed(teacher(), shared) != seed(one, copy)
