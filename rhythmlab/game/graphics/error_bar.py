"""The error bar: the timing windows, with a tick for each of the latest presses."""

from collections import deque
from functools import lru_cache

from rhythmlab.engine import Layer
from rhythmlab.engine.canvas import Canvas
from rhythmlab.game.graphics.look import MIST, PAPER, draw_rect, is_small, verdict_colour, write_row
from rhythmlab.game.stages.stage import Stage
from rhythmlab.judging import Rules

TICKS = 8
NEWEST = "newest tick"
"""The tag of the tallest tick, which the browser moves as soon as a key is pressed."""


class ErrorBar:
    """Early is to the left of its middle. The widest window reaches to its ends."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._reach_ms = max(stage.rules.widest_ms, 1)
        self._errors_ms: deque[float] = deque(maxlen=TICKS)

    @property
    def units_per_ms(self) -> float:
        return self._stage.error_bar_half / self._reach_ms

    @property
    def windows(self) -> Layer:
        return _windows(self._stage.rules, self._stage.error_bar_half)

    def add(self, error_ms: float) -> None:
        self._errors_ms.append(min(max(error_ms, -self._reach_ms), self._reach_ms))

    def draw(self, canvas: Canvas) -> None:
        stage = self._stage
        (x, y), half, zoom = stage.error_bar_at, stage.error_bar_half, stage.zoom
        canvas.draw_image(self.windows, x - half, y - 11 * zoom, 2 * half, 22 * zoom)
        if stage.error_bar_labels and not is_small(canvas):
            write_row(canvas, (("early", x - half + 16), ("late", x + half - 12)), y + 22, 14, MIST)
        ticks = [round(error * self.units_per_ms) for error in self._errors_ms]
        canvas.fill_style = PAPER
        for along in ticks:
            canvas.fill_rect(x + along - zoom, y - 5 * zoom, 2 * zoom, 10 * zoom)
        with canvas.tagged(NEWEST):
            if ticks:
                self.draw_newest(canvas, ticks[-1])

    def draw_newest(self, canvas: Canvas, along: float = 0) -> None:
        canvas.fill_style = PAPER
        (x, y), zoom = self._stage.error_bar_at, self._stage.zoom
        canvas.fill_rect(x + along - zoom, y - 10 * zoom, 2 * zoom, 20 * zoom)


@lru_cache(maxsize=16)
def _windows(rules: Rules, half: int) -> Layer:
    def draw(canvas: Canvas) -> None:
        per_ms = half / max(rules.widest_ms, 1)
        for grade in reversed(rules.grades):
            canvas.fill_style = verdict_colour(rules, grade.name)
            width = max((grade.early_ms + grade.late_ms) * per_ms, 1)
            canvas.fill_rect(half - grade.early_ms * per_ms, 9, width, 4)
        draw_rect(canvas, MIST, half - 0.5, 0, 1, 22)

    return Layer(2 * half, 22, draw)
