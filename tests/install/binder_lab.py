"""The last step of `python -m tools.deploy.binder`, which makes the environment that this needs."""

import os
import urllib.request
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.first_play import play_the_first_notebook
from tests.browser.hand_in_trip import round_trip
from tests.browser.lab import Server, launch_chromium


def test_binders_lab_opens_the_first_notebook_and_plays_it(tmp_path):
    prefix = Path(os.environ["NB_PYTHON_PREFIX"])
    server = Server(tmp_path, [prefix / "bin" / "jupyter-lab"], cwd=os.environ["REPO_DIR"])
    try:
        with urllib.request.urlopen(f"{server.url}/?token={server.token}") as page:
            assert "/lab/tree/01-play.ipynb" in page.url
        shown = [entry["name"] for entry in server.api("contents")["content"]]
        assert "01-play.ipynb" in shown and "solutions" not in shown
        assert "rhythmlab.server | extension was successfully loaded" in server.log.read_text()
        with sync_playwright() as playwright:
            browser = launch_chromium(playwright)
            ran = play_the_first_notebook(server, browser)
            round_trip(server, browser, Path(os.environ["REPO_DIR"], "notebooks"))
        assert Path(ran).is_relative_to(prefix)
    finally:
        server.stop()
