"""The pictures of the lanes, drawn once to fit however many there are."""

from functools import lru_cache

from rhythmlab.engine import Box, Layer
from rhythmlab.engine.canvas import HEIGHT, Canvas
from rhythmlab.game.graphics.look import (
    DEEP,
    GLOW,
    NIGHT,
    PAPER,
    VIOLET,
    draw_disc,
    draw_panel,
    draw_star,
)
from rhythmlab.game.stages.lanes.field import KEYS_HEIGHT, KEYS_TOP, TARGET_Y, Column

RAIL = 4
NOTE_HEIGHT = 20
BEAM_HEIGHT = 130


@lru_cache(maxsize=16)
def field(columns: tuple[Column, ...]) -> Layer:
    """The lanes between two rails, the target line and the keys."""
    origin, inside = columns[0].left - RAIL, sum(column.width for column in columns)

    def draw(canvas: Canvas) -> None:
        draw_panel(canvas, Box(0, 0, inside + 2 * RAIL, HEIGHT), VIOLET, radius=0)
        draw_panel(canvas, Box(RAIL, 0, inside, HEIGHT), DEEP, radius=0)
        for left, width, shape, colour in columns:
            x, radius = left - origin, min(7, width / 4)
            canvas.fill_style = NIGHT if shape == "bar" else "#1a1638"
            canvas.fill_rect(x + 0.5, 0, width - 1, HEIGHT)
            draw_panel(canvas, Box(x + 3, KEYS_TOP, width - 6, KEYS_HEIGHT), colour, radius)
            draw_panel(canvas, Box(x + 3, KEYS_TOP, width - 6, KEYS_HEIGHT - 4), VIOLET, radius)
        draw_panel(canvas, Box(RAIL, TARGET_Y - 9, inside, 18), "#3a2456", radius=0)
        draw_panel(canvas, Box(0, TARGET_Y - 1.5, inside + 2 * RAIL, 3), GLOW, radius=0)

    return Layer(inside + 2 * RAIL, HEIGHT, draw)


@lru_cache(maxsize=128)
def note(width: int, shape: str, colour: str) -> Layer:
    """A note's head, with a dark edge so that two that overlap can still be told apart."""
    x, y, tip = width / 2, NOTE_HEIGHT / 2, min(7, width / 4)

    def draw(canvas: Canvas) -> None:
        for paint, inset in ((NIGHT, 1.0), (colour, 3.0)):
            left, right, top, bottom = inset, width - inset, inset, NOTE_HEIGHT - inset
            if shape == "pointed":
                upper = [(left - 1, y), (left + tip, top), (right - tip, top), (right + 1, y)]
                canvas.fill_style = paint
                canvas.fill_polygon([*upper, (right - tip, bottom), (left + tip, bottom)])
            else:
                box = Box(left, top, right - left, bottom - top)
                draw_panel(canvas, box, paint, min(box.height / 2 if shape == "disc" else 3, x / 2))
        if shape == "diamond":
            draw_star(canvas, x, y, (5.5, 8), 2, NIGHT)
        elif shape == "disc":
            draw_disc(canvas, x, y, 5.5, NIGHT)
            draw_disc(canvas, x, y, 2, PAPER)
        elif shape == "roll":
            for dot in (-9, 0, 9):
                draw_disc(canvas, x + dot, y, 3, NIGHT)

    return Layer(width, NOTE_HEIGHT, draw)


@lru_cache(maxsize=128)
def light(width: int, colour: str) -> Layer:
    """A key that is down, and the beam that fades away above it."""
    top = TARGET_Y - BEAM_HEIGHT

    def draw(canvas: Canvas) -> None:
        for y in range(0, BEAM_HEIGHT, 2):
            canvas.fill_style = f"{colour}{round(84 * (y / BEAM_HEIGHT) ** 2):02x}"
            canvas.fill_rect(1, y, width - 2, 2)
        key = Box(3, KEYS_TOP - top, width - 6, KEYS_HEIGHT)
        draw_panel(canvas, key, f"{colour}60", min(7, width / 4))

    return Layer(width, HEIGHT - top, draw)
