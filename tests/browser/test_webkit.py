"""A song in WebKit, the engine of Safari. Its sound and graphics are Linux's, not Apple's."""

import pytest

import rhythmlab as rl
from tests.browser.songs import play_cell
from tests.browser.webkit import IS_INSTALLED, launch_webkit

TIMES = [1.2, 1.6, 2.0]
"""WebKitGTK's audio clock steps by 60 ms as the music starts, and the probe is slow to follow."""


@pytest.mark.skipif(not IS_INSTALLED, reason="WebKitWebDriver, Xvfb or PulseAudio is missing")
def test_a_song_plays_in_webkit(server, tmp_path_factory):
    with launch_webkit(tmp_path_factory.mktemp("kit")) as webkit:
        webkit.open_game(server, "import rhythmlab as rl\n" + play_cell(TIMES, title="webkit"))
        webkit.start()
        pressed = webkit.play(TIMES)
    (saved,) = (server.root / "my-rhythmlab" / "plays").glob("*webkit*")
    assert rl.load_replay(saved).time.tolist() == pytest.approx(pressed, abs=0.03)
