"""Music for a chart that has none, and a metronome."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rhythmlab.audio import drums
from rhythmlab.audio.sound import Sound, refuse_too_long
from rhythmlab.audio.synth import SAW, Voice, Wave, add, hertz, limit

_SCALE = np.array([76, 69, 72, 74, 79, 81, 67, 84, 64, 86])  # A minor pentatonic, one per lane
_BASS_LINE = np.array([45, 41, 48, 43])  # A, F, C, G: a measure each
_TAIL = 1.0


def backing_track(
    beat_times: ArrayLike,
    beats_per_measure: int,
    note_times: ArrayLike,
    note_lanes: ArrayLike,
    pitches: ArrayLike | None = None,
) -> Sound:
    """Drums and bass on the beats, and a tone on each note. Times are in seconds.

    The first beat starts a measure. A note's tone comes from its lane, unless `pitches` gives
    MIDI pitches: then the bass doubles the tune, so that it cannot be in another key.

    >>> backing_track([0, 0.5, 1, 1.5], 4, note_times=[1, 2], note_lanes=[0, 1]).duration
    3.0
    """
    beats, notes = np.asarray(beat_times, dtype=float), np.asarray(note_times, dtype=float)
    end = max(beats.max(initial=0), notes.max(initial=0)) + _TAIL
    track, rate = _silence("backing track", end)
    measure, place = np.divmod(np.arange(len(beats)), max(beats_per_measure, 1))

    tune = _SCALE[np.asarray(note_lanes, dtype=int) % len(_SCALE)]
    bass = _BASS_LINE[measure % len(_BASS_LINE)]
    if pitches is not None and len(notes):
        given = np.asarray(pitches, dtype=float)
        tune = np.where(np.isfinite(given), given, tune).clip(24, 100).astype(int)
        order = np.argsort(notes, kind="stable")
        latest = np.searchsorted(notes[order], beats + 0.01).clip(1) - 1
        bass = 36 + tune[order][latest] % 12

    backbeat = (place % 2 == 1) if beats_per_measure % 2 == 0 else (place > 0)
    _repeat(track, 0.36 * drums.kick(rate), beats[~backbeat], rate)
    _repeat(track, 0.22 * drums.snare(rate), beats[backbeat], rate)
    _repeat(track, 0.08 * drums.hat(rate, ring=0.03), beats[place == 0], rate)
    for pitch in np.unique(bass):
        _repeat(track, 0.16 * _pluck(pitch, 700, rate), beats[bass == pitch], rate)
    for pitch in np.unique(tune):
        _repeat(track, 0.36 * _pluck(pitch, 3500, rate), notes[tune == pitch], rate)
    limit(track, rate)
    return Sound.from_samples("backing track", track, rate, quality=0.2)


def click_track(times: ArrayLike, duration: float) -> Sound:
    """`duration` seconds of silence, with a click at each of `times`."""
    track, rate = _silence("click track", duration)
    _repeat(track, 0.7 * drums.block(rate, 1500), np.asarray(times, dtype=float), rate)
    return Sound.from_samples("click track", track, rate, quality=0.6)


def _silence(name: str, seconds: float) -> tuple[Wave, int]:
    """An empty track and its rate, which is lower for a long one to keep it quick and small."""
    refuse_too_long(name, seconds)
    rate = 22_050 if seconds <= 600 else 11_025
    return np.zeros(max(round(seconds * rate), 1), dtype=np.float32), rate


def _repeat(track: Wave, wave: Wave, times: NDArray[np.float64], rate: int) -> None:
    """Play `wave` at each time. Each cuts off the one before, so dense charts cost no more."""
    times = np.sort(times)
    times = times[np.unique(np.floor(times * 100), return_index=True)[1]]
    gaps = np.diff(times, append=np.inf).clip(max=len(wave) / rate)
    fade = np.linspace(1, 0, rate // 500, dtype=np.float32)
    for time, gap in zip(times.tolist(), gaps.tolist(), strict=True):
        part = wave[: round(gap * rate) + len(fade)].copy()
        part[-len(fade) :] *= fade
        add(track, part, time, rate)


@cache
def _pluck(pitch: int, brightness: float, rate: int) -> Wave:
    v, hz = Voice(0.4, rate), hertz(pitch)
    string = v.tone(hz, SAW, brightness) * v.decay(0.05) + v.tone(hz, [1, 0.3]) * v.decay(0.14)
    return v.finish(string, release=0.1)
