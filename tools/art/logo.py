"""The word rhythmlab, bent from neon tube."""

from PIL.Image import Image

from tools.art.palette import GLOW, MINT, NIGHT, PAPER, shade, tint
from tools.art.pen import Path, Pen, oval

_SLANT = 0.16


def _arch(x: float, radius: float) -> Path:
    """The shoulder and right leg of an h or an m."""
    return [*oval(complex(x + radius, radius - 30), radius, radius, 180, 360), x + 2 * radius]


# Each letter's width and strokes. The baseline is y = 0, and a small letter is 30 tall.
_LETTERS: dict[str, tuple[float, list[Path]]] = {
    "r": (18, [[0, -30j], oval(15 - 15j, 15, 15, 180, 282)]),
    "h": (26, [[0, -48j], _arch(0, 13)]),
    "y": (
        26,
        [[-30j, *oval(13 - 13j, 13, 13, 180, 0)], [26 - 30j, *oval(13 + 4j, 13, 13, 0, 135)]],
    ),
    "t": (18, [[5 - 42j, *oval(16 - 11j, 11, 11, 180, 80)], [-2 - 30j, 17 - 30j]]),
    "m": (44, [[0, -30j], _arch(0, 11), _arch(22, 11)]),
    "l": (8, [[-48j, *oval(9 - 9j, 9, 9, 180, 90)]]),
    "a": (30, [oval(15 - 15j, 15), [30 - 30j, 30]]),
    "b": (30, [[0, -48j], oval(15 - 15j, 15)]),
}


def logo() -> list[Image]:
    """The first half in pink, and the second in mint."""
    pen, x = Pen(420, 90), 28.0
    for word, colour in (("rhythm", GLOW), ("lab", MINT)):
        strokes = []
        for letter in word:
            width, paths = _LETTERS[letter]
            strokes += [[x + 60j + p - _SLANT * p.imag for p in path] for path in paths]
            x += width + 16.5
        with pen.glowing(colour, 3, 0.55):
            for shift, ink, thickness in (
                (1 + 1.5j, NIGHT, 12),
                (1.2 + 2j, shade(colour, 0.5), 9),
                (0, colour, 9),
                (-0.5 - 0.7j, tint(colour, 0.45), 5),
                (-0.7 - 1j, PAPER, 2),
            ):
                for stroke in strokes:
                    pen.line([point + shift for point in stroke], ink, thickness)
    return [pen.picture()]
