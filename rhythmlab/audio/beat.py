"""Finding a song's tempo and first beat from its onsets."""

import numpy as np

from rhythmlab.audio.onsets import find_onsets
from rhythmlab.audio.sound import Sound
from rhythmlab.audio.synth import Wave
from rhythmlab.errors import RhythmLabError

_TICK = 0.002  # seconds: the grain of the pulse train
_BAND_WEIGHTS = np.array([1, 0.7, 0.3])  # A kick says more about the beat than a hi-hat does.
# Beats after which 4/4 and 3/4 repeat. The half keeps a beat and a half from passing as one.
_METRES = np.array([[0.5, 1, 2, 4, 8, 16], [0.5, 1, 2, 3, 6, 12]])
_CLOSE = 0.025  # seconds within which an onset is on a beat


def estimate_tempo(sound: Sound) -> tuple[float, float]:
    """The beats per minute, and the time of the first beat of the music in seconds.

    It finds one steady tempo from 60 to 200 BPM. As listeners do, it may count a very fast song
    at half its speed, or a very slow one at double.

    >>> from rhythmlab.audio import click_track
    >>> bpm, first_beat = estimate_tempo(click_track(np.arange(0.3, 10, 0.5), duration=10))
    >>> bpm, round(first_beat, 2)
    (120.0, 0.3)
    """
    times, strengths, bands = find_onsets(sound)
    if len(times) < 4:
        raise RhythmLabError(
            "has too few beats to find a tempo. Give its BPM, in the chart editor.", sound.name
        )
    weights = strengths * _BAND_WEIGHTS[bands]
    period = _sharpened(_rough_period(times, weights), times, weights)
    period, phase = _fitted(period, _phase(period, times, weights), times, weights)
    start = times[np.argmax(strengths > 0.1)]
    first_beat = phase + period * np.ceil((start - 2 * _CLOSE - phase) / period)
    return round(60 / period, 3), round(max(float(first_beat), 0.0), 4)


def _rough_period(times: Wave, weights: Wave) -> float:
    """The length of beat by which the song repeats best, in beats, measures and phrases."""
    pulses = np.bincount(np.round(times / _TICK).astype(int), weights)
    size = 1 << (len(pulses) + round(17 / _TICK)).bit_length()
    blur = np.exp(-((np.fft.rfftfreq(size, _TICK) / 20) ** 2))
    likeness = np.fft.irfft(np.abs(np.fft.rfft(pulses, size)) ** 2 * blur)

    bpms = np.geomspace(60, 200, 1500)
    lags = np.round(np.multiply.outer(60 / bpms, _METRES) / _TICK).astype(int)
    repeats = likeness[lags].mean(axis=2).max(axis=1)
    usual = np.exp(-0.25 * np.log2(bpms / 125) ** 2)
    return float(60 / bpms[np.argmax(repeats * usual)])


def _sharpened(period: float, times: Wave, weights: Wave) -> float:
    """The period nearby whose grid, with its halves, thirds and quarters, holds to the end."""
    periods = period * np.linspace(0.995, 1.005, 101 + round(times[-1]))

    def fit(candidate: float) -> float:
        turn = np.exp(2j * np.pi * times / candidate)
        return float(sum(abs(weights @ turn**parts) for parts in (1, 2, 3, 4)))

    return float(max(periods, key=fit))


def _phase(period: float, times: Wave, weights: Wave) -> float:
    """The place in the beat around which most of the weight gathers."""
    places = np.arange(0, period, _TICK)
    gathered = [
        weights @ (np.abs(_off_beat(times, period, p)) / _CLOSE).clip(max=1) for p in places
    ]
    return float(places[np.argmin(gathered)])


def _fitted(period: float, phase: float, times: Wave, weights: Wave) -> tuple[float, float]:
    """The period and phase of the straight line through the onsets that are on a beat."""
    on_beat = np.abs(_off_beat(times, period, phase)) < _CLOSE
    times, weights = times[on_beat], weights[on_beat]
    beats = np.round((times - phase) / period)
    if np.ptp(beats) == 0:
        return period, phase
    period = float(np.polyfit(beats, times, 1, w=weights)[0])
    # Most songs are made at a whole BPM: take it, if it drifts too little to matter.
    whole = 60 / round(60 / period)
    if abs(whole - period) * np.ptp(beats) < 0.005:
        period = whole
    return period, float(np.median(times - beats * period))


def _off_beat(times: Wave, period: float, phase: float) -> Wave:
    """Seconds from the nearest beat to each time."""
    return (times - phase + period / 2) % period - period / 2
