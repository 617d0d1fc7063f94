"""The page at /docs, in a browser."""

import re

from playwright.sync_api import expect

from numdeck_service.api import RPCS
from numdeck_service.server.http import openapi, try_it
from tests.accessibility import assert_accessible
from tests.routes import hold


def send(page, path, request=None):
    """Send an operation's example, or this request, and give the operation."""
    name = page.locator("summary code", has_text=re.compile(f"{path}$"))
    operation = page.locator(".operation", has=name)
    if not operation.evaluate("details => details.open"):
        operation.locator("summary").first.click()
    if request:
        operation.get_by_label("Request").fill(request)
    operation.get_by_role("button", name="Send").click()
    return operation


def test_sending_before_the_script_has_come_loses_nothing(page, server):
    page.route("**/try-it.js", lambda route: route.abort())
    page.goto(server.http + "/docs")
    operation = send(page, "/v1/deal", '{"seed": "mine"}')
    expect(operation.get_by_label("Request")).to_have_value('{"seed": "mine"}')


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


def test_a_key_that_is_typed_in_goes_with_the_call(page, keyed):
    page.goto(keyed.http + "/docs")
    expect(send(page, "/v1/deal").get_by_role("status")).to_have_text("401 Unauthorized")
    page.get_by_label("API key").fill("sesame")
    expect(send(page, "/v1/deal").get_by_role("status")).to_have_text("200 OK")


def test_markdown_is_rendered_under_a_strict_policy(page, server):
    policy = page.goto(server.http + "/docs").headers["content-security-policy"]
    assert policy == "default-src 'self'; frame-ancestors 'none'"
    assert "`" not in page.locator("body").text_content()
    expect(page.locator("#types dd code", has_text="ordinals").first).to_be_visible()
    expect(page.locator("#Level + p + ul > li").last).to_have_text(
        "LEVEL_HARD: For a strong table."
    )


def test_html_in_a_description_stays_text():
    api = openapi.document(needs_key=False)
    written = "`a` <b>b</b> [c](javascript:c)"
    api["info"]["description"] = written
    api["components"]["schemas"]["Pile"]["properties"]["name"]["description"] = written
    shown = "<code>a</code> &lt;b&gt;b&lt;/b&gt; [c](javascript:c)"
    assert try_it.page(api).decode().count(shown) == 2


def test_fields_say_what_is_required_and_lead_to_their_types(page, server):
    page.goto(server.http + "/docs")
    operation = send(page, "/v1/solve-target")
    operation.get_by_text("Request fields").click()
    expect(operation.locator("dt:visible", has_text="required")).to_have_text(
        ["numbers list of integer required", "targets list of integer required"]
    )
    operation.get_by_role("link", name="Config").click()
    expect(page.locator(":target")).to_have_text("Config")
    dangling = """links => links.filter(link => !document.querySelector(link.hash)).length"""
    assert page.locator("a[href^='#']").evaluate_all(dangling) == 0


def test_every_field_of_a_real_error_is_described(page, server, rest):
    refusal = rest.post("/v1/score-hand", json={}).json()
    error = refusal["error"]
    page.goto(server.http + "/docs")
    described = page.locator("#errors dt > code").all_text_contents()
    assert set(described) >= set(refusal).union(error, *error["details"])
    expect(page.locator("#errors tr", has_text="429")).to_contain_text("Retry-After")


def test_an_old_answer_goes_as_soon_as_another_call_is_sent(page, server):
    page.goto(server.http + "/docs")
    operation = send(page, "/v1/score-hand")
    expect(operation.locator("pre")).to_contain_text("11.916375")
    held = hold(page, "**/v1/score-hand")
    send(page, "/v1/score-hand")
    expect(operation.get_by_role("status")).to_have_text("Sending…")
    expect(operation.locator("pre")).to_be_hidden()
    held().abort()
    expect(operation.get_by_role("status")).to_contain_text("No answer")
    expect(operation.locator("pre")).to_be_empty()


def test_a_slow_call_is_given_up_for_the_next(page, server):
    page.goto(server.http + "/docs")
    page.route("**/v1/score-hand", lambda route: None, times=1)
    with page.expect_request("**/v1/score-hand") as slow:
        send(page, "/v1/score-hand")
    with page.expect_event("requestfailed", lambda request: request == slow.value):
        operation = send(page, "/v1/score-hand", '{"number": "296"}')
    expect(operation.get_by_role("status")).to_have_text("200 OK")
    expect(operation.locator("pre")).to_contain_text('"number": "296"')


def test_an_answer_that_is_not_json_is_shown_as_text(page, server):
    page.goto(server.http + "/docs")
    page.route("**/v1/deal", lambda route: route.fulfill(status=502, body="<h1>No replica</h1>"))
    operation = send(page, "/v1/deal")
    expect(operation.get_by_role("status")).to_have_text("502 Bad Gateway")
    expect(operation.locator("pre")).to_have_text("<h1>No replica</h1>")
