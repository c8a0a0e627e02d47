"""The same scenes and presses on our widget and on the usual loop, over three links.

A real JupyterLab and Chromium, with a relay between them. It takes about a quarter of an hour,
and needs a quiet machine. The presses are those of a simulated player.
"""

import argparse
import os
import statistics
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

import rhythmlab as rl
from benchmarks.links.figures import figures
from benchmarks.links.hud import hud_delays
from benchmarks.links.scenes import SONG
from tests.browser.clicks import LISTENER, press_on_clicks, write_click_song
from tests.browser.lab import Notebook, Server, launch_chromium
from tests.browser.relay import Relay

LINKS = {"none": (0, 0, 0), "150±60": (0.15, 0.06, 0), "300±100+stall": (0.3, 0.1, 1)}
"""Round trip, jitter and one stall, in seconds."""
SCENES = {"game": "RealGame", "learner": "LearnersScene"}
EXTRAS = ("hud", "ready", "ear")
KEYS = ("Space", "ArrowDown", "ArrowRight")
WATCHER = Path(__file__).with_name("watcher.js").read_text()
UNTIL = """(time) => probe.music() ? probe.momentOf(time) - performance.now()
  : document.querySelector(":focus[data-state=paused]") ? null : Infinity"""


def presses(seconds):
    """Some of the song's notes, far enough apart to tell whose answer is whose, 45 ms SD off."""
    chart, random, chosen = rl.load_chart(SONG), np.random.default_rng(0), [(0, 0)]
    for due, lane in zip(chart.time, chart.lane.tolist(), strict=True):
        if chosen[-1][0] + 0.5 < due < seconds:
            chosen.append((due + np.clip(random.normal(0, 45), -130, 130) / 1000, lane))
    return chosen[1:]


def wait_until(notebook, song_time):
    """Sleep outside the page, so as not to load it. A pause is resumed, as a player would."""
    while (left := notebook.page.evaluate(UNTIL, song_time)) is None or left > 0:
        if left is None:
            notebook.resume()
        else:
            time.sleep(left / 1000 if left < 250 else 0.1)
            if left < 250:
                return


def cpu_seconds(notebook):
    return sum(psutil.Process(notebook.value("os.getpid()")).cpu_times()[:2])


def open_notebook(server, browser, url=None, **options):
    notebook = Notebook(server, browser, url=url, **options)
    top = str(Path(__file__).parents[2])
    notebook.value(after=f"import os, sys; sys.path.insert(0, {top!r}); import rhythmlab as rl")
    return notebook


def one_play(server, browser, scene, loop, link, seconds):
    relay = Relay(server.port)
    notebook = open_notebook(server, browser, relay.url)
    notebook.value(after="from benchmarks.links import scenes, usual")
    maker = "rl.play" if loop == "ours" else "usual.UsualLoop"
    notebook.run(f"scene = scenes.{SCENES[scene]}()\ngame = {maker}(scene)\ngame")
    notebook.page.locator(".jp-OutputArea canvas").click()
    if loop == "usual":
        notebook.value("game.load()")
    time.sleep(4)
    relay.round_trip, relay.jitter, stall = LINKS[link]
    notebook.page.evaluate(WATCHER)
    notebook.page.keyboard.press("Enter")
    wait_until(notebook, 0.5)
    before = time.monotonic(), cpu_seconds(notebook), relay.bytes
    plan = presses(seconds)
    for i, (song_time, lane) in enumerate(plan):
        while notebook.page.evaluate("log.keys.length") == i:  # Again, if a pause came first.
            wait_until(notebook, song_time)
            notebook.key(KEYS[lane], key=KEYS[lane].replace("Space", " "))
            time.sleep(0.06)
            notebook.key(KEYS[lane], down=False)
        if i == len(plan) // 2:
            relay.stall(stall)
    wait_until(notebook, seconds + 1.5)
    elapsed, sent = time.monotonic() - before[0], relay.bytes - before[2]
    cpu = cpu_seconds(notebook) - before[1]
    log, sounds = notebook.page.evaluate("(log.isOver = true) && [log, probe.sounds]")
    notebook.page.keyboard.press("Escape")
    time.sleep(2)
    kernel = psutil.Process(notebook.value("os.getpid()"))
    time.sleep(0.5)
    idle = kernel.cpu_percent(interval=2)
    stamps, lanes = notebook.value("scene.stamps"), [lane for _, lane in plan]
    if loop == "usual":
        notebook.value("game.task.cancelled() or game.task.result()")  # Raises if the loop failed.
    notebook.close()
    relay.close()
    row = {"scene": scene, "link": link, "loop": loop}
    row |= figures(log, sounds, stamps, lanes, is_calibrated=loop == "usual")
    return row | {"CPU %": 100 * cpu / elapsed, "paused CPU %": idle, "kB/s": sent / elapsed / 1000}


def ready_times(server, browser):
    notebook = open_notebook(server, browser)
    for song in ("first-steps", *rl.bundled_songs()):
        notebook.command("notebook:clear-all-cell-outputs")
        began = time.monotonic()
        notebook.run(f"rl.play({song!r})")
        notebook.page.wait_for_function("document.querySelector('[data-state=ready]')", polling=5)
        yield time.monotonic() - began
        time.sleep(1)
    notebook.close()


def errors_by_ear(server, browser):
    times = [1, 2, 3, 4, 5, 180, 181, 182, 183, 184]
    notebook = open_notebook(server, browser, scripts=[LISTENER])
    notebook.run(f"game = rl.play({write_click_song(server.root, 'ogg', times)!r})\ngame")
    errors = press_on_clicks(notebook, times)
    notebook.close()
    return errors[:5], errors[5:]


def print_row(cells):
    texts = [f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells]
    print("|", " | ".join(text.replace("nan", "") for text in texts), "|", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", nargs="*", choices=SCENES, default=SCENES)
    parser.add_argument("--links", nargs="*", choices=LINKS, default=LINKS)
    parser.add_argument("--loops", nargs="*", choices=("ours", "usual"), default=("ours", "usual"))
    parser.add_argument("--extras", nargs="*", choices=EXTRAS, default=EXTRAS)
    parser.add_argument("--seconds", type=float, default=30, help="of the song, in each play")
    parser.add_argument("--stock", action="store_true", help="leave out our server extension")
    options = parser.parse_args()
    print(f"{os.cpu_count()} cores, load {psutil.getloadavg()[0]:.1f} at the start\n")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        server = Server(folder, [sys.executable, "-m", "jupyterlab"] if options.stock else None)
        try:
            browser, columns = launch_chromium(playwright), []
            for scene, link, loop in product(options.scenes, options.links, options.loops):
                row = one_play(server, browser, scene, loop, link, options.seconds)
                if not columns:
                    columns = list(row)
                    print_row(columns)
                    print_row(["---"] * len(columns))
                print_row([row.get(column, "") for column in columns])
            if "hud" in options.extras:
                print("\nAt 300 ± 100 ms, from its cause to being drawn: median, worst")
                for name, delays in hud_delays(server, browser).items():
                    print_row([name, np.median(delays), max(delays)])
            if "ready" in options.extras:
                cold, *warm = ready_times(server, browser)
                print(f"\nCell to ready: {cold:.2f} s the first time, then", end=" ")
                print(f"{statistics.median(warm):.2f} s (median), {max(warm):.2f} s at worst.")
            if "ear" in options.extras:
                start, later = (max(errors, key=abs) for errors in errors_by_ear(server, browser))
                print(
                    f"\nA press on a click, worst of five: {start:+.2f} ms at the start,", end=" "
                )
                print(f"{later:+.2f} ms three minutes in.")
        finally:
            server.stop()


main()
