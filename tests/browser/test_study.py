"""The two examples, shortened, from their published pages to their figures."""

import json
import os
import runpy
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import numpy as np
import pytest

import rhythmlab as rl
from rhythmlab.cli import main
from rhythmlab.publishing.game_page import runtime
from tests.browser.site import QUICK_SONGS, FileServer, Visitor, build_once

WINDOW = {"width": 700, "height": 420}
EXAMPLES = Path(__file__).parents[2] / "examples"
STORED = """async (add) => {
  const answer = (request) => new Promise((go) => (request.onsuccess = () => go(request.result)));
  const database = await answer(indexedDB.open("/home/_study_"));
  const files = database.transaction("FILE_DATA", "readwrite").objectStore("FILE_DATA");
  if (add) files.put({ timestamp: new Date(), mode: 0o100666, contents: new Uint8Array(1) }, add);
  return answer(files.getAllKeys());
}"""
"""The files that the page keeps in the browser, after adding one."""


@pytest.fixture
def files(tmp_path, monkeypatch):
    build_once(runtime)
    monkeypatch.chdir(tmp_path)
    # A browser is about to play these on Pyodide anyway.
    monkeypatch.setattr("rhythmlab.publishing.game_files.try_on_pyodide", lambda *_: None)
    server = FileServer(tmp_path / "www")
    yield server
    server.stop()


@pytest.fixture
def datapipe():
    """Stands in for DataPipe, on loopback. It fails once, and then answers as DataPipe does."""

    class Handler(BaseHTTPRequestHandler):
        def do_OPTIONS(self):
            self.answer(204)

        def do_POST(self):
            server.posts.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            is_first = len(server.posts) == 1
            self.answer(500 if is_first else 201)
            self.wfile.write(b'{"error": "DATA_PERSIST_ERROR"}' if is_first else b"{}")

        def answer(self, status):
            self.send_response(status)
            self.send_header("Access-Control-Allow-Origin", "*")
            self.send_header("Access-Control-Allow-Headers", "Content-Type")
            self.end_headers()

        def log_message(self, *_):
            pass

    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.posts, server.url = [], f"http://127.0.0.1:{server.server_port}/api/data/"
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def publish(name, changes):
    code = (EXAMPLES / name).read_text(encoding="utf-8")
    for old, new in changes.items():
        assert old in code
        code = code.replace(old, new)
    Path(name).write_text(QUICK_SONGS + code, encoding="utf-8")
    assert main(["publish", name, "-o", "www/study"]) == 0
    Path(name).write_text(code, encoding="utf-8")
    return runpy.run_path(name)


def see(visitor, words):
    visitor.page.get_by_text(words).first.wait_for(state="attached")
    if folder := os.environ.get("SCREENSHOTS"):
        visitor.page.screenshot(path=Path(folder, f"study {words}.png"))


def begin(visitor, heading):
    see(visitor, heading)
    visitor.game("ready")
    visitor.page.keyboard.press("Enter")  # The page gives the game the keyboard by itself.
    visitor.game("playing")


def test_the_playtest_outlasts_a_reload_and_ends_in_rules_and_a_figure(files, browser):
    rl.Chart.from_notes([1, 1.4, 1.8, 2.2]).save("short.csv")
    shorter = {'"rooftop-rain", "mirror-ball", "pixel-chase"': '"short.csv"'}
    # The page's snapshot of Python has imported random, but not email, which reads docstrings.
    shorter["import rhythmlab"] = (
        "import email.message, random\nprint(random.random())\nimport rhythmlab"
    )
    example = publish("playtest.py", shorter | {'"first-steps"': '"short.csv"', "20)": "1.2)"})
    visitor = Visitor(browser, files, "study/?id=Ana", viewport=WINDOW)
    drawn = []
    visitor.page.on("console", lambda line: drawn.append(line.text))
    see(visitor, "We keep your presses")
    assert visitor.page.evaluate(STORED, "/home/_study_/from another tab")
    visitor.page.get_by_role("button", name="I agree").click()
    begin(visitor, "Trial 1 of 2")
    see(visitor, "Trial 2 of 2")
    visitor.page.wait_for_timeout(300)  # The browser writes its storage a moment later.
    assert "/home/_study_/from another tab" in visitor.page.evaluate(STORED)
    visitor.page.reload()
    visitor.page.get_by_role("button", name="Full screen").click()
    begin(visitor, "Trial 2 of 2")
    visitor.play([(1.01, "Space"), (1.37, "Space"), (1.86, "Space")])
    see(visitor, "Your completion code")
    visitor.page.locator(".rhythmlab-lab:not([popover], :fullscreen)").wait_for()
    with visitor.page.expect_download() as download:
        visitor.page.get_by_role("button", name="Download your data").click()
    name = download.value.suggested_filename
    download.value.save_as(Path("people", name))
    assert name.removesuffix(".json").rpartition("_")[2] in visitor.page.inner_text("body")
    assert (visitor.elsewhere, visitor.page_errors) == ([], [])
    visitor.close()
    assert len({text for text in drawn if text.startswith("0.")}) == 2  # Chance is new each time.

    ana = rl.hit_table("people").query("player == 'Ana' and not practice")
    assert list(ana.error_ms) == pytest.approx([10, -30, 60, np.nan], abs=4, nan_ok=True)
    example["study"].simulate([rl.Bot(sd_ms=sd) for sd in range(20, 70, 2)], "people")
    grades, _ = example["decide"]("people").axes
    assert grades.get_xticklabels()[-1].get_text() == "everyone\nn = 26"


def test_the_tapping_study_goes_to_datapipe_and_ends_in_a_response(files, browser, datapipe):
    changes = {
        "30, 18, 0.5": "8, 5, 0.3",
        "[-50, 50, -50, 50]": "[50]",
        '[{"task": jumping(0), "practice": True}]': "[]",
        "/ 1000)": "/ 1000, feedback_ms=400)",
        "    consent=": f'    datapipe="abc", datapipe_url="{datapipe.url}", consent=',
    }
    example = publish("tapping_study.py", changes)
    visitor = Visitor(browser, files, "study/?PROLIFIC_PID=5f3a", viewport=WINDOW)
    visitor.context.route(datapipe.url, lambda route: route.continue_())
    see(visitor, "through DataPipe")
    visitor.page.get_by_role("button", name="I agree").click()
    begin(visitor, "Trial 1 of 1")
    taps = 1.48 + 0.3 * np.arange(8) + [0, 0, 0, 0, 0, 0, 0.03, 0.04]
    visitor.play([(time, "Space") for time in taps.tolist()])
    see(visitor, "was not sent")
    visitor.page.get_by_role("button", name="Send again").click()
    see(visitor, "has been sent")
    track, *answers = visitor.page.evaluate("probe.sounds")
    assert (visitor.elsewhere, visitor.page_errors) == ([], [])
    visitor.close()

    _, sent = datapipe.posts
    assert (sorted(sent), sent["experimentID"]) == (["data", "experimentID", "filename"], "abc")
    assert "Chrome" in json.loads(sent["data"])["browser"]["name"]
    Path("people").mkdir()
    Path("people", sent["filename"]).write_text(sent["data"])
    (trial,) = rl.load_trials("people").values()
    heard = [sound["when"] - track["when"] + track["offset"] for sound in answers]
    assert list(trial.feedback) == pytest.approx(heard, abs=0.003)
    assert np.median(trial.feedback - trial.taps) == pytest.approx(0.4, abs=1e-5)
    _, response = example["analyse"]("people").axes[0].lines
    assert list(response.get_ydata()[5:]) == pytest.approx([-50, -20, -10], abs=4)
