"""Listening to a song: where its sounds begin, and what it looks like."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from rhythmlab.audio.sound import Sound
from rhythmlab.audio.synth import Wave

_HOP = 0.005  # seconds from one spectrum to the next
_EDGES = np.geomspace(45, 11_000, 49)  # hertz: about six bands to an octave
_LOW, _HIGH = 200, 3000  # hertz


class Onsets(NamedTuple):
    """The moments at which sounds begin, in order, as read-only columns."""

    times: NDArray[np.float64]
    """Seconds."""
    strengths: NDArray[np.float64]
    """From 0 to 1, where 1 is among the song's strongest."""
    bands: NDArray[np.int64]
    """Where most of the new sound is: 0 low (a kick), 1 mid (a tune), 2 high (a hi-hat)."""


@lru_cache(maxsize=1)
def find_onsets(sound: Sound) -> Onsets:
    """Find where the spectrum suddenly grows, then the exact attack in the samples there.

    >>> from rhythmlab.audio import click_track
    >>> find_onsets(click_track([0.5, 1.25], duration=2)).times.round(2).tolist()
    [0.5, 1.25]
    """
    wave, rate = _mono(sound)
    hop = max(round(_HOP * rate), 1)
    levels, hz = _spectra(wave, rate, hop)

    # Comparing with the loudest neighbouring band keeps vibrato from counting as a new sound.
    earlier = np.pad(levels, ((3, 0), (1, 1)))[:-3]
    earlier = np.maximum(np.maximum(earlier[:, :-2], earlier[:, 2:]), earlier[:, 1:-1])
    growth = (np.log1p(levels) - np.log1p(earlier)).clip(min=0).mean(axis=1)
    is_peak = growth > _around(growth, 7)[:, :7].max(axis=1)
    is_peak &= growth >= _around(growth, 7).max(axis=1)
    peaks = np.flatnonzero(is_peak & (growth > 1.5 * _around(growth, 30).mean(axis=1) + 0.03))

    gained = (levels[np.minimum(peaks + 2, len(levels) - 1)] - earlier[peaks]).clip(min=0) ** 2
    band_of = np.digitize(hz, [_LOW, _HIGH])
    bands = np.argmax([gained[:, band_of == band].sum(axis=1) for band in range(3)], axis=0)
    strong = np.percentile(growth[peaks], 95) if len(peaks) else 1
    times = _attacks(wave, rate, peaks * hop)
    onsets = Onsets(times, (growth[peaks] / strong).clip(max=1).astype(float), bands)
    for column in onsets:
        column.flags.writeable = False
    return onsets


def _mono(sound: Sound) -> tuple[Wave, float]:
    """One channel at about 22 kHz, and at a standard loudness."""
    wave, rate = sound.samples()
    step = max(rate // 22_050, 1)
    group = step * (wave.size // len(wave))
    flat = np.pad(wave.ravel(), (0, -wave.size % group))
    mono = flat.reshape(-1, group) @ np.full(group, 1 / group, dtype=np.float32)
    return mono / max(float(np.abs(mono).max()), 0.001), rate / step


def _spectra(wave: Wave, rate: float, hop: int) -> tuple[Wave, Wave]:
    """The level of each band around every `hop`th sample, and the bands' frequencies."""
    size = 512 if rate > 12_000 else 256
    frames = _around(wave, size // 2)[::hop, :size]
    window = np.hanning(size).astype(np.float32) * (1000 / size)
    edges = np.unique(np.round(_EDGES * size / rate).clip(1, size // 2).astype(int))
    levels = []
    for start in range(0, len(frames), 1024):
        power = np.abs(np.fft.rfft(frames[start : start + 1024] * window)) ** 2
        levels.append(np.sqrt(np.add.reduceat(power, edges, axis=1)[:, :-1]))
    return np.concatenate(levels), edges[:-1] * rate / size


def _attacks(wave: Wave, rate: float, near: NDArray[np.int64]) -> NDArray[np.float64]:
    """The time, close to each of the samples `near`, at which the treble jumps the most."""
    reach, span = int(0.014 * rate) + 1, int(0.006 * rate) + 1
    energy = (np.diff(_around(wave, reach + span)[near], axis=1).astype(float) ** 2).cumsum(axis=1)
    sums = energy[:, span:] - energy[:, :-span]
    before, after = sums[:, :-span], sums[:, span:]
    jump = after / (before + 0.1 * after.max(axis=1, keepdims=True) + 1e-12)
    return np.asarray((near - reach + 1 + jump.argmax(axis=1)).clip(min=0) / rate)


def _around(values: Wave, reach: int) -> Wave:
    """A row for each value, with its `reach` neighbours on both sides."""
    return sliding_window_view(np.pad(values, reach), 2 * reach + 1)
