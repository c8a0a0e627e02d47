"""Does the game follow a fast display? Firefox, told to refresh at each rate, on a local link.

It counts, from outside the widget, the browser's refreshes and those that show a new picture.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from marionette_driver.keys import Keys

from tests.browser.firefox import launch_firefox
from tests.browser.lab import Server

RATES = (60, 120, 144)
SECONDS = 15
CELL = f"""
import sys; sys.path.insert(0, {str(Path(__file__).parents[1])!r})
import rhythmlab as rl
from benchmarks.links import scenes
rl.play(scenes.%s())
"""
WATCHER = Path(__file__).with_name("links").joinpath("watcher.js").read_text().rstrip(";\n")


def refreshes(server, folder, scene, rate):
    with launch_firefox(folder, {"layout.frame_rate": rate}) as firefox:
        firefox.open_game(server, CELL % scene)
        time.sleep(10)  # A Firefox that has just started is busy with itself.
        firefox.run(f"({WATCHER})()")
        firefox.press(Keys.ENTER)
        firefox.wait("probe.music() && performance.now() > probe.momentOf(0.5)")
        firefox.run("log.refreshes = []")
        time.sleep(SECONDS)
        return firefox.run("return log.refreshes.map((one) => [one.moment, one.picture])")


def main():
    print("| Scene | Display, Hz | Refreshes a second | With a new picture, % |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as top:
        server = Server(top)
        try:
            for scene in sys.argv[1:] or ("RealGame", "LearnersScene"):
                for rate in RATES:
                    folder = Path(tempfile.mkdtemp(dir=top))
                    moments, pictures = np.transpose(refreshes(server, folder, scene, rate))
                    given, new = 1000 / np.diff(moments).mean(), np.mean(np.diff(pictures) != 0)
                    print(f"| {scene} | {rate} | {given:.0f} | {100 * new:.1f} |", flush=True)
        finally:
            server.stop()


main()
