"""Headless Chromium, from the PATH. Without one the browser tests skip, except in CI."""

import re
import shutil
from functools import partial

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.fonts import USUAL
from tests.programs import program

SHELL = "chromium-headless-shell"
"""Chromium's engine alone, which takes a quarter less time."""
CHROMIUM_NAMES = ["chromium", "chromium-browser", "google-chrome"]
# No page lives long enough to gain from a GPU's process, or from scripts that are optimised.
LEAN = ["--disable-gpu", "--in-process-gpu", "--js-flags=--max-opt=1"]
BLOCK_THIRD_PARTY_COOKIES = "--test-third-party-cookie-phaseout"
# Chromium would start these renderers of its own for every test, at more cost than most tests have.
UNUSED_RENDERERS = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess"


def pytest_configure(config):
    config.addinivalue_line("markers", "whole_browser: for a file with cross-site frames")


def pytest_itemcollected(item):
    if {"browser", "firefox"} & set(item.fixturenames):
        item.add_marker("browser")


@pytest.fixture(scope="module")
def fonts():
    """The same on every computer, so that its own fonts neither hide a fault nor cause one."""
    return USUAL


@pytest.fixture(scope="module")
def browser(request, fonts, tmp_path_factory):
    """Not for the whole session: Playwright's event loop would stop other tests' asyncio.run."""
    shell = not request.node.get_closest_marker("whole_browser") and shutil.which(SHELL)
    path, env = shell or program(*CHROMIUM_NAMES), fonts.environment(tmp_path_factory.mktemp("env"))
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        launch = partial(playwright.chromium.launch, executable_path=path, env=env)
        with launch(args=LEAN + ([] if shell else _whole_browsers_flags(launch))) as launched:
            yield launched


def _whole_browsers_flags(launch):
    with launch() as browser:
        system = browser.new_browser_cdp_session().send("SystemInfo.getInfo")
    # Only the last flag of a name counts, so ours must repeat Playwright's.
    disabled = re.search(r"--disable-features=\S+", system["commandLine"])[0]
    return [BLOCK_THIRD_PARTY_COOKIES, f"{disabled},{UNUSED_RENDERERS}"]


@pytest.fixture
def page(browser):
    """A tab of its own. A script error or a breach of the security policy fails the test."""
    context = browser.new_context(reduced_motion="reduce")
    context.set_default_timeout(20_000)
    faults = []
    context.on("weberror", lambda error: faults.append(str(error.error)))
    context.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    yield context.new_page()
    context.close()
    assert not faults
