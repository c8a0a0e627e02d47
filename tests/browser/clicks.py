"""A song of bare clicks, and a player who presses as each one leaves the audio graph."""

from pathlib import Path

import numpy as np
import soundfile

LISTENER = Path(__file__).with_name("listener.js").read_text()


def write_click_song(folder, ending, times, late=0.0, rate=44_100):
    """A chart, and wav, ogg or mp3 music with a click `late` after each note. Gives its name."""
    wave = np.zeros(round((max(times) + 2.1) * rate), dtype=np.float32)
    for time in times:
        wave[round((time + late) * rate) :][:400] = (
            0.8 * np.cos(np.arange(400) * 0.15) * np.linspace(1, 0, 400)
        )
    with soundfile.SoundFile(folder / f"clicks.{ending}", "w", rate, 1) as file:
        for start in range(0, len(wave), rate):
            file.write(wave[start : start + rate])
    (folder / "clicks.csv").write_text("time,type\n" + "".join(f"{t},jump\n" for t in times))
    (folder / "clicks.toml").write_text(f'music = "clicks.{ending}"\n')
    return "clicks.csv"


def press_on_clicks(notebook, times):
    """Play the ready game by ear alone, and give the errors that it reports, in ms."""
    notebook.page.evaluate("clicks.length = 0")
    notebook.start()
    heard = (
        """(i) => performance.now() >= clicks[i] && (performance.timeOrigin + clicks[i]) / 1000"""
    )
    for i, time in enumerate(times):
        wait = notebook.page.wait_for_function
        moment = wait(heard, arg=i, polling=4, timeout=(time + 60) * 1000).json_value()
        notebook.key("Space", timestamp=moment)
        notebook.key("Space", down=False)
    notebook.game("finished")
    return notebook.value("game.result.errors_ms.tolist()")
