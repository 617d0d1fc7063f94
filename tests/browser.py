"""Headless Chromium, from the PATH. Without one the browser tests skip, except in CI."""

import os
import re
import shutil
from functools import partial

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM_NAMES = ["chromium", "chromium-browser", "google-chrome"]
BLOCK_THIRD_PARTY_COOKIES = "--test-third-party-cookie-phaseout"
# Chromium would load these pages of its own for every test, at more cost than most tests have.
ADDRESS_BAR_FEATURES = "WebUIOmniboxPopup,WebUIOmniboxAimPopup"


def pytest_itemcollected(item):
    if {"browser", "firefox"} & set(item.fixturenames):
        item.add_marker("browser")


def program(*names):
    """The path of the first of these that is on the PATH."""
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    return give_up(f"this test needs {names[0]} on the PATH")


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session: Playwright's event loop would stop other tests' asyncio.run."""
    path = program(*CHROMIUM_NAMES)
    with sync_playwright() as playwright:
        launch = partial(playwright.chromium.launch, executable_path=path)
        # Only the last flag of a name counts, so ours must repeat Playwright's.
        disabled = f"--disable-features={_disabled_features(launch)},{ADDRESS_BAR_FEATURES}"
        yield launch(args=[BLOCK_THIRD_PARTY_COOKIES, disabled])


def _disabled_features(launch):
    with launch() as browser:
        system = browser.new_browser_cdp_session().send("SystemInfo.getInfo")
    return re.search(r"--disable-features=(\S+)", system["commandLine"])[1]


@pytest.fixture
def page(browser):
    """A tab of its own. A script error or a breach of the security policy fails the test."""
    context = browser.new_context(reduced_motion="reduce")
    context.set_default_timeout(20_000)
    expect.set_options(timeout=20_000)
    faults = []
    context.on("weberror", lambda error: faults.append(str(error.error)))
    context.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    yield context.new_page()
    context.close()
    assert not faults
