"""A small synthesiser: oscillators, noise and envelopes, as functions of an array of times."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Wave = NDArray[np.floating[Any]]

_TABLE = 4096
_HARMONICS = np.arange(1, 129)
SINE = np.ones(1)
SAW = 1 / _HARMONICS
SQUARE = SAW * (_HARMONICS % 2)


def hertz(pitch: float) -> float:
    """The frequency of a MIDI pitch.

    >>> hertz(69), hertz(81)
    (440.0, 880.0)
    """
    return float(440 * 2 ** ((pitch - 69) / 12))


@dataclass(frozen=True)
class Voice:
    """The parts of one sound that lasts `seconds`. Add and multiply them to make it.

    >>> voice = Voice(seconds=0.5, rate=8000)
    >>> len(voice.finish(voice.tone(440) * voice.decay(0.1)))
    4000
    """

    seconds: float
    rate: int

    @property
    def t(self) -> Wave:
        """The time of each sample, in seconds."""
        return np.arange(round(self.seconds * self.rate)) / self.rate

    def decay(self, seconds: float) -> Wave:
        """An envelope that starts at 1, and falls by a factor of e every `seconds`."""
        return np.asarray(np.exp(-self.t / seconds))

    def glide(self, start: float, end: float, seconds: float) -> Wave:
        """A value that leaves `start` and settles on `end`."""
        return end + (start - end) * self.decay(seconds)

    def tone(
        self, hz: ArrayLike, harmonics: ArrayLike = SINE, cutoff: float = 1e6, phase: float = 0
    ) -> Wave:
        """An oscillator with the given strength of each harmonic, dulled above `cutoff` hertz."""
        pitch = np.broadcast_to(hz, self.t.shape)
        strengths = np.asarray(harmonics, dtype=float)
        partials = _HARMONICS[: len(strengths)] * pitch.max()
        # A harmonic above half the sample rate would come back as a false, lower note.
        strengths = strengths * (partials < self.rate / 2) / np.hypot(1, (partials / cutoff) ** 2)
        cycle = np.fft.irfft(np.r_[0, -0.5j * strengths], _TABLE) * _TABLE
        turns = phase + np.cumsum(pitch) / self.rate
        return np.asarray(cycle[(turns * _TABLE).astype(int) % _TABLE])

    def noise(self, low: float, high: float, seed: int = 0) -> Wave:
        """Noise between `low` and `high` hertz, about as loud as a tone."""
        size = len(self.t)
        spectrum = np.fft.rfft(np.random.default_rng(seed).normal(size=size))
        hz = np.fft.rfftfreq(size, 1 / self.rate) + 1
        band = np.fft.irfft(spectrum / np.hypot(1, (low / hz) ** 3 + (hz / high) ** 3), size)
        return np.asarray(0.5 * band / band.std())

    def finish(self, wave: Wave, attack: float = 0.0004, release: float = 0.01) -> Wave:
        """Fade both ends, so that neither clicks, and scale the peak to 1."""
        faded = wave * np.minimum(np.minimum(self.t / attack, self.t[::-1] / release), 1)
        return np.asarray(faded / max(np.abs(faded).max(), 1e-9), dtype=np.float32)


def add(track: Wave, wave: Wave, seconds: float, rate: int) -> None:
    """Add `wave` to `track` from the sample nearest `seconds`. What sticks out is dropped."""
    start = round(seconds * rate)
    first, last = max(start, 0), min(start + len(wave), len(track))
    if first < last:
        track[first:last] += wave[first - start : last - start]


def limit(track: Wave, rate: int, ceiling: float = 0.75) -> None:
    """Turn `track` down smoothly, in place, wherever it would pass `ceiling`."""
    step = rate // 200
    rows = track.reshape(len(track), -1)
    flat, starts = rows.ravel(), np.arange(0, rows.size, step * rows.shape[1])
    peaks = np.maximum(np.maximum.reduceat(flat, starts), -np.minimum.reduceat(flat, starts))
    needed = ceiling / np.maximum(peaks, ceiling)
    # The least of 9 steps, averaged over 7, is never more than a step or its neighbours allow.
    least = np.lib.stride_tricks.sliding_window_view(np.pad(needed, 7, "edge"), 9).min(axis=1)
    gains = np.convolve(least, np.ones(7) / 7, "valid")
    middles = (np.arange(len(gains)) + 0.5) * step
    for start in range(0, len(rows), 1 << 20):
        part = rows[start : start + (1 << 20)]
        part *= np.interp(np.arange(start, start + len(part)), middles, gains)[:, None]
