"""The results screen's figures: the counts, the error histogram and the error over time."""

import numpy as np

from rhythmlab.chart.music_data import clock_text
from rhythmlab.engine import Box
from rhythmlab.engine.canvas import WIDTH, Canvas
from rhythmlab.game.graphics.captions import SEPARATOR
from rhythmlab.game.graphics.look import (
    DEEP,
    GOLD,
    MIST,
    PAPER,
    PINK,
    VIOLET,
    draw_panel,
    is_small,
    text_size,
    verdict_colour,
    write,
)
from rhythmlab.judging import Result


def letter_grade(accuracy: float) -> str:
    """A letter for an accuracy from 0 to 1. It is this game's own, whatever the rules.

    >>> [letter_grade(accuracy) for accuracy in (1, 0.96, 0.9, 0.5)]
    ['SS', 'S', 'A', 'D']
    """
    steps = (("SS", 1.0), ("S", 0.95), ("A", 0.9), ("B", 0.8), ("C", 0.7))
    return next((letter for letter, least in steps if accuracy >= least - 1e-9), "D")


def draw_scoreboard(canvas: Canvas, result: Result, caption: str, bottom: float) -> None:
    """Fill the picture down to `bottom`. A small picture gets no plots."""
    write(canvas, f"{result.accuracy:.1%}", WIDTH - 104, 56, 40, align="right", max_width=170)
    if result.judgments and result.replay.ended_at is None:
        draw_panel(canvas, Box(WIDTH - 92, 14, 68, 58), VIOLET, radius=14)
        write(canvas, letter_grade(result.accuracy), WIDTH - 58, 57, 40, GOLD, max_width=58)
    rules = SEPARATOR.join(filter(None, [f"Rules: {result.rules.name}", caption]))
    figures = [f"Score {result.score:,}", f"best combo {result.max_combo}"]
    if is_small(canvas):
        _draw_small(canvas, result, SEPARATOR.join(figures), rules, bottom)
        return
    write(canvas, rules, 24, 20, 13, GOLD, "left", max_width=520)
    write(canvas, result.replay.chart.title[:80], 24, 50, 26, align="left", max_width=470)
    words = SEPARATOR.join([*figures, *_timing_in_words(result)])
    write(canvas, words, 24, 76, 15, MIST, "left", max_width=510)
    write(canvas, _outcome(result), WIDTH - 104, 77, 15, GOLD, "right")
    width = (WIDTH - 48) / len(result.counts)
    for i, (verdict, count) in enumerate(result.counts.items()):
        x = 24 + (i + 0.5) * width
        write(canvas, f"{count:,}", x, 118, 28, verdict_colour(result.rules, verdict))
        write(canvas, verdict, x, 138, 14, MIST, max_width=width - 6)
    draw_panel(canvas, Box(24, 152, 352, bottom - 152), DEEP)
    draw_panel(canvas, Box(388, 152, 388, bottom - 152), DEEP)
    edges, counts = result.histogram()
    height = bottom - 228
    _draw_histogram(canvas, result, Box(40, 190, 320, height), edges.tolist(), counts.tolist())
    _draw_over_time(canvas, result, Box(446, 190, 314, height), reach=float(edges[-1]))


def draw_lap(canvas: Canvas, result: Result) -> None:
    """How the last lap of a loop went, in a strip above the count-in."""
    mark = "full combo" if result.is_full_combo else f"{result.counts['miss']} missed"
    timing = [] if is_small(canvas) else _timing_in_words(result)
    words = SEPARATOR.join([f"Last lap {result.accuracy:.1%}", mark, *timing])
    size = text_size(canvas, 18)
    draw_panel(canvas, Box(110, 70, 580, size + 20), DEEP)
    write(canvas, words, WIDTH / 2, 77 + size, 18, GOLD, max_width=556)


def _draw_small(canvas: Canvas, result: Result, figures: str, rules: str, bottom: float) -> None:
    """The counts in a grid, then as many lines as fit."""
    heading = _outcome(result) or result.replay.chart.title[:30]
    colour = GOLD if _outcome(result) else PAPER
    write(canvas, heading, 24, 56, 34, colour, "left", max_width=480)
    step = round(1.25 * text_size(canvas, 18))
    columns = 3 if len(result.counts) <= 9 else 4
    width, y = (WIDTH - 48) / columns, 76
    for i, (verdict, count) in enumerate(result.counts.items()):
        y = 76 + step * (i // columns + 1)
        x, colour = 24 + i % columns * width, verdict_colour(result.rules, verdict)
        write(canvas, f"{verdict}: {count:,}", x, y, 20, colour, "left", max_width=width - 12)
    for line in [figures, rules, *_timing_in_words(result)][: int((bottom - y - 12) / step)]:
        y += step
        write(canvas, line, 24, y + 8, 18, MIST, "left", max_width=WIDTH - 48)


def _outcome(result: Result) -> str:
    if result.replay.ended_at is not None:
        return f"ENDED AT {clock_text(max(result.replay.ended_at, 0))}"
    return "FULL COMBO" if result.is_full_combo else ""


def _timing_in_words(result: Result) -> list[str]:
    summary = result.summary()
    if summary["mean_ms"] is None or summary["sd_ms"] is None:  # Too few hits.
        return []
    side = "early" if summary["mean_ms"] < 0 else "late"
    mean = round(abs(summary["mean_ms"]))
    return [f"mean {f'{mean} ms {side}' if mean else 'on time'}, SD {summary['sd_ms']:.0f} ms"]


def _bands(result: Result) -> list[tuple[str, float, float]]:
    """Each window's colour and edges in ms, the widest first."""
    rules = result.rules
    return [(verdict_colour(rules, g.name), -g.early_ms, g.late_ms) for g in rules.grades[::-1]]


def _fill_band(canvas: Canvas, box: Box, colour: str) -> None:
    canvas.fill_style = DEEP  # So that the bands do not tint one another.
    canvas.fill_rect(*box)
    canvas.fill_style, canvas.global_alpha = colour, 0.2
    canvas.fill_rect(*box)
    canvas.global_alpha = 1.0


def _draw_histogram(
    canvas: Canvas, result: Result, box: Box, edges: list[float], counts: list[int]
) -> None:
    left, top, width, height = box
    bottom, middle, per_ms = top + height, left + width / 2, width / 2 / edges[-1]
    write(canvas, "Presses by error, over the windows", left, top - 14, 14, align="left")
    for colour, early, late in _bands(result):
        _fill_band(
            canvas, Box(middle + early * per_ms, top, (late - early) * per_ms, height), colour
        )
    canvas.fill_style = MIST
    canvas.fill_rect(middle - 0.5, top, 1, height + 4)
    canvas.fill_style = PAPER
    per_press, bar_width = (height - 8) / max(*counts, 1), width / len(counts)
    for i, count in enumerate(counts):
        if count:
            canvas.fill_rect(left + i * bar_width, bottom, bar_width * 0.85, -count * per_press)
    _, early, late = _bands(result)[0]
    write(canvas, f"{-early:.0f} ms early", middle + early * per_ms, bottom + 20, 12, MIST, "left")
    write(canvas, "on time", middle, bottom + 20, 12, MIST)
    write(canvas, f"{late:.0f} ms late", middle + late * per_ms, bottom + 20, 12, MIST, "right")


def _draw_over_time(canvas: Canvas, result: Result, box: Box, reach: float) -> None:
    left, top, width, height = box
    bottom, middle, per_ms = top + height, top + height / 2, height / 2 / reach
    times = [judgment.time for judgment in result.judgments]
    first, last = min(times, default=0.0), max(times, default=0.0)
    per_second = (width - 12) / max(last - first, 1e-3)
    write(canvas, "Error along the song", left - 42, top - 14, 14, align="left")
    write(canvas, "| miss", left + width, top - 14, 12, PINK, "right")
    for colour, early, late in _bands(result):
        _fill_band(
            canvas, Box(left, middle - late * per_ms, width, (late - early) * per_ms), colour
        )
    canvas.fill_style = MIST
    canvas.fill_rect(left - 4, middle - 0.5, width + 4, 1)
    xs = left + 6 + (result.error_times - first) * per_second
    dots = np.unique(np.column_stack([xs, middle - result.errors_ms * per_ms]).round(), axis=0)
    canvas.fill_style = PAPER
    canvas.fill_circles(dots[:, 0], dots[:, 1], 2.5 if len(dots) < 300 else 1.2)
    missed = np.array([one.time for one in result.judgments if one.verdict == "miss"])
    canvas.fill_style = PINK
    canvas.fill_rects(np.unique((left + 5 + (missed - first) * per_second).round()), top - 6, 2, 12)
    for label, y in (("late", top + 12), ("0", middle + 4), ("early", bottom - 4)):
        write(canvas, label, left - 8, y, 12, MIST, "right")
    write(canvas, f"{first:.0f} s", left, bottom + 20, 12, MIST, "left")
    write(canvas, f"{last:.0f} s", left + width, bottom + 20, 12, MIST, "right")
