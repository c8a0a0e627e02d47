"""What the drivers of Firefox and WebKit share."""

import os
import secrets
import shutil
import subprocess
import time
from contextlib import contextmanager

from tests.browser.lab import PATIENCE_MS, PROBE, count_stall, write_notebook

ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
ENTER = "\ue006"
"""WebDriver's names for a reference to an element, and for the key."""
NOTE_KEY_TIMES = """
window.pressed = [];
// One reading of the audio clock is rough, so take the median of the last half second's.
let readings = [];
const read = () => (probe.music() ? [...readings.slice(-30), probe.momentOf(0)] : []);
setInterval(() => (readings = read()), 16);
const zero = () => [...readings].sort((a, b) => a - b)[readings.length >> 1] ?? probe.momentOf(0);
addEventListener("keydown", (event) => event.code === "Space"
  && pressed.push(probe.music() ? (event.timeStamp - zero()) / 1000 : null), true);
"""


class Driver:
    """Somebody at JupyterLab. A subclass gives `navigate`, `run`, `click` and `press`."""

    def wait(self, condition):
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not self.run(f"return Boolean({condition})"):
            shown = "return document.querySelector('.rhythmlab-game')?.innerText"
            assert time.monotonic() < deadline, (condition, self.run(shown))
            time.sleep(0.02)

    def open_game(self, server, code):
        """Run `code` in a new notebook, and click the game that it shows."""
        name = secrets.token_hex(4)
        write_notebook(server.root / f"{name}.ipynb", code)
        self.navigate(f"{server.url}/lab/workspaces/{name}/tree/{name}.ipynb?token={server.token}")
        session = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session"
        self.wait(f"{session}?.kernel?.status === 'idle'")
        self.wait("!document.querySelector('#jupyterlab-splash')")
        self.run(PROBE.read_text() + "jupyterapp.commands.execute('notebook:run-cell');")
        self.wait("document.querySelector('[data-state=ready]')")
        self.click(".rhythmlab-stage")

    def start(self):
        self.press(ENTER)
        self.wait("document.querySelector('[data-state=playing]')")

    def play(self, times):
        """Press Space near each song time until the song ends. Gives the presses' true times."""
        self.run(NOTE_KEY_TIMES)
        for due in times:
            self._wait_in_play(f"probe.music() && performance.now() > probe.momentOf({due - 0.03})")
            self.press(" ")
        self._wait_in_play("document.querySelector('[data-state=finished]')")
        return self.run("return pressed")

    def _wait_in_play(self, condition):
        paused = "document.querySelector('[data-state=paused] .rhythmlab-banner:empty')"
        self.wait(f"({condition}) || {paused}")
        if self.run(f"return Boolean({paused})"):
            count_stall()
            self.start()
            self._wait_in_play(condition)


@contextmanager
def silent_speakers(folder):
    """An audio clock runs only with an output device. Gives the variables that lead to one."""
    if not shutil.which("pulseaudio"):  # The machine's own sound will have to do.
        yield {}
        return
    socket = f"module-native-protocol-unix socket={folder / 'socket'} auth-anonymous=1"
    # By default it takes two seconds of sound at a time, so a new stream's clock may stop.
    sink = "module-null-sink norewinds=1"
    command = ["pulseaudio", "-n", "--exit-idle-time=-1", "-L", sink, "-L", socket]
    private = dict.fromkeys(("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"), str(folder))
    with running(command, os.environ | private):
        yield {"PULSE_SERVER": f"unix:{folder / 'socket'}"}


@contextmanager
def running(command, environment=None, stdout=subprocess.DEVNULL):
    with subprocess.Popen(
        command, env=environment, stdout=stdout, stderr=subprocess.DEVNULL
    ) as one:
        try:
            yield one
        finally:
            one.terminate()
