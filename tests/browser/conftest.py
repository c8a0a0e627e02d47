"""One server and one browser for all the tests. Each module gets a notebook and a kernel."""

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.lab import Notebook, Server, launch_chromium


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("lab"))
    yield server
    server.stop()


@pytest.fixture(scope="module")
def browser():
    # Playwright keeps an event loop running, which other tests must not find.
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def notebook(server, browser):
    notebook = Notebook(server, browser)
    notebook.value(after="import rhythmlab as rl")
    yield notebook
    notebook.close()
