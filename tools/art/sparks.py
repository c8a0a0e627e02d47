"""Effects that play once: the burst of a success, and the dust of a landing."""

from PIL.Image import Image

from tools.art.palette import MINT, PAPER, VIOLET, blend, faint
from tools.art.pen import Path, Pen, oval, ribbon, turn


def star(centre: complex, radius: float) -> Path:
    """A twinkle with four points."""
    return [centre + radius * (0.33 if i % 2 else 1) * turn(45 * i) for i in range(8)]


def spark() -> list[Image]:
    """A flash, then a ring and rays that fly apart."""
    frames = []
    for i in range(8):
        left = 1 - i / 8
        spread = 1 - 0.62 * left**2.2
        pen = Pen(96, 96)
        with pen.at(48 + 48j), pen.glowing(MINT, 1.6, 0.7):
            pen.line(oval(0, 31 * spread), faint(MINT, 1.5 * left - 0.2), 6 * left**2 + 0.4)
            for ray in range(8):
                out = turn(45 * ray + 22.5) * spread
                inner = 42 - 26 * left
                spine = [out * (inner + (44 - inner) * step / 3) for step in range(4)]
                pen.fill(ribbon(spine, [0, 2.5 * left, 4.5 * left, 0]), PAPER)
                twinkle = star(38 * spread * turn(45 * ray + 2 * i), 1 + 4.5 * left)
                if i > 1:
                    pen.fill(twinkle, faint(MINT, 2.5 * left))
            if i < 4:
                pen.fill(star(0, (26, 32, 20, 8)[i]), PAPER)
        frames.append(pen.picture())
    return frames


def dust() -> list[Image]:
    """Puffs that roll to the left from the bottom right, and thin out."""
    frames = []
    for i, size in enumerate([0.6, 0.95, 1, 0.85, 0.6, 0.32]):
        pen = Pen(48, 32)
        for drift, radius in ((-30 - 9j, 4.5), (-21 - 12j, 7), (-12 - 3j, 5.5), (-2 - 5j, 3.5)):
            centre = 39 + 30j - radius * size * 1j + drift * ((i + 1) / 6) ** 0.7
            pen.fill(oval(centre, radius * size), faint(blend(PAPER, VIOLET, 0.3), 0.85 - i / 10))
        frames.append(pen.picture())
    return frames
