"""The pictures of the lanes, painted to fit however many there are."""

from functools import cache

from rhythmlab.engine import Texture
from rhythmlab.engine.canvas import HEIGHT
from rhythmlab.game.graphics.look import DEEP, GLOW, NIGHT, PAPER, VIOLET
from rhythmlab.game.graphics.painting import Painting
from rhythmlab.game.stages.lanes.field import KEYS_HEIGHT, KEYS_TOP, TARGET_Y, Column

RAIL = 4
NOTE_HEIGHT = 20
BEAM_HEIGHT = 130


@cache
def field(columns: tuple[Column, ...]) -> Texture:
    """The lanes between two rails, the target line and the keys."""
    origin, inside = columns[0].left - RAIL, sum(column.width for column in columns)
    painting = Painting(inside + 2 * RAIL, HEIGHT)
    painting.box(0, 0, inside + 2 * RAIL, HEIGHT, VIOLET)
    painting.box(RAIL, 0, inside, HEIGHT, DEEP)
    for left, width, shape, colour in columns:
        x = left - origin
        painting.box(x + 0.5, 0, width - 1, HEIGHT, NIGHT if shape == "bar" else "#1a1638")
        painting.box(x + 3, KEYS_TOP, width - 6, KEYS_HEIGHT, colour, radius=7)
        painting.box(x + 3, KEYS_TOP, width - 6, KEYS_HEIGHT - 4, VIOLET, radius=7)
    painting.box(RAIL, TARGET_Y - 9, inside, 18, "#3a2456")
    painting.box(0, TARGET_Y - 1.5, inside + 2 * RAIL, 3, GLOW)
    return painting.texture()


@cache
def note(width: int, shape: str, colour: str) -> Texture:
    """A note's head, with a dark edge so that two that overlap still read as two."""
    painting, x, y = Painting(width, NOTE_HEIGHT), width / 2, NOTE_HEIGHT / 2
    for paint, inset in ((NIGHT, 1.0), (colour, 3.0)):
        left, right, top, bottom = inset, width - inset, inset, NOTE_HEIGHT - inset
        if shape == "pointed":
            upper = [(left - 1, y), (left + 7, top), (right - 7, top), (right + 1, y)]
            painting.polygon([*upper, (right - 7, bottom), (left + 7, bottom)], paint)
        else:
            radius = (bottom - top) / 2 if shape == "disc" else 3
            painting.box(left, top, right - left, bottom - top, paint, radius)
    if shape == "diamond":
        painting.star(x, y, (5.5, 8), 2, NIGHT)
    elif shape == "disc":
        painting.disc(x, y, 5.5, NIGHT)
        painting.disc(x, y, 2, PAPER)
    elif shape == "roll":
        for dot in (-9, 0, 9):
            painting.disc(x + dot, y, 3, NIGHT)
    return painting.texture()


@cache
def light(width: int, colour: str) -> Texture:
    """A key that is down, and the beam that fades away above it."""
    top = TARGET_Y - BEAM_HEIGHT
    painting = Painting(width, HEIGHT - top)
    for y in range(BEAM_HEIGHT):
        painting.box(1, y, width - 2, 1, f"{colour}{round(84 * (y / BEAM_HEIGHT) ** 2):02x}")
    painting.box(3, KEYS_TOP - top, width - 6, KEYS_HEIGHT, f"{colour}60", radius=7)
    return painting.texture()
