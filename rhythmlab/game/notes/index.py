"""An index that finds the notes near the screen without visiting the others."""

from bisect import bisect_left, bisect_right
from typing import NamedTuple

import numpy as np

from rhythmlab.game.notes.factory import NoteFactory
from rhythmlab.game.notes.note import OVERSHOOT

MAX_NEAR = 400
"""More notes than this could not be read or sent. The earliest are kept."""


class Bucket(NamedTuple):
    """Notes that stay on screen for about equally long, sorted by when they appear."""

    longest_stay: float
    appears: list[float]
    rows: list[int]


class NoteIndex:
    """A binary search finds the notes that appeared no longer ago than the longest stay.

    One long hold would widen that search for all notes, so they are first put in buckets by the
    length of their stay. Positions and lengths are in beats of the track.
    """

    def __init__(self, factory: NoteFactory, rows: range) -> None:
        """Only `rows` of the chart are ever found."""
        chart, track = factory.chart, factory.track
        self._track, self._over = track, np.fmax(chart.time, chart.end)
        head, tail = track.beats_at(chart.time), track.beats_at(self._over)
        appears = head - factory.intervals
        stays = np.maximum(tail - head, 0) + factory.intervals * (1 + OVERSHOOT)
        sizes = np.ceil(np.log2(stays[rows.start : rows.stop]) / 2)
        self._buckets = []
        for size in np.unique(sizes):
            alike = rows.start + np.flatnonzero(sizes == size)
            alike = alike[np.argsort(appears[alike], kind="stable")]
            bucket = Bucket(stays[alike].max(), appears[alike].tolist(), alike.tolist())
            self._buckets.append(bucket)

    def rows_near(self, now: float) -> list[int]:
        """The rows of the notes on screen at song time `now`, and of a few more, in order."""
        beat = self._track.beat_at(now)
        near: list[int] = []
        for longest_stay, appears, rows in self._buckets:
            near += rows[bisect_left(appears, beat - longest_stay) : bisect_right(appears, beat)]
        if len(near) > MAX_NEAR:  # On a track that stands still, past notes stay near too.
            many = np.array(near)
            return list(np.sort(many[self._over[many] > now - 0.5])[:MAX_NEAR].tolist())
        return sorted(near)
