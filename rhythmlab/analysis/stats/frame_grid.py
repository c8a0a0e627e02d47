"""Whether presses were stamped once a frame, instead of when they happened."""

import math

import numpy as np
from numpy.typing import ArrayLike

_RATES = np.arange(10, 251)


def frame_grid_hz(presses: ArrayLike, sd_ms: float) -> int | None:
    """The frame rate, 10 to 250 Hz, whose grid the presses (seconds) sit on. None if there is none.

    A grid adds 1000 / (Hz × √12) ms of SD, so the errors' `sd_ms` rules out the coarse ones. That
    keeps a precise player from being flagged only because the notes themselves are on a grid.

    >>> presses = np.random.default_rng(0).uniform(0, 60, 200)
    >>> frame_grid_hz(presses, 25), frame_grid_hz(np.ceil(presses * 60) / 60, 25)
    (None, 60)
    """
    # Gaps, not times: a real display runs a little off its nominal rate, and the slip adds up.
    gaps = np.diff(np.sort(np.asarray(presses, dtype=float)))
    gaps = gaps[(gaps > 0.002) & (gaps < 2.1)]
    gaps = gaps[:: len(gaps) // 150 + 1].astype(np.float32)
    rates = _RATES[0.8 * 1000 / (_RATES * math.sqrt(12)) < sd_ms]
    if len(gaps) < 25 or not len(rates):
        return None
    fit = np.cos(np.outer((2 * np.pi * rates).astype(np.float32), gaps)).mean(axis=1)
    best = fit.argmax()
    if fit[best] < max(0.5, 5 / math.sqrt(2 * len(gaps))):
        return None
    # Whatever sits on a 60 Hz grid sits on the 120 Hz grid too.
    return int(rates[(rates[best] % rates == 0) & (fit > 0.9 * fit[best])][0])
