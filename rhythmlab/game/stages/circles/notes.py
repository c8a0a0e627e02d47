"""A circle, a slider and a spinner. Their places come from the chart's playfield."""

import cmath
import math
from typing import cast

import numpy as np

from rhythmlab.chart.playfield import Target
from rhythmlab.engine.canvas import Canvas
from rhythmlab.game.graphics import look
from rhythmlab.game.graphics.look import NIGHT, PAPER, draw_disc, draw_ring, write
from rhythmlab.game.notes.note import Note
from rhythmlab.game.stages.avatar import Avatar
from rhythmlab.game.stages.circles.hand import Hand
from rhythmlab.game.stages.circles.skin import DISC, disc
from rhythmlab.judging.rules.following import FOLLOW_RADII

FADE_SECONDS = 0.15
MOST_POINTS = 60
"""Of a slider's body, and of its ticks."""


class HitCircle(Note):
    """A ring closes on it. Press as the two meet."""

    def position(
        self, now: float, player: Avatar, time: float | None = None
    ) -> tuple[float, float]:
        hand = cast(Hand, player)
        return hand.view.point(hand.field.targets[self.row].ball(1000 * now))

    def draw(self, canvas: Canvas, now: float, player: Avatar) -> None:
        hand = cast(Hand, player)
        target = hand.field.targets[self.row]
        if hand.judge.is_open(self.row) and target.kind != "spinner":
            self._fade(canvas, now)
            self._draw_head(canvas, now, hand, target)

    def is_out_of_range(self, now: float) -> bool:
        return self.progress(now) < 0 or now > (self.end_pos or self.time_pos) + 1.5 * FADE_SECONDS

    def _fade(self, canvas: Canvas, now: float) -> None:
        over = now - (self.end_pos or self.time_pos + FADE_SECONDS / 2)
        opacity = min(4 * self.progress(now), 1 - over / FADE_SECONDS, 1)
        canvas.global_alpha = round(max(opacity, 0), 1)

    def _draw_head(self, canvas: Canvas, now: float, hand: Hand, target: Target) -> None:
        (x, y), colour = hand.view.point(target.head), hand.colours[self.row]
        look.draw_centred(canvas, disc(colour), x, y, round(hand.radius / DISC, 3))
        size = round(0.8 * hand.radius)
        write(canvas, str(hand.numbers[self.row]), x, round(y + 0.36 * size), size)
        if now < self.time_pos:
            draw_ring(canvas, x, y, hand.radius * (3.2 - 2.2 * self.progress(now)), colour, 3)


class SliderTrack(HitCircle):
    """Press its head, then keep the key down and the cursor near its ball."""

    vanishes_when_hit = False
    _track: list[complex] | None = None

    def draw_under_notes(self, canvas: Canvas, now: float, player: Avatar) -> None:
        hand = cast(Hand, player)
        target = hand.field.targets[self.row]
        colour, radius, ms = hand.colours[self.row], hand.radius, 1000 * now
        if self._track is None:
            length = target.curve.length if target.curve else 0
            shares = np.linspace(0, 1, min(int(length / 8) + 2, MOST_POINTS)).tolist()
            self._track = [target.on_curve(share) for share in shares]
        points = [hand.view.point(place) for place in self._track]
        self._fade(canvas, now)
        canvas.line_cap = canvas.line_join = "round"
        layers = {colour: 1.9, NIGHT: 1.72, f"{colour}30": 1.72, f"{colour}20": 1}
        for paint, width in layers.items():
            canvas.stroke_style, canvas.line_width = paint, round(width * radius, 1)
            canvas.stroke_lines(points)
        for tick in [tick for tick in target.ticks if tick.time > ms][:MOST_POINTS]:
            x, y = hand.view.point(target.ball(tick.time))
            if tick.is_repeat:  # An arrow points back along the track. What follows it waits.
                step = target.ball(tick.time + 8) - target.ball(tick.time)
                back = cmath.rect(1, cmath.phase(step))
                corners = [radius * back * one for one in (0.5, -0.35 + 0.45j, -0.1, -0.35 - 0.45j)]
                canvas.fill_style = PAPER
                canvas.fill_polygon([(round(x + c.real), round(y + c.imag)) for c in corners])
                break
            draw_disc(canvas, x, y, round(radius / 9), PAPER)
        if target.time <= ms <= target.end:
            x, y = self.position(now, hand)
            draw_disc(canvas, x, y, round(0.78 * radius), colour)
            look.draw_star(canvas, x, y, (0.55 * radius, 0.2 * radius), 4, PAPER)
            if hand.judge.is_held(self.row):
                draw_ring(canvas, x, y, FOLLOW_RADII * radius, f"{look.GOLD}c0", 3)


class SpinnerWheel(HitCircle):
    """Keep a key down, and move the cursor around its middle until the rim is full."""

    vanishes_when_hit = False
    _share = 0.0

    def draw_under_notes(self, canvas: Canvas, now: float, player: Avatar) -> None:
        if now < self.time_pos - 0.3:  # It would draw the eye from the notes before it.
            return
        hand = cast(Hand, player)
        target = hand.field.targets[self.row]
        self._fade(canvas, now)
        followed = hand.judge.under_way.get(self.row)
        if followed is not None:
            self._share = followed.spins / max(followed.needed, 1)
        (x, y), radius = hand.view.point(target.head), round(160 * hand.view.scale)
        colour = look.MINT if self._share >= 1 else look.SKY
        draw_disc(canvas, x, y, radius, f"{NIGHT}a0")
        draw_ring(canvas, x, y, radius, look.VIOLET, 12)
        canvas.stroke_style, canvas.line_cap = colour, "round"
        full = round(math.tau * min(self._share, 1), 2)
        canvas.stroke_arc(x, y, radius, -math.pi / 2, full - math.pi / 2)
        left = min(max((target.end - 1000 * now) / max(target.end - target.time, 1), 0), 1)
        draw_ring(canvas, x, y, 0.9 * radius * left, f"{PAPER}90", 3)
        turn = 0 if canvas.display.reduced_motion else 12 * self._share
        for spoke in range(6):
            dot = complex(x, y) + cmath.rect(0.45 * radius, turn + spoke * math.tau / 6)
            draw_disc(canvas, round(dot.real), round(dot.imag), 9, colour)
        write(canvas, "CLEAR" if self._share >= 1 else "SPIN", x, y + 9, 26, colour)


NOTE_KINDS = {"circle": HitCircle, "slider": SliderTrack, "spinner": SpinnerWheel}
