"""Beats and measures beside librosa's, scored by mir_eval. Needs `pip install librosa mir_eval`."""

import io
import time

import numpy as np
import pandas as pd

from rhythmlab.music import find_beat
from tools.listening.warping import warped

WARPED = ("rhythm games", "Frets on Fire", "soundtracks, clear")


def report(recordings):
    rows = []
    for number, song in enumerate(recordings):
        if not rows:
            _librosa(song.sound)  # It compiles its code at the first call.
        rows.append(_row(song))
        if song.kind in WARPED:
            print(song.name, {key: round(x, 2) for key, x in rows[-1].items() if key != "kind"})
            for kind in ("drift", "jumps"):
                sound, beats = warped(song.sound, song.beats, kind, number)
                rows.append(_row(song._replace(kind=f"with {kind}", sound=sound, beats=beats)))
    groups = pd.DataFrame(rows).groupby("kind", sort=False)
    return groups.mean().assign(songs=groups.size())


def _row(song):
    start = time.process_time()
    tempo, other_reading = find_beat(song.sound)
    middle = time.process_time()
    theirs = _librosa(song.sound)
    end = time.process_time()
    counts = np.arange(-tempo.beats_per_measure, tempo.beat_at(song.sound.duration))
    beats = tempo.times_at(counts)
    bars = beats[:: tempo.beats_per_measure]
    levels = beats, beats[::2], beats[1::2], tempo.times_at(np.arange(counts[0], counts[-1], 0.5))
    score = f_measure(song.beats, beats)
    return {
        "kind": song.kind,
        "F": score,
        "F, any level": max(f_measure(song.beats, level) for level in levels),
        "librosa F": f_measure(song.beats, theirs),
        "measure F": np.nan
        if song.places is None
        else f_measure(song.beats[song.places == 0], bars),
        "in doubt": float(bool(other_reading)),
        "wrong and sure": float(score < 0.8 and not other_reading),
        "s a minute": (middle - start) * 60 / song.sound.duration,
        "librosa s": (end - middle) * 60 / song.sound.duration,
    }


def _librosa(sound):
    import librosa

    wave, rate = librosa.load(io.BytesIO(sound.data))
    return librosa.beat.beat_track(y=wave, sr=rate, units="time")[1]


def f_measure(known, found):
    """At 70 ms, over the part of the song whose beats are known."""
    import mir_eval

    inside = found[(found > max(known[0] - 0.07, -0.07)) & (found < known[-1] + 0.07)]
    return mir_eval.beat.f_measure(known, inside) if len(inside) else 0.0
