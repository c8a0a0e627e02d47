"""Mixing key sounds into one track, for songs that come as hundreds of short files."""

import math
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable

import numpy as np

from rhythmlab.audio.sound import Sound, refuse_too_long
from rhythmlab.audio.synth import Wave, add, limit
from rhythmlab.errors import RhythmLabError

KeySound = tuple[float, str, Callable[[], bytes]]
"""When it starts in seconds, the name of its file, and a function that reads the file."""


def mix(music: Sound | None, sounds: Iterable[KeySound]) -> Sound:
    """The music with each key sound added at its time. Each file is decoded once.

    A sound that starts again cuts itself off, as in a BMS player. A file that cannot be read
    is left out with a warning, since one lost drum should not stop a song.
    """
    starts: dict[str, set[float]] = defaultdict(set)
    readers = {}
    for time, name, read in sounds:
        starts[name].add(time)
        readers[name] = read
    if music and not starts:
        return music

    wave, rate = music.samples() if music else (np.zeros(1, dtype=np.float32), 44_100)
    track = _stereo(wave).copy()
    length, unread = len(track), []
    for name, read in readers.items():
        try:
            wave, own_rate = Sound.from_bytes(name, read()).samples()
        except (RhythmLabError, OSError):
            unread.append(name)
            continue
        key = _stereo(resample(wave, own_rate, rate))
        times = sorted(starts[name])
        refuse_too_long(name, times[-1] + len(key) / rate)
        length = max(length, round(times[-1] * rate) + len(key))
        if length > len(track):
            track = np.pad(track, ((0, length + length // 4 - len(track)), (0, 0)))
        for time, following in zip(times, [*times[1:], times[-1] + len(key) / rate], strict=True):
            add(track, key[: round((following - time) * rate)], time, rate)

    if unread:
        problem = f"{len(unread)} of the key sounds cannot be read, such as {unread[0]}."
        if not music and len(unread) == len(readers):
            raise RhythmLabError(f"{problem} Put them beside the chart, as ogg or wav files.")
        warnings.warn(f"{problem} The song plays without them.", stacklevel=2)
    limit(track[:length], rate)
    return Sound.from_samples(music.name if music else "key sounds", track[:length], rate, 0.2)


def resample(wave: Wave, rate: int, new_rate: int) -> Wave:
    """The same sound at another sample rate, with no shift in time."""
    if rate == new_rate:
        return wave
    # Pad to a length that both rates divide, and that the Fourier transform is quick at.
    unit = rate // math.gcd(rate, new_rate)
    size = unit << math.ceil((len(wave) + 256) / unit).bit_length()
    spectrum = np.fft.rfft(wave, size, axis=0)
    stretched = np.fft.irfft(spectrum, size * new_rate // rate, axis=0)
    return np.asarray(stretched[: math.ceil(len(wave) * new_rate / rate)] * (new_rate / rate))


def _stereo(wave: Wave) -> Wave:
    channels = wave.reshape(len(wave), -1)
    if channels.shape[1] > 2:
        channels = channels.mean(axis=1, keepdims=True)
    return np.broadcast_to(channels, (len(wave), 2))
