"""No pupil's sheet carries what opens its key, though the browser prints its address and title."""

import subprocess

import pytest
from playwright.sync_api import expect

from numdeck_service.classroom import limits
from tests.accessibility import assert_accessible
from tests.classroom.players import press

SHEETS = "/print/sheets?variant=countdown&fill=class&pupils=2&seed=walrus"


def printed(page):
    """The text of each page on paper, with the browser's own headers and footers."""
    pdf = page.pdf(display_header_footer=True)
    read = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True)
    return read.stdout.decode().split("\f")[:-1]


def cards_on(page):
    expect(page.locator(".paper")).to_have_count(2)
    expect(page.locator("#withheld")).to_have_count(0)
    return page.locator(".boxes span, .printed-target").all_text_contents()


@pytest.mark.parametrize(
    ("sheets", "count"),
    [
        (SHEETS, 2),
        (f"{SHEETS}#seed=walrus", 2),
        ("/print/sheets?variant=poker-neighbor&fill=deal", 1),
        ("/print/sheets?variant=countdown&numbers=75+10+7&targets=757", 1),
        ("/print/sheets?variant=countdown&seed=walrus", 1),
    ],
)
def test_the_footer_has_only_the_bare_address(page, course, sheets, count):
    page.goto(course.url + sheets)
    pages = printed(page)
    assert len(pages) == count
    for text in pages:
        assert [word for word in text.split() if "//" in word] == [f"{course.url}/print/sheets"]
        assert "sheets · numdeck" in text
        assert "Name" in text
        assert "walrus" not in text


def test_the_bare_address_opens_nothing_for_a_pupil(page, course):
    page.goto(f"{course.url}/print/sheets")
    expect(page.locator("main")).to_contain_text("This address does not say which sheets")
    assert_accessible(page)
    page.get_by_role("link", name="Choose sheets").click()
    expect(page.get_by_role("button", name="Show the sheets")).to_be_visible()
    assert course.http.get("/print/key").status_code == 400


def test_the_teacher_can_reload_switch_language_and_go_to_the_key_and_back(page, course):
    page.goto(course.url + SHEETS)
    cards = cards_on(page)
    page.reload(wait_until="commit")
    assert cards_on(page) == cards

    page.get_by_role("link", name="Answer key", exact=True).click()
    expect(page.locator(".key")).to_contain_text("“walrus”")
    page.go_back(wait_until="commit")
    expect(page.locator(".key")).to_have_count(0)
    assert cards_on(page) == cards

    link = page.get_by_role("link", name="Keep this link").evaluate("link => link.href")
    assert link == course.url + SHEETS

    page.get_by_role("link", name="Deutsch").click()
    expect(page.locator("html")).to_have_attribute("lang", "de")
    assert cards_on(page) == cards
    page.reload(wait_until="commit")
    assert cards_on(page) == cards
    expect(page).to_have_url(f"{course.url}/print/sheets?lang=de")
    expect(page.locator("html")).to_have_attribute("lang", "de")


def test_without_scripts_the_sheets_print_only_from_the_bare_address(browser, course):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(course.url + SHEETS)
        cards = page.locator(".boxes span, .printed-target").all_text_contents()
        [notice] = printed(page)
        assert "Prepare for printing" in " ".join(notice.split())
        assert "Name" not in notice

        with page.expect_navigation():
            press(page, "Prepare for printing")
        assert cards_on(page) == cards
        pages = printed(page)
        assert [f"{course.url}/print/sheets" in text.split() for text in pages] == [True, True]
        assert "walrus" not in "".join(pages)
        page.get_by_role("link", name="Answer key", exact=True).click()
        expect(page.locator(".key")).to_contain_text("“walrus”")


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"variant=\xff", 400),
        (b"a&" * limits.MAX_FIELDS, 413),
        (b"a" * (limits.MAX_ADDRESS + 1), 413),
    ],
    ids=["no variant", "too many fields", "too long"],
)
def test_a_posted_order_has_the_limits_of_an_address(rest, body, status):
    assert rest.post("/print/sheets", content=body).status_code == status
