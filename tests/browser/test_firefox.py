"""The core of the game in Firefox, driven through Mozilla's Marionette."""

import os
import shutil
import subprocess

import pytest
from marionette_driver import By, Wait
from marionette_driver.geckoinstance import DesktopInstance, GeckoInstance
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from mozprofile import Profile

import rhythmlab as rl
from tests.browser.lab import PATIENCE_MS, PROBE, free_port, write_notebook
from tests.browser.songs import play_cell

TIMES = [0.5, 1.5, 2.5]
NOTE_KEY_TIMES = """
window.pressed = [];
addEventListener("keydown", (event) => event.code === "Space"
  && pressed.push(probe.music() ? (event.timeStamp - probe.momentOf(0)) / 1000 : null), true);
"""


@pytest.fixture
def speakers(tmp_path_factory, monkeypatch):
    """Firefox's audio clock runs only with an output device, so give it a silent one."""
    if shutil.which("pulseaudio") is None:
        yield  # The machine's own sound system will have to do.
        return
    folder = tmp_path_factory.mktemp("sound")
    socket = f"module-native-protocol-unix socket={folder / 'socket'} auth-anonymous=1"
    command = ["pulseaudio", "-n", "--exit-idle-time=-1", "-L", "module-null-sink", "-L", socket]
    private = dict.fromkeys(("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"), str(folder))
    with subprocess.Popen(command, env=os.environ | private, stderr=subprocess.DEVNULL) as process:
        monkeypatch.setenv("PULSE_SERVER", f"unix:{folder / 'socket'}")
        yield
        process.terminate()


@pytest.fixture
def firefox(tmp_path, speakers):
    binary = shutil.which("firefox-esr") or shutil.which("firefox")
    if binary is None:
        pytest.skip("Firefox is not installed")
    port = free_port()
    quiet = {**GeckoInstance.required_prefs, **DesktopInstance.desktop_prefs}
    profile = Profile(str(tmp_path / "profile"), preferences=quiet | {"marionette.port": port})
    command = [binary, "--headless", "--marionette", "--no-remote", "--profile", profile.profile]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        client = Marionette(port=port)
        client.raise_for_port(timeout=120, check_process_status=False)
        client.start_session()
        yield client
    finally:
        process.terminate()
        process.wait(30)


def test_a_song_plays_in_firefox(server, firefox):
    def run(source):
        return firefox.execute_script(source, sandbox=None)

    def wait(condition):
        Wait(firefox, PATIENCE_MS / 1000, interval=0.02).until(
            lambda _: run(f"return Boolean({condition})")
        )

    def press(key):
        firefox.actions.sequence("key", "keyboard").key_down(key).key_up(key).perform()

    write_notebook(
        server.root / "f.ipynb", "import rhythmlab as rl\n" + play_cell(TIMES, title="fox")
    )
    firefox.navigate(f"{server.url}/lab/workspaces/firefox/tree/f.ipynb?token={server.token}")
    wait(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
    )
    wait("!document.querySelector('#jupyterlab-splash')")
    run(PROBE.read_text() + NOTE_KEY_TIMES + "jupyterapp.commands.execute('notebook:run-cell');")
    wait("document.querySelector('[data-state=ready]')")
    firefox.find_element(By.CSS_SELECTOR, ".rhythmlab-stage").click()
    press(Keys.ENTER)
    for due in TIMES:
        wait(f"probe.music() && performance.now() > probe.momentOf({due - 0.03})")
        press(Keys.SPACE)
    wait("document.querySelector('[data-state=finished]')")
    (saved,) = (server.root / "my-rhythmlab" / "plays").glob("*fox*")
    replay = rl.load_replay(saved)
    # One raw reading of Firefox's audio clock, which the probe takes, is good to about 10 ms.
    assert replay.time.tolist() == pytest.approx(run("return pressed"), abs=0.03)
    assert rl.judge(replay).counts["miss"] == 0
