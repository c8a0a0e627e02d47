"""A real Firefox, driven through Mozilla's Marionette."""

import os
import secrets
import shutil
import subprocess
from contextlib import ExitStack, contextmanager

from marionette_driver import By, Wait
from marionette_driver.geckoinstance import DesktopInstance, GeckoInstance
from marionette_driver.marionette import Marionette
from mozprofile import Profile

from tests.browser.lab import PATIENCE_MS, PROBE, free_port, write_notebook

BINARY = shutil.which("firefox-esr") or shutil.which("firefox")


class Firefox:
    """Somebody at JupyterLab in Firefox."""

    def __init__(self, client):
        self.client = client

    def run(self, source):
        return self.client.execute_script(source, sandbox=None)

    def wait(self, condition):
        waiting = Wait(self.client, PATIENCE_MS / 1000, interval=0.02)
        waiting.until(lambda _: self.run(f"return Boolean({condition})"))

    def press(self, key):
        self.client.actions.sequence("key", "keyboard").key_down(key).key_up(key).perform()

    def open_game(self, server, code):
        """Run `code` in a new notebook, and click the game that it shows."""
        name = secrets.token_hex(4)
        write_notebook(server.root / f"{name}.ipynb", code)
        address = f"lab/workspaces/{name}/tree/{name}.ipynb?token={server.token}"
        self.client.navigate(f"{server.url}/{address}")
        session = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session"
        self.wait(f"{session}?.kernel?.status === 'idle'")
        self.wait("!document.querySelector('#jupyterlab-splash')")
        self.run(PROBE.read_text() + "jupyterapp.commands.execute('notebook:run-cell');")
        self.wait("document.querySelector('[data-state=ready]')")
        self.client.find_element(By.CSS_SELECTOR, ".rhythmlab-stage").click()


@contextmanager
def launch_firefox(folder, preferences=()):
    port = free_port()
    quiet = {**GeckoInstance.required_prefs, **DesktopInstance.desktop_prefs}
    wanted = quiet | {"marionette.port": port} | dict(preferences)
    profile = Profile(str(folder / "profile"), preferences=wanted)
    command = [BINARY, "--headless", "--marionette", "--no-remote", "--profile", profile.profile]
    environment = dict(os.environ)
    with ExitStack() as running:
        if shutil.which("pulseaudio"):  # Otherwise the machine's own sound will have to do.
            running.enter_context(_silent_speakers(folder))
            environment["PULSE_SERVER"] = f"unix:{folder / 'socket'}"
        running.enter_context(_process(command, environment))
        client = Marionette(port=port)
        client.raise_for_port(timeout=120, check_process_status=False)
        client.start_session()
        yield Firefox(client)


def _silent_speakers(folder):
    """Firefox's audio clock runs only with an output device."""
    socket = f"module-native-protocol-unix socket={folder / 'socket'} auth-anonymous=1"
    command = ["pulseaudio", "-n", "--exit-idle-time=-1", "-L", "module-null-sink", "-L", socket]
    private = dict.fromkeys(("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"), str(folder))
    return _process(command, os.environ | private)


@contextmanager
def _process(command, environment):
    nowhere = subprocess.DEVNULL
    with subprocess.Popen(command, env=environment, stdout=nowhere, stderr=nowhere) as process:
        try:
            yield
        finally:
            process.terminate()
