"""The pictures of the drum and its notes. Don is a solid disc, and kat is a ring, like the rim."""

from functools import cache

from rhythmlab.engine import Box, Layer
from rhythmlab.engine.canvas import WIDTH, Canvas
from rhythmlab.game.graphics.look import (
    AMBER,
    DEEP,
    GLOW,
    MIST,
    NIGHT,
    PAPER,
    PINK,
    SKY,
    VIOLET,
    draw_disc,
    draw_panel,
    draw_star,
)

DON, KAT = 0, 1
COLOURS = (PINK, SKY)
SMALL, BIG = 22, 33
"""The radii of notes."""
TARGET_X, ENTRY_X, LANE_Y, LANE_HEIGHT = 150, WIDTH + BIG, 170, 96
FACE, RIM = 120, 180
"""The radii of the drum, of which the top stands out above the bottom of the picture."""
DRUM_HEIGHT = 150


@cache
def lane() -> Layer:
    """The band along which the notes come, with the target on it."""

    def draw(canvas: Canvas) -> None:
        draw_panel(canvas, Box(0, 0, WIDTH, LANE_HEIGHT), VIOLET, radius=0)
        draw_panel(canvas, Box(0, 4, WIDTH, LANE_HEIGHT - 8), NIGHT, radius=0)
        rings = ((BIG + 1, VIOLET), (BIG - 1, NIGHT), (SMALL + 1, MIST), (SMALL - 2, DEEP))
        for radius, colour in rings:
            draw_disc(canvas, TARGET_X, LANE_HEIGHT / 2, radius, colour)
        canvas.fill_style = GLOW
        for edge, tip in ((4, 12), (LANE_HEIGHT - 4, LANE_HEIGHT - 12)):
            canvas.fill_polygon([(TARGET_X - 7, edge), (TARGET_X + 7, edge), (TARGET_X, tip)])

    return Layer(WIDTH, LANE_HEIGHT, draw)


@cache
def drum() -> Layer:
    """The drum, in the colours of the notes that each part plays."""

    def draw(canvas: Canvas) -> None:
        rim = ((RIM, SKY), (RIM - 4, "#233a66"), (FACE + 4, NIGHT))
        for radius, colour in (*rim, (FACE, PINK), (FACE - 4, "#54244f")):
            draw_disc(canvas, RIM, RIM, radius, colour)

    return Layer(2 * RIM, DRUM_HEIGHT, draw)


@cache
def light(sound: int) -> Layer:
    """The part of the drum that has been struck."""
    inner, outer = (FACE + 4, RIM) if sound == KAT else (0, FACE)

    def draw(canvas: Canvas) -> None:
        canvas.stroke_style, canvas.line_width = f"{COLOURS[sound]}38", outer - inner
        canvas.stroke_circle(RIM, RIM, (inner + outer) / 2)

    return Layer(2 * RIM, DRUM_HEIGHT, draw)


@cache
def note(shape: str, radius: int) -> Layer:
    """A "don", a "kat", or the star that heads a "roll"."""

    def draw(canvas: Canvas) -> None:
        colour = {"don": PINK, "kat": SKY, "roll": AMBER}[shape]
        for inset, paint in ((0, NIGHT), (1.5, PAPER), (4.5, colour)):
            draw_disc(canvas, radius, radius, radius - inset, paint)
        if shape == "kat":
            draw_disc(canvas, radius, radius, radius * 0.42, NIGHT)
        elif shape == "roll":
            draw_star(canvas, radius, radius, (radius * 0.62, radius * 0.27), 5, NIGHT)

    return Layer(2 * radius, 2 * radius, draw)
