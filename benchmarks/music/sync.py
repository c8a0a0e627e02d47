"""Each human chart's lag, as it is and with its notes moved, beside that of the whole recording."""

import time

import numpy as np
import pandas as pd

from rhythmlab.chart import AudioFile, Chart
from rhythmlab.music import measure_sync

SHIFTS_MS = (0, -45, 12, 30)


def report(recordings):
    rows = []
    for song in recordings:
        # A rendered piece has no chart, so it gets a note on each beat.
        music = AudioFile(song.name, lambda song=song: song.sound.data)
        charts = song.charts or [Chart.from_notes(song.beats, music=music)]
        known = _whole_song_lag(song.sound, np.unique(max(charts, key=len).time))
        for chart in charts:
            for shift in SHIFTS_MS:
                moved = chart.with_notes(chart.time - shift / 1000, chart.lane)
                start = time.process_time()
                lag, source = measure_sync(moved)
                error = abs(lag - known - shift) if source == "audio" else np.nan
                name = song.name if song.charts else song.kind
                rows.append((name, known, source == "audio", error, time.process_time() - start))
    table = pd.DataFrame(rows, columns=["song", "lag_ms", "measured", "error_ms", "seconds"])
    return table.groupby("song", sort=False).agg(
        tries=("measured", "size"),
        lag_ms=("lag_ms", "median"),
        measured=("measured", "mean"),
        within_5_ms=("error_ms", lambda errors: (errors.dropna() <= 5).mean()),
        worst_ms=("error_ms", "max"),
        most_seconds=("seconds", "max"),
    )


def _whole_song_lag(sound, notes):
    """The same statistic as the package's, from every note and with no floor."""
    wave, rate = sound.samples()
    total = np.cumsum(np.diff(wave.reshape(len(wave), -1).mean(axis=1)).astype(float) ** 2)
    lags, span = np.arange(-80, 81), round(0.004 * rate)
    at = ((notes[:, None] + lags / 1000) * rate).astype(int).clip(span, len(total) - span - 1)
    after, before = total[at + span] - total[at], total[at] - total[at - span]
    return lags[np.log((after + 1e-9) / (before + 1e-9)).mean(axis=0).argmax()]
