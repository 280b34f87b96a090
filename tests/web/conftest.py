import os
import shutil

import pytest

# The headless shell is the same browser without its windows, and takes half the time.
_BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
_NO_FORECASTS = "if (location.search.includes('token')) localStorage.forecast = 'off'"
_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


@pytest.fixture(scope="package")
def browser():
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _BROWSERS)), None)
    if not path:
        reason = (
            "the browser tests need Chromium or Chrome: install one, such as Debian's "
            "chromium-headless-shell, or give its path, as "
            "`CHROMIUM=/path/to/chrome make test-slow`"
        )
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=_QUIET)


@pytest.fixture
def visit(browser):
    """Opens a page in a fresh profile, or `beside` another.

    A script error or a breach of the CSP fails the test.
    """
    contexts, faults = [], []

    def note(message):
        # Tests kill the server and drop requests on purpose, and the browser reports those too.
        lost = message.text.startswith(("Failed to load resource", "WebSocket connection to"))
        if message.type == "error" and not lost:
            faults.append(message.text)

    def open_page(url, beside=None, forecasts=False, **options):
        if not beside:
            contexts.append(browser.new_context(**options))
            if not forecasts:  # each would keep a core busy
                contexts[-1].add_init_script(_NO_FORECASTS)
        page = (beside.context if beside else contexts[-1]).new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", note)
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
