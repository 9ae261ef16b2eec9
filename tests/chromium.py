"""A real browser. Without one a test skips, but in CI it fails."""

import os
import shutil

import pytest


def missing(what):
    if os.environ.get("CI") == "true":
        pytest.fail(f"CI needs {what}")
    pytest.skip(f"needs {what}")


def launched():
    path = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    if not path:
        missing("Chromium, as `chromium` on PATH or named in $CHROMIUM")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        missing("Playwright")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()
