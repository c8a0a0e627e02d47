"""The game's own sounds. Those of a key hold no steady pitch, so they suit a song in any key."""

from collections.abc import Callable
from functools import cache

import numpy as np

from rhythmlab.audio import drums
from rhythmlab.audio.sound import Sound
from rhythmlab.audio.synth import SAW, SQUARE, Voice, Wave, add, hertz
from rhythmlab.errors import RhythmLabError

RATE = 22_050


def _jump() -> Wave:
    v = Voice(0.11, RATE)
    spring = v.tone(v.glide(320, 1100, 0.06), [1, 0.2]) * v.decay(0.028)
    return v.finish(spring + 0.7 * v.noise(1800, 6000) * v.decay(0.005))


def _slide() -> Wave:
    v = Voice(0.16, RATE)
    scuff = v.noise(2500, 7000) * (0.7 * v.decay(0.006) + 0.45 * v.decay(0.045))
    return v.finish(scuff + 0.7 * v.tone(v.glide(800, 200, 0.03)) * v.decay(0.022))


def _strike() -> Wave:
    v = Voice(0.13, RATE)
    thump = v.tone(v.glide(520, 120, 0.012)) * v.decay(0.03)
    return v.finish(np.tanh(thump + 1.5 * v.noise(1000, 5000) * v.decay(0.016)))


def _tap() -> Wave:
    v = Voice(0.05, RATE)
    knock = v.tone(v.glide(1500, 600, 0.004)) * v.decay(0.007)
    return v.finish(knock + v.noise(2500, 8000) * v.decay(0.007))


def _kat() -> Wave:
    v = Voice(0.07, RATE)
    rim = (v.tone(1750) + v.tone(2630)) * v.decay(0.008)
    return v.finish(rim + 2 * v.noise(2000, 6000) * v.decay(0.011))


def _stumble() -> Wave:
    v = Voice(0.22, RATE)
    groan = v.tone(v.glide(240, 60, 0.08), SAW, cutoff=1200) * v.decay(0.06)
    return v.finish(groan + 1.2 * v.noise(200, 1600) * v.decay(0.015))


def _chime(pitch: int, seconds: float) -> Wave:
    v = Voice(seconds, RATE)
    bright = v.tone(hertz(pitch), SQUARE, cutoff=3500) * v.decay(seconds / 8)
    return v.finish(bright + v.tone(hertz(pitch)) * v.decay(seconds / 4), release=seconds / 4)


def _fanfare() -> Wave:
    v = Voice(1.6, RATE)
    tune = np.zeros_like(v.t)
    for start, pitch in [(0, 67), (0.09, 72), (0.18, 76), (0.27, 79), (0.45, 76)]:
        add(tune, _chime(pitch, 0.35), start, RATE)
    for pitch in (60, 67, 76, 79, 84):
        add(tune, 0.35 * _chime(pitch, 1.05), 0.54, RATE)
    return v.finish(tune)


EFFECTS: dict[str, tuple[Callable[[], Wave], float]] = {
    "jump": (_jump, 0.5),
    "slide": (_slide, 0.5),
    "strike": (_strike, 0.45),
    "tap": (_tap, 0.45),
    "don": (lambda: drums.tom(RATE, 105), 0.65),
    "kat": (_kat, 0.55),
    "count": (lambda: drums.block(RATE, 880), 0.55),
    "go": (lambda: drums.block(RATE, 1320), 0.65),
    "click": (lambda: drums.block(RATE, 1500), 0.7),
    "stumble": (_stumble, 0.4),
    "fanfare": (_fanfare, 0.5),
}
"""What makes each effect, and how loud its peak is."""


@cache
def effect(name: str) -> Sound:
    """One of the `EFFECTS`. Each is heard within a millisecond of its start.

    >>> effect("jump").duration < 0.2
    True
    """
    if name not in EFFECTS:
        raise RhythmLabError(f"{name!r} is not a sound effect. Choose from {', '.join(EFFECTS)}.")
    make, peak = EFFECTS[name]
    return Sound.from_samples(name, peak * make(), RATE)
