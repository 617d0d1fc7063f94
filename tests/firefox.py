"""Headless Firefox, through Selenium, since Playwright drives only its own build of it."""

import subprocess

import pytest
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from tests.programs import program

SECONDS = 60


class Firefox:
    """One tab. Each method waits for what it needs."""

    def __init__(self, driver, pdf):
        self.driver, self._pdf = driver, pdf

    def until(self, condition):
        wait = WebDriverWait(self.driver, SECONDS, 0.1, ignored_exceptions=[WebDriverException])
        return wait.until(lambda _: condition())

    def open(self, address, frame=None):
        self.driver.get(address)
        if frame:
            self.driver.switch_to.frame(self.find(f"[name={frame}]"))

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def find(self, selector):
        def shown():
            found = self.all(selector)
            # Selenium does not wait for a frame's styles and scripts, which decide what is shown.
            is_loaded = self.driver.execute_script("return document.readyState") == "complete"
            return is_loaded and [each for each in found if each.is_displayed()]

        return self.until(shown)[0]

    def click(self, selector):
        self.until(lambda: self.find(selector).click() or True)

    def select(self, selector, value):
        Select(self.find(selector)).select_by_value(value)

    def type(self, keys):
        webdriver.ActionChains(self.driver).send_keys(keys).perform()

    def expect(self, selector, text):
        self.until(lambda: any(text in each.text for each in self.all(selector)))

    def printed(self, button):
        """The text that a button prints, with the browser's own headers and footers."""
        self._pdf.unlink(missing_ok=True)
        self.click(button)
        self.until(lambda: self._pdf.exists() and b"%%EOF" in self._pdf.read_bytes())
        return subprocess.check_output([program("pdftotext"), self._pdf, "-"], text=True)


@pytest.fixture(scope="module")
def firefox(fonts, tmp_path_factory):
    folder = tmp_path_factory.mktemp("firefox")
    pdf = folder / "printed.pdf"
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    preferences = {
        "layout.css.field-sizing.enabled": False,
        "network.cookie.cookieBehavior": 5,  # as users have it: a frame's cookies are partitioned
        "print.always_print_silent": True,
        "print_printer": "Mozilla Save to PDF",
        "print.printer_Mozilla_Save_to_PDF.print_to_file": True,
        "print.printer_Mozilla_Save_to_PDF.print_to_filename": str(pdf),
        "ui.prefersReducedMotion": 1,
    }
    for name, value in preferences.items():
        options.set_preference(name, value)
    service = webdriver.FirefoxService(program("geckodriver"), env=fonts.environment(folder))
    with webdriver.Firefox(options, service) as driver:
        driver.set_window_size(1280, 900)
        yield Firefox(driver, pdf)
