"""The form that adds an activity, in a browser."""

import pytest
from playwright.sync_api import expect

from tests.classroom.lti.courses import teacher

pytestmark = pytest.mark.whole_browser


def test_competition_says_whether_it_has_a_clock(page, platform):
    page.goto(platform.visit(teacher()))
    form = page.frame_locator("[name=tool]")
    note = form.locator("label:has([value=competition]) small")
    expect(note).to_have_text("No hints. Against the clock.", use_inner_text=True)
    form.get_by_role("radio", name="Calculator Poker").check()
    expect(note).to_have_text("No clock unless you choose one.", use_inner_text=True)
