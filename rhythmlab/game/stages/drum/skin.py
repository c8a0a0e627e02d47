"""The pictures of the drum and its notes. Don is a solid disc, and kat is a ring, like the rim."""

from functools import cache

from rhythmlab.engine import Texture
from rhythmlab.engine.canvas import WIDTH
from rhythmlab.game.graphics.look import AMBER, DEEP, GLOW, MIST, NIGHT, PAPER, PINK, SKY, VIOLET
from rhythmlab.game.graphics.painting import Painting

DON, KAT = 0, 1
COLOURS = (PINK, SKY)
SMALL, BIG = 22, 33
"""The radii of notes."""
TARGET_X, ENTRY_X, LANE_Y, LANE_HEIGHT = 150, WIDTH + BIG, 170, 96
FACE, RIM = 120, 180
"""The radii of the drum, of which the top stands out above the bottom of the picture."""
DRUM_HEIGHT = 150


@cache
def lane() -> Texture:
    """The band along which the notes come, with the target on it."""
    painting, middle = Painting(WIDTH, LANE_HEIGHT), LANE_HEIGHT / 2
    painting.box(0, 0, WIDTH, LANE_HEIGHT, VIOLET)
    painting.box(0, 4, WIDTH, LANE_HEIGHT - 8, NIGHT)
    for radius, colour in (
        (BIG + 1, VIOLET),
        (BIG - 1, NIGHT),
        (SMALL + 1, MIST),
        (SMALL - 2, DEEP),
    ):
        painting.disc(TARGET_X, middle, radius, colour)
    for edge, tip in ((4, 12), (LANE_HEIGHT - 4, LANE_HEIGHT - 12)):
        painting.polygon([(TARGET_X - 7, edge), (TARGET_X + 7, edge), (TARGET_X, tip)], GLOW)
    return painting.texture()


@cache
def drum() -> Texture:
    """The drum, in the colours of the notes that each part plays."""
    painting = Painting(2 * RIM, DRUM_HEIGHT)
    rings = (
        (RIM, SKY),
        (RIM - 4, "#233a66"),
        (FACE + 4, NIGHT),
        (FACE, PINK),
        (FACE - 4, "#54244f"),
    )
    for radius, colour in rings:
        painting.disc(RIM, RIM, radius, colour)
    return painting.texture()


@cache
def light(sound: int) -> Texture:
    """The part of the drum that has been struck."""
    painting = Painting(2 * RIM, DRUM_HEIGHT)
    painting.disc(RIM, RIM, RIM if sound == KAT else FACE, f"{COLOURS[sound]}38")
    if sound == KAT:
        painting.disc(RIM, RIM, FACE + 4, "#00000000")
    return painting.texture()


@cache
def note(shape: str, radius: int) -> Texture:
    """A "don", a "kat", or the star that heads a "roll"."""
    painting = Painting(2 * radius, 2 * radius)
    colour = {"don": PINK, "kat": SKY, "roll": AMBER}[shape]
    for inset, paint in ((0, NIGHT), (1.5, PAPER), (4.5, colour)):
        painting.disc(radius, radius, radius - inset, paint)
    if shape == "kat":
        painting.disc(radius, radius, radius * 0.42, NIGHT)
    elif shape == "roll":
        painting.star(radius, radius, (radius * 0.62, radius * 0.27), 5, NIGHT)
    return painting.texture()
