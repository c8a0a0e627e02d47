"""The night city: layers that scroll at their own speeds, with lights that pulse on the beat."""

from rhythmlab.engine.canvas import HEIGHT, WIDTH, Canvas
from rhythmlab.game.look import SPRITES

GROUND_SPEED = 152
"""Units per beat. It is the speed of a note with an interval of four beats."""


def pulse(beat: float) -> float:
    """1 on each beat, dying away to 0 before the next."""
    return round((1 - beat % 1) ** 2, 2)


def draw_city(canvas: Canvas, beat: float, speed: float = 1.0) -> None:
    """Fill the picture with the city as it stands at `beat`."""
    travelled = beat * GROUND_SPEED * speed
    canvas.draw_image(SPRITES["sky"].frame(0), 0, 0, WIDTH, HEIGHT)
    _draw_strip(canvas, "cityFar", 170, travelled * 0.06)
    _draw_strip(canvas, "cityNear", 220, travelled * 0.2)
    canvas.global_alpha = 0.25 + 0.6 * pulse(beat)
    _draw_strip(canvas, "cityLights", 220, travelled * 0.2)
    canvas.global_alpha = 1.0
    _draw_strip(canvas, "ground", 360, travelled)


def _draw_strip(canvas: Canvas, name: str, top: float, travelled: float) -> None:
    strip, left = SPRITES[name].frame(0), -round(travelled % WIDTH, 1)
    canvas.draw_image(strip, left, top)
    canvas.draw_image(strip, left + WIDTH - 1, top)  # The overlap hides the seam.
