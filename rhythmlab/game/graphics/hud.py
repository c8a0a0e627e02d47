"""The heads-up display: progress, score, life, combo and verdict. It lies behind the notes."""

import math

from rhythmlab.engine import Box, Frame, GameObject
from rhythmlab.engine.canvas import WIDTH, Canvas
from rhythmlab.game.graphics import look
from rhythmlab.game.graphics.captions import caption
from rhythmlab.game.graphics.effects import draw_confetti
from rhythmlab.game.graphics.error_bar import ErrorBar
from rhythmlab.game.graphics.look import GOLD, MIST, PAPER, is_small, shout, text_size, write
from rhythmlab.game.play.clock import SongClock
from rhythmlab.game.stages.stage import Stage
from rhythmlab.judging import Judge, Judgment

VERDICT_SECONDS = 0.55
MILESTONE, MILESTONE_SECONDS = 25, 0.7
"""The combo grows, and throws confetti, at each multiple of this."""
LEAST_COMBO = 2
LOW_LIFE = 0.3


class Hud(GameObject):
    """The heads-up display. It is told of each judgment, and shows how the play is going."""

    def __init__(self, clock: SongClock, stage: Stage, judge: Judge) -> None:
        self._clock, self._stage, self._rules = clock, stage, judge.rules
        self.life = clock.song.life.start if clock.song.life else None
        """From 0 to 1. None shows no life bar."""
        self.own_score: int | None = None
        """A mode's score, which is shown in place of the judge's."""
        self.verdict_shift = (0.0, 0.0)
        """How far right and down of its usual place the latest verdict is."""
        self._totals, self._shown_combo = judge.totals, 0
        self.error_bar = ErrorBar(stage)
        self._caption = caption(clock.song)
        self._verdict, self._verdict_time, self._milestone_time = "", -math.inf, -math.inf
        self._all_judged_at = math.inf if clock.song.loop else clock.song.last_note + clock.reach
        self._finale_time = math.inf

    @property
    def score(self) -> int:
        return self._totals.score if self.own_score is None else self.own_score

    @property
    def combo(self) -> int:
        return self._totals.combo

    def add(self, judgment: Judgment, time: float | None) -> None:
        """Show a judgment's error and its life, and its verdict from loop time `time` if given."""
        bar = self._clock.song.life
        if bar and self.life:
            self.life = bar.after(self.life, judgment.verdict, self._rules)
        if time is not None:
            self._verdict, self._verdict_time = judgment.verdict, time
            if self.combo // MILESTONE > self._shown_combo // MILESTONE:
                self._milestone_time = time
        self._shown_combo = self.combo
        if judgment.is_timed_hit:
            self.error_bar.add(judgment.error_ms)

    def update(self, frame: Frame) -> None:
        if self._clock.watermark(frame) > self._all_judged_at:
            self._finale_time = min(self._finale_time, frame.now)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        stage = self._stage
        canvas.use_height(stage.height)
        if canvas.display.touch and not stage.names_its_zones:
            self._draw_touch_zones(canvas, self._clock.picture_time(frame))
        self._draw_progress(canvas, self._clock.picture_time(frame))
        with look.zoomed(canvas, stage.zoom):
            self._draw_corners(canvas, right=WIDTH // stage.zoom - 16)
            self._draw_combo(canvas, frame.now - self._milestone_time)
        self.error_bar.draw(canvas)
        with canvas.tagged("verdict"):
            if any(self.verdict_shift):
                canvas.translate(*self.verdict_shift)
            self.draw_verdict(self._verdict, canvas, frame.now - self._verdict_time)
        if frame.now >= self._finale_time:
            with look.zoomed(canvas, stage.zoom):
                self._draw_finale(canvas, frame.now - self._finale_time)

    def draw_verdict(self, verdict: str, canvas: Canvas, age: float) -> None:
        """A verdict's word, `age` seconds after it was earned: it rises a little, and fades."""
        if age < VERDICT_SECONDS:
            (x, y), zoom = self._stage.verdict_at, self._stage.zoom
            if age > VERDICT_SECONDS - 0.2:
                canvas.global_alpha = round((VERDICT_SECONDS - age) / 0.2, 1)
            rise = 6 if canvas.display.reduced_motion else round(6 * min(max(age, 0) / 0.05, 1))
            colour, room = look.verdict_colour(self._rules, verdict), 2 * min(x, WIDTH - x) - 16
            size = self._stage.verdict_size * zoom
            shout(canvas, verdict.upper(), x, y - rise * zoom, size, colour, room)

    def _draw_touch_zones(self, canvas: Canvas, now: float) -> None:
        """Each zone has its lane's name. Until the first note, it is tinted too."""
        song, stage, zones = self._clock.song, self._stage, self._stage.buttons()
        if not song.is_own_play or len(zones) < 2:
            return
        is_early = song.rows and now < song.chart.time[song.rows.start] - song.rate
        lanes = zip(stage.lane_names, stage.keys, strict=False)
        names = {key: name for name, own in lanes for key in own}
        for key, (x, y, width, height) in zones:
            tinted = height if is_early else text_size(canvas, 16) + 22
            look.draw_rect(canvas, f"{MIST}2c", x + 3, y + height - tinted, width - 6, tinted)
            write(canvas, names.get(key, ""), x + width / 2, y + height - 18, max_width=width - 10)

    def _draw_progress(self, canvas: Canvas, now: float) -> None:
        song, height = self._clock.song, 5 * self._stage.zoom
        progress = (now - song.start) / max(song.end - song.start, 1e-3)
        look.draw_rect(canvas, look.VIOLET, 0, 0, WIDTH, height)
        look.draw_rect(canvas, look.GLOW, 0, 0, round(WIDTH * min(max(progress, 0), 1)), height)

    def _draw_corners(self, canvas: Canvas, right: int) -> None:
        room, line = self._stage.corner_width // self._stage.zoom, text_size(canvas, 14) + 6
        top = 14 + text_size(canvas, 24)
        y = 12
        title = "" if is_small(canvas) else self._clock.song.chart.title[:60]
        for words, colour in ((title, PAPER), (self._caption, GOLD)):
            for part in look.wrapped(canvas, words, 14, 1.1 * room)[:3]:
                y += line
                write(canvas, part, 16, y, 14, colour, "left", room)
        if self.life is not None:
            colour = look.MINT if self.life > LOW_LIFE else look.PINK
            look.draw_meter(canvas, Box(36, y + 13, min(room, 170) - 20, 10), self.life, colour)
            write(canvas, "♥\ufe0e", 23, y + 24, 18, colour)
        write(canvas, f"{self._totals.accuracy:.1%}", right, top + line, 14, MIST, "right")
        with canvas.counter("score", self.score):
            write(canvas, f"{self.score:,}", right, top, 24, PAPER, "right", room)

    def _draw_combo(self, canvas: Canvas, since_milestone: float) -> None:
        """It is gold for as long as a full combo is still possible."""
        x, y = (along / self._stage.zoom for along in self._stage.combo_at)
        share = min(max(since_milestone, 0) / MILESTONE_SECONDS, 1)
        size = 48 if canvas.display.reduced_motion else 48 + round(24 * (1 - share) ** 2)
        draw_confetti(canvas, x, y - 12, share)
        with canvas.counter("combo", self.combo, least=LEAST_COMBO):
            colour = GOLD if self._totals.is_full_combo else PAPER
            shout(canvas, str(self.combo), x, y, size, colour)
            if not is_small(canvas):
                write(canvas, "combo", x, y + 20, 14, MIST)

    def _draw_finale(self, canvas: Canvas, age: float) -> None:
        """A band that opens across the picture, once every note has its verdict."""
        zoom, is_full = self._stage.zoom, self._totals.is_full_combo
        x, y = WIDTH / zoom / 2, self._stage.notice_at[1] // zoom
        half = 44 if canvas.display.reduced_motion else round(44 * min(age / 0.12, 1))
        colour = GOLD if is_full else PAPER
        for paint, edge in ((colour, half + 2), (look.VIOLET, half)):
            look.draw_rect(canvas, paint, 0, y - edge, 2 * x, 2 * edge)
        if half == 44:
            for i, across in enumerate((0.5, 1.5, 1) if is_full else ()):
                draw_confetti(canvas, x * across, y, age - 0.12 * (i + 1), scale=2)
            canvas.draw_image(look.SPRITES["playerCheer"].frame(0), x * 1.65 - 42, y - 64, 112, 112)
            words = "FULL COMBO!" if is_full else "FINISH!"
            shout(canvas, words, x - 36, y + 16, 46, colour, 1.25 * x)
