"""All of a chart's notes, of which only those on screen cost anything."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from rhythmlab.chart import Chart
from rhythmlab.game.notes.note import OVERSHOOT, Note, NoteState, Track

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from rhythmlab.engine.canvas import Canvas
    from rhythmlab.game.stages.avatar import Avatar

MAX_ON_SCREEN = 400
"""More than this could not be read or sent. The earliest are shown."""


class Notes:
    """Views of an immutable chart, by its row numbers. Each is made when it is first needed."""

    def __init__(
        self,
        chart: Chart,
        kinds: Sequence[type[Note]],
        track: Track,
        speed: float | NDArray[np.float64] = 1.0,
        shown: range | None = None,
    ) -> None:
        """`kinds` has each row's class, and a higher `speed` shortens a note's way in.

        In practice, only the rows in `shown` ever come on screen.
        """
        self._chart, self._kinds, self._track = chart, kinds, track
        self._made: dict[int, Note] = {}
        usual = np.array([kind.interval_beat for kind in kinds], dtype=float)
        self._interval = np.where(np.isnan(chart.interval), usual, chart.interval) / speed
        self._last = np.fmax(chart.time, chart.end)
        head, tail = track.beats_at(chart.time), track.beats_at(self._last)
        appears = head - self._interval
        stays = np.maximum(tail - head, 0) + self._interval * (1 + OVERSHOOT)
        # Bisection finds the notes that appeared within the longest stay. One long hold would
        # widen that search for all, so notes are shelved with others that stay about as long.
        sizes = np.ceil(np.log2(stays) / 2)
        self._shelves: list[tuple[float, list[float], list[int]]] = []
        first, stop = (0, len(chart)) if shown is None else (shown.start, shown.stop)
        for size in np.unique(sizes[first:stop]):
            rows = first + np.flatnonzero(sizes[first:stop] == size)
            rows = rows[np.argsort(appears[rows], kind="stable")]
            self._shelves.append((stays[rows].max(), appears[rows].tolist(), rows.tolist()))
        self.on_screen: dict[int, Note] = {}
        """The notes that the last `update` found, by row."""

    def __len__(self) -> int:
        return len(self._chart)

    def __getitem__(self, row: int) -> Note:
        row = range(len(self))[row]
        if row not in self._made:
            chart, end = self._chart, float(self._chart.end[row])
            self._made[row] = self._kinds[row](
                float(chart.time[row]),
                int(chart.lane[row]),
                float(self._interval[row]),
                None if math.isnan(end) else end,
                self._track,
            )
        return self._made[row]

    def inside_screen(self, now: float) -> list[Note]:
        """The notes that can be seen at song time `now`, earliest first."""
        return list(self._find(now).values())

    def update(self, now: float, player: Avatar) -> None:
        """Update the notes on screen."""
        self.on_screen = self._find(now)
        for note in self.on_screen.values():
            note.update(now, player)

    def draw(self, canvas: Canvas, now: float, player: Avatar) -> None:
        """Draw them, the earliest on top, each under a tag so that a reaction can hide it."""
        for row, note in reversed(self.on_screen.items()):
            if note.state is NoteState.AVOIDED and note.vanishes_when_hit:
                continue
            with canvas.tagged(f"note {row}"):
                if note.state is NoteState.FAILED:
                    canvas.global_alpha = 0.35
                note.draw(canvas, now, player)

    def _find(self, now: float) -> dict[int, Note]:
        beat = self._track.beat_at(now)
        near: list[int] = []
        for longest, appears, rows in self._shelves:
            near += rows[bisect_left(appears, beat - longest) : bisect_right(appears, beat)]
        if len(near) > MAX_ON_SCREEN:  # A track that stands still piles up its past notes too.
            pile = np.array(near)
            near = np.sort(pile[self._last[pile] > now - 0.5])[: 2 * MAX_ON_SCREEN].tolist()
        found: dict[int, Note] = {}
        for row in sorted(near):
            note = self._made.get(row) or self[row]
            if not note.is_out_of_range(now):
                found[row] = note
                if len(found) == MAX_ON_SCREEN:
                    break
        return found
