"""The core of the game in Firefox, which also has real tabs to switch between."""

import pytest

import rhythmlab as rl
from tests.browser.firefox import BINARY, launch_firefox
from tests.browser.songs import play_cell

TIMES = [1.2, 1.6, 2.0]


@pytest.fixture
def firefox(tmp_path_factory):
    if BINARY is None:
        pytest.skip("Firefox is not installed")
    with launch_firefox(tmp_path_factory.mktemp("fox")) as firefox:
        yield firefox


NOTE_HIDING = """
document.addEventListener("visibilitychange", () => document.hidden && (localStorage.whileAway = [
  document.querySelector(".rhythmlab-game").dataset.state, probe.music() ? "sounding" : "silent"
]));
"""
NOTE_RISKY_CALLS = """
window.risky = [];
AudioContext.prototype.getOutputTimestamp = () => void risky.push("getOutputTimestamp");
Object.defineProperty(AudioContext.prototype, "outputLatency", {
  get: () => void risky.push("outputLatency"),
});
"""
"""Either can freeze Firefox, but too seldom for a test to wait for it."""


def visit_another_tab(firefox, server):
    """Give what the game's page was like once it had been hidden."""
    client, own_tab = firefox.client, firefox.client.current_window_handle
    firefox.run(NOTE_HIDING)
    client.switch_to_window(client.open("tab", focus=True)["handle"])
    client.navigate(f"{server.url}/no-such-page")  # Any page that shares the game's storage.
    firefox.wait("localStorage.whileAway")
    client.switch_to_window(own_tab)
    firefox.wait("!document.hidden")
    return firefox.run("return localStorage.whileAway")


def test_a_song_plays_in_firefox_and_waits_while_another_tab_is_in_front(server, firefox):
    firefox.open_game(server, "import rhythmlab as rl\n" + play_cell(TIMES, title="fox"))
    firefox.run(NOTE_RISKY_CALLS)
    firefox.start()
    firefox.wait("probe.music()")
    assert visit_another_tab(firefox, server) == "paused,silent"
    firefox.wait("document.querySelector('[data-state=paused] .rhythmlab-banner:empty')")
    firefox.start()
    pressed = firefox.play(TIMES)
    assert firefox.run("return [...new Set(risky)]") == []
    (saved,) = (server.root / "my-rhythmlab" / "plays").glob("*fox*")
    replay = rl.load_replay(saved)
    # One raw reading of Firefox's audio clock, which the probe takes, is good to about 10 ms.
    assert replay.time.tolist() == pytest.approx(pressed, abs=0.03)
    assert rl.judge(replay).counts["miss"] == 0
