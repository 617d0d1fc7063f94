"""Dynamic registration."""

import json

import pytest

from numdeck_service.classroom.lti import registration
from numdeck_service.classroom.lti.outbound import PlatformError
from numdeck_service.classroom.lti.platforms import Platform
from tests.classroom.lti.courses import LINE_ITEMS, MEMBERS, RESULTS, SCORE, pupil
from tests.classroom.lti.school import SECRET
from tests.classroom.lti.strict_platform import TOOL_CONFIGURATION, strict_platform
from tests.classroom.lti.web import Response, serving


def register(visitor, platform, secret=SECRET):
    return visitor.submit(visitor.get(platform.registration_url).forms[0], secret=secret)


def test_the_block_that_is_shown_makes_launches_work(visitor, school):
    with strict_platform(school.url) as platform:
        page = register(visitor, platform)
        assert "pending until you press Activate" in page.text
        assert platform.registered["scope"].split() == [SCORE, RESULTS, LINE_ITEMS, MEMBERS]
        parameters = platform.registered[TOOL_CONFIGURATION]["custom_parameters"]
        assert parameters == {"numdeck_groups": "$Moodle.Person.userGroupIds"}
        assert visitor.get(platform.registered["logo_uri"]).status == 200
        login = visitor.get(platform.visit(pupil())).forms[0]
        assert visitor.submit(login).heading == "This platform is not registered"
        (school.folder / "added.toml").write_text(
            Platform.read(json.loads(page.block)).block(".toml")
        )
        with school.replicas("old-keys.json", platforms="added.toml"):
            assert visitor.launch(platform.visit(pupil(), platform.add_link())).ticket
            # This replica has no secret.
            assert visitor.get(platform.registration_url).heading == "Dynamic registration is off"
        assert not platform.faults


def test_hosted_canvas_gets_its_token_placements_and_origin(visitor, hosted, school):
    page = register(visitor, hosted)
    assert json.loads(page.block) == {
        name: [] if name == "deployment_ids" else value
        for name, value in hosted.registration.items()
        if value is not None
    }
    assert "gave no deployment ID" in page.text
    (message,) = hosted.registered[TOOL_CONFIGURATION]["messages"]
    assert "assignment_selection" in message["placements"]
    assert SECRET not in school.log
    assert hosted.registration_token not in school.log


def test_a_scope_that_the_platform_lacks_is_not_asked_for(visitor, hosted):
    hosted.configuration_changes = {"scopes_supported": ["openid", SCORE, RESULTS, MEMBERS]}
    register(visitor, hosted)
    assert hosted.registered["scope"].split() == [SCORE, RESULTS, MEMBERS]
    parameters = hosted.registered[TOOL_CONFIGURATION]["custom_parameters"]
    assert parameters == {"numdeck_groups": "$Canvas.course.sectionIds"}


def test_a_token_audience_is_carried_into_the_block(visitor, school):
    with strict_platform(school.url, token_audience="login-host") as platform:
        assert json.loads(register(visitor, platform).block)["token_audience"] == "login-host"


def test_nothing_is_called_without_the_secret(visitor, school):
    calls = []
    with serving(lambda request: calls.append(request) or Response()) as origin:
        address = f"{school.url}/lti/register?openid_configuration={origin}&secret={SECRET}"
        form = visitor.get(address).forms[0]
        for secret in "", "é", SECRET[:-1]:
            page = visitor.submit(form, secret=secret)
            assert (page.status, "not the registration secret" in page.text) == (403, True)
            assert page.forms == [form]
    assert not calls


def test_the_address_opened_by_hand_says_where_to_start(visitor, school):
    page = visitor.get(f"{school.url}/lti/register")
    assert (page.status, page.heading) == (400, "Start from your platform")


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"issuer": "http://localhost:1"}, "cannot speak for the issuer"),
        ({"token_endpoint": "http://lms.example/token"}, "must start with https"),
        ({"jwks_uri": None}, "is needed"),
        ({"registration_endpoint": None}, "registration_endpoint must be a whole address"),
        ({"authorization_server": 'a"\n[[platforms]]'}, "printable ASCII"),
    ],
)
def test_a_faulty_configuration_registers_nothing(visitor, platform, changes, words):
    platform.configuration_changes = changes
    page = register(visitor, platform)
    assert (page.status, words in page.text, platform.registered) == (502, True, None)


def test_a_platform_elsewhere_cannot_aim_the_tool_at_its_own_machine():
    offered = {"registration_endpoint": "http://localhost:1/"}
    with pytest.raises(PlatformError, match="own machine"):
        registration._registration_endpoint(offered, "https://lms.example/configuration")


def test_a_platforms_refusal_is_shown_and_can_be_tried_again(visitor, platform):
    form = visitor.get(platform.registration_url).forms[0]
    page = visitor.submit(form, secret=SECRET, registration_token="spent")
    assert (page.status, "HTTP 401" in page.text) == (502, True)
    assert "no registration token" in platform.faults.pop()
    assert visitor.submit(form, secret=SECRET).heading == "Finish registering"
