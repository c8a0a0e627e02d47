"""Small pictures that all stages share. Each is drawn once, and then costs one command."""

from functools import cache

from rhythmlab.engine import Layer
from rhythmlab.engine.canvas import Canvas
from rhythmlab.game.graphics.look import MINT, NIGHT, PAPER, PINK, draw_disc, draw_star


@cache
def mine() -> Layer:
    """Dark and spiked, where every note is bright and smooth."""

    def draw(canvas: Canvas) -> None:
        draw_star(canvas, 17, 17, (17, 10), 8, PINK)
        draw_disc(canvas, 17, 17, 9, NIGHT)
        draw_disc(canvas, 17, 17, 3, PAPER)

    return Layer(34, 34, draw)


@cache
def cross() -> Layer:
    """The mark of a miss."""

    def draw(canvas: Canvas) -> None:
        canvas.line_cap = "round"
        for colour, width in ((NIGHT, 15), (PINK, 9)):
            canvas.stroke_style, canvas.line_width = colour, width
            canvas.stroke_line(9, 9, 31, 31)
            canvas.stroke_line(31, 9, 9, 31)

    return Layer(40, 40, draw)


@cache
def lift() -> Layer:
    """A hollow arrow that points up, for a note on which the key comes up."""

    def draw(canvas: Canvas) -> None:
        arrow = [(18, 4), (33, 20), (24, 20), (24, 31), (12, 31), (12, 20), (3, 20)]
        canvas.fill_style, canvas.stroke_style = NIGHT, MINT
        canvas.line_width, canvas.line_join = 3.5, "round"
        canvas.fill_polygon(arrow)
        canvas.stroke_polygon(arrow)

    return Layer(36, 36, draw)
