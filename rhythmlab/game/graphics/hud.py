"""What is written over the stage: progress, score, combo, the last verdict and the error bar."""

import math
from collections import deque
from functools import lru_cache

from rhythmlab.engine import Texture
from rhythmlab.engine.canvas import WIDTH, Canvas
from rhythmlab.game.graphics.look import GLOW, GOLD, MIST, PAPER, VIOLET, verdict_colour, write
from rhythmlab.game.graphics.painting import Painting
from rhythmlab.game.song import Song
from rhythmlab.game.stages.stage import Stage
from rhythmlab.judging import Judge, Judgment, Rules
from rhythmlab.judging.score import Score

VERDICT_SECONDS = 0.55
MILESTONE, MILESTONE_SECONDS = 50, 0.6
"""The combo swells for a moment at each multiple of this."""
TICKS = 8


class Hud:
    """Hears of each judgment, and shows how the play is going."""

    def __init__(self, song: Song, stage: Stage, judge: Judge) -> None:
        self.score = 0
        self.volume = stage.settings.volume
        self._song, self._stage, self._rules = song, stage, judge.rules
        # The judge's own total may be several judgments ahead, and points depend on the combo.
        self._total = Score(judge.targets)
        self._accuracy = 1.0
        self._is_unbroken = True
        self._verdict, self._since, self._milestone = "", -math.inf, -math.inf
        self._errors: deque[int] = deque(maxlen=TICKS)
        widest = max(max(grade.early_ms, grade.late_ms) for grade in self._rules.grades)
        self._per_ms = stage.error_bar_half / max(widest, 1)
        self._bar = error_bar(self._rules, stage.error_bar_half)

    @property
    def combo(self) -> int:
        return self._total.combo

    def add(self, judgment: Judgment, time: float | None) -> None:
        """Count a judgment, and show its verdict from loop time `time`, if there is one."""
        before = self.combo
        self._total.add([judgment])
        worth = max(self._rules.weight(judgment.verdict), 0) / self._rules.grades[0].weight
        self.score += round(worth * (100 + 2 * min(self.combo, 50)))
        self._accuracy = self._total.accuracy
        self._is_unbroken &= self._rules.keeps_combo(judgment.verdict)
        if time is not None:
            self._verdict, self._since = judgment.verdict, time
            if self.combo > before and self.combo % MILESTONE == 0:
                self._milestone = time
        if judgment.part != "release" and not math.isnan(judgment.error_ms):
            half = self._stage.error_bar_half
            self._errors.append(round(min(max(judgment.error_ms * self._per_ms, -half), half)))

    def draw(self, canvas: Canvas, loop_time: float, song_time: float) -> None:
        song, room = self._song, self._stage.corner_width
        progress = (song_time - song.start) / (song.end - song.start)
        canvas.fill_style = VIOLET
        canvas.fill_rect(0, 0, WIDTH, 5)
        canvas.fill_style = GLOW
        canvas.fill_rect(0, 0, round(WIDTH * min(max(progress, 0), 1)), 5)
        write(canvas, song.chart.title[:60], 16, 32, 14, MIST, "left", room)
        if song.caption:
            write(canvas, song.caption, 16, 54, 14, GOLD, "left", room)
        write(canvas, f"{self._accuracy:.1%}", WIDTH - 16, 58, 14, MIST, "right")
        write(canvas, f"{self.score:,}", WIDTH - 16, 38, 24, PAPER, "right", room)
        self._draw_combo(canvas, loop_time - self._milestone)
        self._draw_error_bar(canvas)
        with canvas.tagged("verdict"):
            self.draw_verdict(self._verdict, canvas, loop_time - self._since)

    def draw_verdict(self, verdict: str, canvas: Canvas, age: float) -> None:
        """A verdict's word, `age` seconds after it was earned: it pops up, and fades."""
        if age < VERDICT_SECONDS:
            x, y = self._stage.verdict_at
            if (left := VERDICT_SECONDS - age) < 0.2:
                canvas.global_alpha = round(left / 0.2, 1)
            rise = round(6 * min(max(age, 0) / 0.05, 1))
            colour = verdict_colour(self._rules, verdict)
            write(canvas, verdict.upper(), x, y - rise, 24, colour, max_width=160)

    def _draw_combo(self, canvas: Canvas, since_milestone: float) -> None:
        """It is gold for as long as a full combo can still be had."""
        if self.combo > 1:
            x, y = self._stage.combo_at
            swell = round(24 * (1 - min(max(since_milestone, 0) / MILESTONE_SECONDS, 1)) ** 2)
            write(canvas, str(self.combo), x, y, 44 + swell, GOLD if self._is_unbroken else PAPER)
            write(canvas, "combo", x, y + 18, 14, MIST)

    def _draw_error_bar(self, canvas: Canvas) -> None:
        (x, y), half = self._stage.error_bar_at, self._stage.error_bar_half
        canvas.draw_image(self._bar, x - half, y - 11)
        write(canvas, "early", x - half + 16, y + 22, 14, MIST)
        canvas.fill_text("late", x + half - 12, y + 22)
        canvas.fill_style = PAPER
        for along in self._errors:
            canvas.fill_rect(x + along - 1, y - 5, 2, 10)
        if self._errors:  # The newest tick is the tallest.
            canvas.fill_rect(x + self._errors[-1] - 1, y - 10, 2, 20)


@lru_cache(maxsize=16)
def error_bar(rules: Rules, half: int) -> Texture:
    """The rules' windows, with the widest reaching `half` units from the middle."""
    per_ms = half / max(1, *(max(grade.early_ms, grade.late_ms) for grade in rules.grades))
    painting = Painting(2 * half, 22)
    for name, early, late, *_ in reversed(rules.grades):
        width = max((early + late) * per_ms, 1)
        painting.box(half - early * per_ms, 9, width, 4, verdict_colour(rules, name))
    painting.box(half - 0.5, 0, 1, 22, MIST)
    return painting.texture()
