"""A drawing that is made once, and then drawn as one image."""

import json
import math
from collections.abc import Callable
from numbers import Real

from rhythmlab.engine.canvas import Canvas
from rhythmlab.engine.picture import Sheet
from rhythmlab.engine.texture import MAX_SIDE, Texture
from rhythmlab.errors import RhythmLabError


class Layer(Texture):
    """A texture that `draw(canvas)` paints, once. The browser makes it as sharp as the screen.

    >>> dot = Layer(20, 20, lambda canvas: canvas.fill_circle(10, 10, 10))
    >>> dot.size
    (20, 20)
    """

    def __init__(self, width: float, height: float, draw: Callable[[Canvas], object]) -> None:
        fits = all(isinstance(side, Real) and 0 < side <= MAX_SIDE for side in (width, height))
        if not fits or not callable(draw):
            raise RhythmLabError(
                f"Write rl.Layer(width, height, draw), with sides of 1 to {MAX_SIDE}, and a "
                "function that takes the canvas."
            )
        canvas, size = Canvas(), (math.ceil(width), math.ceil(height))
        draw(canvas)
        data = json.dumps([*size, canvas.picture], separators=(",", ":")).encode()
        sheet = Sheet("layer", data, size, "layer", tuple(canvas.picture.sheets.values()))
        super().__init__(sheet, (0, 0, *size))
