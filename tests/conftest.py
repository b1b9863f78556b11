import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.needs import need
from tests.server import OPERATOR_TOKEN, Server
from texture_scale_app import workers

# The tests run in a process for each core, so threads would only contend.
workers.prepare_process()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One service for all tests that do not disturb it."""
    with Server(tmp_path_factory.mktemp("server"), workers=2) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    path = next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    need(path, "needs Chromium on PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    """A tab that knows the operator's token. It fails on a script error or a foreign request."""
    context = browser.new_context(
        viewport={"width": 1280, "height": 900},
        http_credentials={"username": "operator", "password": OPERATOR_TOKEN},
    )
    tab, problems = context.new_page(), []
    local = ("http://127.0.0.1:", "data:", "blob:", "file:")
    tab.on("pageerror", problems.append)
    tab.on("request", lambda sent: sent.url.startswith(local) or problems.append(sent.url))
    tab.on("console", lambda m: "Content Security Policy" in m.text and problems.append(m.text))
    yield tab
    context.close()
    assert problems == []
