"""What a sound looks like."""

import numpy as np

from rhythmlab.audio.blocks import Samples
from rhythmlab.audio.sound import Sound


def waveform(sound: Sound, columns: int) -> Samples:
    """The greatest amplitude, from 0 to 1, in each of `columns` equal stretches of the sound."""
    length, _, channels = sound.header
    starts = np.arange(columns, dtype=np.int64) * length // max(columns, 1)
    peaks, at = np.zeros(columns, dtype=np.float32), 0
    for block in sound.blocks() if columns else ():
        first, last = np.searchsorted(starts, [at, at + len(block)])
        first -= first == columns or starts[first] > at  # This column began in an earlier block.
        edges = ((starts[first:last] - at).clip(min=0) * channels).astype(np.intp)
        own = np.maximum.reduceat(np.abs(block).ravel(), edges)
        peaks[first:last] = np.maximum(peaks[first:last], own)
        at += len(block)
    return peaks.clip(max=1)
