"""What a `TapGame` looks like: its notes, its verdicts, and every error that it has seen."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from rhythmlab.course.exhibits.backdrop import draw_backdrop
from rhythmlab.engine.canvas import WIDTH, Canvas
from rhythmlab.game.graphics.look import (
    DEEP,
    MIST,
    PAPER,
    SKY,
    VIOLET,
    key_name,
    verdict_colour,
    write,
)

if TYPE_CHECKING:
    from rhythmlab.course.exhibits.tap_game import TapGame

TARGET_X, SPEED = 170, 300


def draw_tap_game(canvas: Canvas, game: TapGame, keys: Sequence[str]) -> None:
    """Draw the game as it stood at its last turn."""
    counts = "   ·   ".join(f"{count} {verdict}" for verdict, count in game.counts.items())
    spikes = f", stalling for {game.spike_ms:g} ms" if game.spike_ms else ""
    draw_backdrop(canvas, f"{type(game).__name__} at {game.fps:g} fps{spikes}", counts)
    if game.status == "finished":
        errors = game.errors_ms
        mean = f"Mean error {errors.mean():+.0f} ms" if len(errors) else "No press was judged"
        write(canvas, mean, WIDTH / 2, 180, 36)
        again = "Tap here to play again" if canvas.display.touch else "Enter: play again"
        write(canvas, again, WIDTH / 2, 225, 19, MIST)
    else:
        _draw_lanes(canvas, game, keys)
    _draw_errors(canvas, game)


def _draw_lanes(canvas: Canvas, game: TapGame, keys: Sequence[str]) -> None:
    chart, rules = game.chart, game.note_judge.rules
    rows = 205 + 56 * (np.arange(chart.lanes) - (chart.lanes - 1) / 2)
    for y, key in zip(rows, keys, strict=False):
        canvas.fill_style, canvas.stroke_style = DEEP, PAPER
        canvas.fill_rect(0, y - 25, WIDTH, 50)
        canvas.line_width = 6 if key in game.keys_down else 2
        canvas.stroke_circle(TARGET_X, y, 22)
        write(canvas, "Tap" if canvas.display.touch else key_name(key), 12, y + 6, 17, MIST, "left")
    verdicts = {judgment.note: judgment.verdict for judgment in game.judgments[-200:]}
    for note in range(*chart.time.searchsorted([game.now - 0.3, game.now + 2.2])):
        x, y = TARGET_X + (chart.time[note] - game.now) * SPEED, rows[chart.lane[note]]
        if note in verdicts:
            write(canvas, verdicts[note], x, y + 5, 15, verdict_colour(rules, verdicts[note]))
        else:
            canvas.fill_style = SKY
            canvas.fill_circle(x, y, 16)
    if game.judgments:
        *_, verdict, error = game.judgments[-1]
        words = verdict if verdict == "miss" else f"{verdict}  {error:+.0f} ms"
        write(canvas, words, TARGET_X, 102, 22, verdict_colour(rules, verdict))


def _draw_errors(canvas: Canvas, game: TapGame) -> None:
    """A unit of the picture to a millisecond, with the rule's two windows behind."""
    middle = WIDTH / 2
    for colour, grade in zip((DEEP, VIOLET), reversed(game.note_judge.rules.grades), strict=True):
        canvas.fill_style = colour
        canvas.fill_rect(middle - grade.early_ms, 325, grade.early_ms + grade.late_ms, 36)
    canvas.fill_style = PAPER
    for error in game.errors_ms[-40:].clip(-230, 230):
        canvas.fill_rect(middle + error - 1, 329, 2, 28)
    for words, place in (("200 ms early", -200), ("on time", 0), ("200 ms late", 200)):
        write(canvas, words, middle + place, 381, 14, MIST)
