"""Chromium, Firefox and WebKit, each driven through its WebDriver."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from selenium import webdriver
from selenium.common import exceptions
from selenium.webdriver.support.wait import WebDriverWait

from tests.chromium import missing

NAMES = ("chromium", "firefox", "webkit")
PATIENCE = 90


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or missing(" or ".join(names))


@contextmanager
def _display():
    """WebKit has no headless mode."""
    command = [program("Xvfb"), "-displayfd", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


@contextmanager
def driven(name):
    """Every program is named, so that Selenium looks for none on the network."""
    if name == "chromium":
        options = webdriver.ChromeOptions()
        options.binary_location = program(os.environ.get("CHROMIUM", "chromium"))
        for argument in ("--headless", "--no-sandbox", "--disable-background-networking"):
            options.add_argument(argument)
        with webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver"))) as driver:
            yield Reader(driver, name)
    elif name == "firefox":
        options = webdriver.FirefoxOptions()
        options.binary_location = program("firefox-esr", "firefox")
        options.add_argument("-headless")
        with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
            yield Reader(driver, name)
    else:
        options = webdriver.WebKitGTKOptions()
        found = Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser")
        options.binary_location = str(next(found, None) or missing("WebKitGTK's MiniBrowser"))
        options.add_argument("--automation")
        with _display() as display:
            environment = os.environ | {"DISPLAY": display, "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
            service = webdriver.WebKitGTKService(program("WebKitWebDriver"), env=environment)
            with webdriver.WebKitGTK(options, service) as driver:
                yield Reader(driver, name)


class Reader:
    def __init__(self, driver, name):
        self.driver, self.name = driver, name
        driver.set_script_timeout(PATIENCE)

    def until(self, condition):
        changing = [exceptions.StaleElementReferenceException, exceptions.JavascriptException]
        return WebDriverWait(self.driver, PATIENCE, 0.1, changing).until(lambda _: condition())

    def run(self, body, *arguments):
        """Runs the body of an async function, where the page's own top-level names are in reach."""
        return self.driver.execute_script(f"return (async () => {{ {body} }})()", *arguments)

    def shown(self, selector):
        script = """return [...document.querySelectorAll(arguments[0])]
          .filter((element) => element.getClientRects().length)"""
        return self.run(script, selector)

    def find(self, selector, index=0):
        return self.until(lambda: self.shown(selector)[index:])[0]

    def text(self, selector="main"):
        return " ".join(self.run("return arguments[0].innerText", self.find(selector)).split())

    def sees(self, words, selector="main"):
        return self.until(lambda: words in self.text(selector))

    def click(self, element):
        # A test's presses come as fast as a double tap, which the page would drop.
        self.run("arguments[0].scrollIntoView({ block: 'center' }); lastTap = null", element)
        element.click()

    def press(self, words):
        script = """return [...document.querySelectorAll("button")].find((button) =>
          button.getClientRects().length && button.innerText.includes(arguments[0]))"""
        self.click(self.until(lambda: self.run(script, words)))

    def go(self, words):
        """Presses a button, and waits for the screen that it leads to."""
        self.run("document.querySelector('main > *').classList.add('old')")
        self.press(words)
        self.until(lambda: self.run("return !document.querySelector('main > .old')"))

    def reload(self):
        """As a student does. Firefox's driver would bypass the service worker."""
        self.run("window.old = true; setTimeout(() => location.reload())")
        self.until(lambda: self.run("return !window.old && document.readyState === 'complete'"))

    def engine_is(self, status):
        script = "return document.documentElement.dataset.engine"
        self.until(lambda: self.run(script) in ("ready", "failed"))
        assert self.run(script) == status
