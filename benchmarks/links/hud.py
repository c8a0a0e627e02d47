"""How soon the score, the combo, the error bar, a miss and a hold's release show on a slow link."""

import time

import numpy as np

from tests.browser.lab import Notebook
from tests.browser.relay import Relay
from tests.browser.songs import play_cell

ROUNDS, ROUND_SECONDS = 8, 3.007
NOTES = [(0.0, None), (0.5, None), (1.0, None), (1.5, None), (2.0, 2.8)]
"""In each round three taps are hit, one is missed, and a hold is released too early."""
NOTE_WHAT_IS_DRAWN = """() => {
  const canvas = CanvasRenderingContext2D.prototype;
  const { reset, fillText, fillRect } = canvas;
  window.log = { keys: [], pictures: [] };
  for (const type of ["keydown", "keyup"]) {
    addEventListener(type, (event) => log.keys.push(event.timeStamp), true);
  }
  const note = (name, value) => Object.assign(log.pictures.at(-1) ?? {}, { [name]: value });
  canvas.reset = function () {
    log.pictures.push({ moment: performance.now() });
    return reset.call(this);
  };
  canvas.fillText = function (text, ...place) {
    if (/^[A-Z]+$/.test(text)) note("word", text);
    if (/^[\\d,]+$/.test(text)) note(this.textAlign === "right" ? "score" : "combo", text);
    return fillText.call(this, text, ...place);
  };
  canvas.fillRect = function (x, y, width, height) {
    const { a, e } = this.getTransform();
    if (width === 2 && height === 20) note("tick", Math.round((x + e / a) / 5));
    return fillRect.call(this, x, y, width, height);
  };
}"""


def hud_delays(server, browser):
    """Milliseconds from each cause to the first picture that is drawn differently for it."""
    starts = 1 + ROUND_SECONDS * np.arange(ROUNDS)
    times = [float(start + at) for start in starts for at, _ in NOTES]
    ends = [end and float(start + end) for start in starts for _, end in NOTES]
    relay = Relay(server.port)
    notebook = Notebook(server, browser, url=relay.url)
    notebook.run("import rhythmlab as rl\n" + play_cell(times, end=ends))
    notebook.game()
    time.sleep(1)
    relay.round_trip, relay.jitter = 0.3, 0.1
    notebook.start()
    notebook.wait_for_song(0)
    notebook.page.evaluate(NOTE_WHAT_IS_DRAWN)
    misses = []
    for start in starts:
        for down, up in ((-0.05, 0.1), (0.55, 0.6), (0.95, 1.1), (2.05, 2.4)):
            for at, is_down in ((down, True), (up, False)):
                notebook.wait_for_song(start + at)
                notebook.key("Space", is_down)
        misses.append(notebook.page.evaluate("(time) => probe.momentOf(time)", start + 1.7))
    time.sleep(1)
    log = notebook.page.evaluate("log")
    notebook.close()
    relay.close()
    keys, pictures = np.reshape(log["keys"], (ROUNDS, 4, 2)), log["pictures"]
    presses = keys[:, :, 0]
    causes = {
        "Score": ("score", presses.ravel()),
        "Combo": ("combo", presses[:, 1:3].ravel()),
        "Error bar": ("tick", presses.ravel()),
        "Miss": ("word", misses),
        "Hold release": ("word", keys[:, 3, 1]),
    }
    return {
        name: [_delay(pictures, part, moment) for moment in moments]
        for name, (part, moments) in causes.items()
    }


def _delay(pictures, part, moment):
    before = next(one for one in reversed(pictures) if one["moment"] < moment - 40).get(part)
    later = (one for one in pictures if one["moment"] > moment - 40)
    return next(one for one in later if one.get(part, before) != before)["moment"] - moment
