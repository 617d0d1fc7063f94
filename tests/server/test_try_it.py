"""The page at /docs, in a browser."""

from playwright.sync_api import expect

from numdeck_service.api import RPCS
from tests.accessibility import assert_accessible
from tests.servers import start_server


def send(page, path, request=None):
    """Send an operation's example, or this request, and give the operation."""
    operation = page.locator(".operation", has=page.locator("summary code", has_text=path))
    if not operation.evaluate("details => details.open"):
        operation.locator("summary").first.click()
    if request:
        operation.get_by_label("Request").fill(request)
    operation.get_by_role("button", name="Send").click()
    return operation


def test_every_example_is_answered_with_nothing_from_elsewhere(page, server):
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(server.http + "/docs")
    for rpc in RPCS:
        expect(send(page, rpc.path).get_by_role("status")).to_have_text("200 OK")
    assert all(url.startswith(server.http + "/") for url in fetched)


def test_a_refusal_is_shown_as_text(page, server):
    page.goto(server.http + "/docs")
    operation = send(page, "/v1/score-hand", '{"number": "<b>142</b>"}')
    expect(operation.get_by_role("status")).to_have_text("400 Bad Request")
    expect(operation.locator("pre")).to_contain_text("<b>142</b>")
    operation.get_by_text("Response fields").click()
    assert_accessible(page)


def test_a_key_that_is_typed_in_goes_with_the_call(page):
    key = "a-key-for-the-try-it-page"
    with start_server("--api-keys", key) as server:
        page.goto(server.http + "/docs")
        expect(send(page, "/v1/deal").get_by_role("status")).to_have_text("401 Unauthorized")
        page.get_by_label("API key").fill(key)
        expect(send(page, "/v1/deal").get_by_role("status")).to_have_text("200 OK")
