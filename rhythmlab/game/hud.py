"""What is written over the stage: progress, score, combo, the last verdict and the error bar."""

import math
from collections import deque

from rhythmlab.engine.canvas import WIDTH, Canvas
from rhythmlab.game.look import GLOW, MIST, PAPER, VIOLET, verdict_colour, write
from rhythmlab.game.stage import Stage
from rhythmlab.judging import Judge, Judgment

VERDICT_SECONDS = 0.55
ERROR_BAR_HALF = 110


class Hud:
    """Hears of each judgment, and shows how the play is going."""

    def __init__(self, stage: Stage, judge: Judge) -> None:
        self.score = 0
        self._stage, self._judge, self._rules = stage, judge, judge.rules
        self._verdict, self._since = "", -math.inf
        self._accuracy = 1.0
        self._errors: deque[float] = deque(maxlen=12)
        widest = max(max(grade.early_ms, grade.late_ms) for grade in self._rules.grades)
        self._per_ms = ERROR_BAR_HALF / max(widest, 1)

    def add(self, judgment: Judgment, time: float) -> None:
        """Count a judgment, and show its verdict from loop time `time`."""
        worth = max(self._rules.weight(judgment.verdict), 0) / self._rules.grades[0].weight
        self.score += round(worth * (100 + 2 * min(self._judge.combo, 50)))
        self._verdict, self._since, self._accuracy = judgment.verdict, time, self._judge.accuracy
        if judgment.part != "release" and not math.isnan(judgment.error_ms):
            self._errors.append(judgment.error_ms)

    def draw(self, canvas: Canvas, loop_time: float, progress: float) -> None:
        canvas.fill_style = VIOLET
        canvas.fill_rect(0, 0, WIDTH, 5)
        canvas.fill_style = GLOW
        canvas.fill_rect(0, 0, round(WIDTH * min(max(progress, 0), 1)), 5)
        write(canvas, self._stage.chart.title[:80], 16, 32, 16, MIST, "left", max_width=230)
        write(canvas, f"{self.score:,}", WIDTH - 16, 38, 26, align="right")
        write(canvas, f"{self._accuracy:.1%}", WIDTH - 16, 58, 14, MIST, "right")
        if self._judge.combo > 1:
            x, y = self._stage.combo_at
            write(canvas, str(self._judge.combo), x, y, 44)
            write(canvas, "combo", x, y + 18, 14, MIST)
        self._draw_error_bar(canvas)
        with canvas.tagged("verdict"):
            self.draw_verdict(self._verdict, canvas, loop_time - self._since)

    def draw_verdict(self, verdict: str, canvas: Canvas, age: float) -> None:
        """A verdict's word, `age` seconds after it was earned: it pops up, and fades."""
        if age < VERDICT_SECONDS:
            x, y = self._stage.verdict_at
            canvas.global_alpha = round(min((VERDICT_SECONDS - age) / 0.2, 1), 2)
            rise = round(12 * min(max(age, 0) / 0.1, 1))
            write(canvas, verdict.upper(), x, y - rise, 24, verdict_colour(self._rules, verdict))

    def _draw_error_bar(self, canvas: Canvas) -> None:
        x, y = self._stage.error_bar_at
        for grade in reversed(self._rules.grades):
            canvas.fill_style = verdict_colour(self._rules, grade.name)
            width = (grade.early_ms + grade.late_ms) * self._per_ms
            canvas.fill_rect(x - grade.early_ms * self._per_ms, y - 2, width, 4)
        write(canvas, "early", x - ERROR_BAR_HALF - 8, y + 4, 12, MIST, "right")
        write(canvas, "late", x + ERROR_BAR_HALF + 8, y + 4, 12, MIST, "left")
        canvas.fill_rect(x - 0.5, y - 11, 1, 22)
        canvas.fill_style = PAPER
        for newness, error in enumerate(self._errors, start=13 - len(self._errors)):
            along = min(max(error * self._per_ms, -ERROR_BAR_HALF), ERROR_BAR_HALF)
            half = 3 + newness // 2  # The newest tick is the tallest.
            canvas.fill_rect(round(x + along) - 1, y - half, 2, 2 * half)
