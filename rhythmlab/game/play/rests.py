"""Long stretches with nothing to press: the player is told when the next note comes."""

import math
from bisect import bisect_right
from typing import NamedTuple

import numpy as np

from rhythmlab.engine import Box
from rhythmlab.engine.canvas import Canvas
from rhythmlab.game.graphics.look import DEEP, GLOW, draw_panel, write
from rhythmlab.game.song import Song

SHORTEST, WARNING = 7.0, 3.0
"""In real seconds: the shortest gap that is a rest, and how long before its end the sign goes."""


class Rest(NamedTuple):
    """The song times between which the sign is up."""

    start: float
    end: float
    is_intro: bool


class Rests:
    """A song's rests, and the sign that counts each down."""

    def __init__(self, song: Song, sign_at: tuple[float, float]) -> None:
        rows, rate = slice(song.rows.start, song.rows.stop), song.rate
        time = song.chart.time[rows]
        over = np.fmax(time, song.chart.end[rows])
        quiet_from = np.maximum.accumulate(np.append(min([song.start, *time[:1]]), over))[:-1]
        self._rests = [
            Rest(quiet_from[i] + rate * (i > 0), time[i] - WARNING * rate, is_intro=i == 0)
            for i in np.flatnonzero(time - quiet_from >= SHORTEST * rate).tolist()
        ]
        self._rate = rate
        self.sign = Box(sign_at[0] - 100, sign_at[1] - 30, 200, 62)

    def at(self, now: float) -> Rest | None:
        """The rest that song time `now` lies in."""
        i = bisect_right(self._rests, now, key=lambda rest: rest.start) - 1
        return self._rests[i] if i >= 0 and now < self._rests[i].end else None

    def draw(self, canvas: Canvas, now: float, can_skip: bool) -> None:
        if rest := self.at(now):
            x, y, width, _ = self.sign
            seconds = math.ceil((rest.end - now) / self._rate + WARNING)
            draw_panel(canvas, self.sign, DEEP)
            words = f"{'First' if rest.is_intro else 'Next'} note in {seconds} s"
            write(canvas, words, x + width / 2, y + (22 if can_skip else 32), 16)
            if can_skip:
                write(canvas, "Enter: skip", x + width / 2, y + 42, 14, GLOW)
            canvas.fill_style = GLOW
            share = (rest.end - now) / (rest.end - rest.start)
            canvas.fill_rect(x + 12, y + 50, round((width - 24) * share), 3)
