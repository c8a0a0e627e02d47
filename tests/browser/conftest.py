"""One server and one browser for all the tests. Each module gets a notebook and a kernel."""

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.lab import QUICK_SONGS, Notebook, Server, launch_chromium

LONGEST = ("test_published.py", "test_real_life.py", "test_inputs.py")


def pytest_collection_modifyitems(items):
    """The longest files go first, so that the cores finish together."""
    items.sort(key=lambda item: item.path.parts[-2:] not in [("browser", one) for one in LONGEST])


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("lab"))
    yield server
    server.stop()


@pytest.fixture(scope="session")
def browser():
    # Playwright keeps an event loop running, so these tests run in processes of their own.
    with sync_playwright() as playwright:
        # By default, V8 compiles Pyodide's interpreter ten times over at each start.
        browser = launch_chromium(playwright, "--js-flags=--no-wasm-deopt")
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def notebook(server, browser):
    notebook = Notebook(server, browser)
    notebook.value(after=QUICK_SONGS)
    yield notebook
    notebook.close()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """When a test fails, say what each game on each page was showing."""
    report = yield
    if report.failed and (browser := getattr(item, "funcargs", {}).get("browser")):
        for page in [page for context in browser.contexts for page in context.pages]:
            shown = page.locator(".rhythmlab-game").evaluate_all(
                "(games) => games.map((game) => [game.dataset.state, game.innerText])"
            )
            report.sections.append(("games on the page", repr(shown)))
    return report
