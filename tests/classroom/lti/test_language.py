"""The language of a launch's pages."""

import httpx
import pytest

from tests.classroom.lti.courses import LTI, pupil, teacher
from tests.classroom.lti.visitor import Form

IN_FRENCH = {f"{LTI}launch_presentation": {"locale": "fr"}}
SPANISH_BROWSER = {"Accept-Language": "es"}


def launch(visitor, platform, user, link, changes):
    return visitor.submit(visitor.log_in(platform.visit(user, link, changes)), SPANISH_BROWSER)


@pytest.mark.parametrize(
    ("custom", "changes", "shown"),
    [
        ({}, {}, "es"),
        ({}, IN_FRENCH, "fr"),
        ({}, {"locale": "de-DE"}, "de"),
        ({}, {f"{LTI}launch_presentation": {"locale": "en_us"}, "locale": "de"}, "en"),
        ({"lang": "de"}, IN_FRENCH, "de"),
        ({}, {f"{LTI}target_link_uri": "https://a.example/?lang=de", **IN_FRENCH}, "de"),
        ({"lang": "ja"}, IN_FRENCH, "fr"),
        ({}, {f"{LTI}launch_presentation": [], "locale": 7}, "es"),
    ],
)
def test_the_link_comes_first_then_the_launch_then_the_browser(
    visitor, platform, custom, changes, shown
):
    changes = {f"{LTI}custom": {"variant": "countdown", **custom}, **changes}
    page = launch(visitor, platform, pupil(), platform.add_link(), changes)
    table = page.response.url.join(page.attributes("launch")["data-table"])
    html = httpx.get(table, headers=SPANISH_BROWSER, trust_env=False).text
    assert f'<html lang="{shown}">' in html


def test_a_refusal_is_in_the_launchs_language(visitor, platform):
    changes = {f"{LTI}custom": {}, **IN_FRENCH}
    page = launch(visitor, platform, pupil(), platform.add_link(), changes)
    assert (page.status, page.heading) == (400, "Cette activité n’est pas encore configurée")


def test_the_teachers_screen_is_too_and_can_be_switched(visitor, platform):
    page = launch(visitor, platform, teacher(), None, IN_FRENCH)
    assert page.heading == "Ajouter une activité"

    [german] = (found["formaction"] for _, found in page.tags if found.get("lang") == "de")
    again = Form("post", str(page.response.url.join(german)), page.forms[0].fields)
    switched = visitor.submit(again)
    assert switched.heading == "Aktivität hinzufügen"
    assert switched.forms[1] == page.forms[1]
    assert visitor.submit(switched.forms[0], variant="countdown").status == 200
    assert visitor.submit(again, token="forged").status == 403
