"""The plain background of every exhibit."""

from rhythmlab.engine.canvas import HEIGHT, WIDTH, Canvas
from rhythmlab.game.graphics.look import MIST, NIGHT, write


def draw_backdrop(canvas: Canvas, title: str, hint: str) -> None:
    """Dark, with a title at the top and a hint at the bottom."""
    canvas.fill_style = NIGHT
    canvas.fill_rect(0, 0, WIDTH, HEIGHT)
    write(canvas, title, WIDTH / 2, 50, 28, max_width=WIDTH - 40)
    write(canvas, hint, WIDTH / 2, HEIGHT - 22, 19, MIST, max_width=WIDTH - 40)
