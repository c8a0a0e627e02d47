"""Textures that are painted when first needed, for shapes whose size depends on the chart.

A texture is one drawing command however much is in it, which keeps frames small.
"""

import math
from collections.abc import Iterable
from functools import cache

from PIL import Image, ImageDraw

from rhythmlab.engine import Texture
from rhythmlab.game.graphics.look import NIGHT, PAPER, PINK

DENSITY, SMOOTHING = 2, 3
_SCALE = DENSITY * SMOOTHING
Point = tuple[float, float]


class Painting:
    """A transparent picture to paint on, in the canvas's units. Paint replaces what is under it."""

    def __init__(self, width: int, height: int) -> None:
        self._image = Image.new("RGBA", (width * _SCALE, height * _SCALE))
        self._pen = ImageDraw.Draw(self._image)

    def box(
        self, x: float, y: float, width: float, height: float, colour: str, radius: float = 0
    ) -> None:
        left, top, right, bottom = (round(v * _SCALE) for v in (x, y, x + width, y + height))
        self._pen.rounded_rectangle((left, top, right - 1, bottom - 1), radius * _SCALE, colour)

    def disc(self, x: float, y: float, radius: float, colour: str) -> None:
        corners = (x - radius, y - radius, x + radius, y + radius)
        self._pen.ellipse([v * _SCALE for v in corners], colour)

    def polygon(self, points: Iterable[Point], colour: str) -> None:
        self._pen.polygon([(x * _SCALE, y * _SCALE) for x, y in points], colour)

    def star(self, x: float, y: float, radii: tuple[float, float], tips: int, colour: str) -> None:
        """A star with a tip at the top. With two tips and equal radii, it is a diamond."""
        turns = [(radii[i % 2], math.pi * i / tips) for i in range(2 * tips)]
        self.polygon([(x + r * math.sin(a), y - r * math.cos(a)) for r, a in turns], colour)

    def texture(self) -> Texture:
        return Texture.from_image(self._image.reduce(SMOOTHING), DENSITY)


@cache
def mine() -> Texture:
    """Dark and spiked, where every note is bright and smooth."""
    painting = Painting(34, 34)
    painting.star(17, 17, (17, 10), 8, PINK)
    painting.disc(17, 17, 9, NIGHT)
    painting.disc(17, 17, 3, PAPER)
    return painting.texture()


@cache
def cross() -> Texture:
    """The mark of a miss."""
    painting = Painting(40, 40)
    for colour, reach, half in ((NIGHT, 14, 6), (PINK, 12.5, 3.5)):
        for sign in (1, -1):
            ends = ((-reach, -half), (-reach, half), (reach, half), (reach, -half))
            painting.polygon([(20 + a + b, 20 + sign * (a - b)) for a, b in ends], colour)
    return painting.texture()
