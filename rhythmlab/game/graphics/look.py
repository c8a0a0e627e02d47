"""The palette, the lettering and the bundled sprites that every scene shares."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from textwrap import wrap

from rhythmlab.engine import Assets, Box, Display, Texture
from rhythmlab.engine.canvas import WIDTH, Canvas
from rhythmlab.engine.styles import Gradient
from rhythmlab.judging import Rules

NIGHT, DEEP, VIOLET, GLOW = "#14122b", "#221c47", "#4a3585", "#ff7ab8"
PAPER, MIST = "#f4f1ff", "#b3abdd"
SKY, AMBER, PINK, MINT = "#56c8ff", "#ffb340", "#ff5d8f", "#6ff2c0"
GOLD, LILAC = "#ffe08a", "#b79cff"
BEAT_LINE = f"{MIST}38"
_GOOD_GRADES = (MINT, SKY, LILAC, GOLD, MIST)
_UNTIMED = {"miss": PINK, "mine": PINK, "dropped": AMBER, "kept": MINT, "empty": MIST}
_PAD_BUTTONS = {0: "A", 1: "B", 2: "X", 3: "Y", 4: "LB", 5: "RB", 6: "LT", 7: "RT"}
_PAD_BUTTONS |= {12: "up", 13: "down", 14: "left", 15: "right"}
_KEY_NAMES = {"Semicolon": ";", "Comma": ",", "Period": ".", "Slash": "/", "Backquote": "`"}
_KEY_NAMES |= {"Quote": "'", "BracketLeft": "[", "BracketRight": "]", "Backslash": "\\"}
_KEY_NAMES |= {f"Gamepad{number}": f"Pad {name}" for number, name in _PAD_BUTTONS.items()}
_KEY_PREFIXES = {"Key": "", "Digit": "", "Arrow": ""}
_KEY_PREFIXES |= {"Gamepad": "Pad ", "Axis": "Stick ", "Midi": "MIDI "}

Paint = str | Gradient
SPRITES = Assets()
"""The bundled sprite sheets."""
LEAST_TEXT_PX, LEAST_TARGET_PX = 12, 44
"""The smallest text, and the smallest thing to touch, as displayed."""
NARROWEST_PX = 240
LETTER_WIDTH = 0.52
"""An average letter's width, as a share of the text's size."""


def verdict_colour(rules: Rules, verdict: str) -> str:
    """Cool colours keep the combo, and warm ones break it."""
    if verdict in _UNTIMED:
        return _UNTIMED[verdict]
    if not rules.keeps_combo(verdict):
        return AMBER
    return _GOOD_GRADES[min(rules.verdicts.index(verdict), len(_GOOD_GRADES) - 1)]


def units(display: Display, pixels: float) -> float:
    """How many units are shown as `pixels`. In a very narrow picture, nothing grows further."""
    return pixels * WIDTH / max(display.width, NARROWEST_PX)


def text_size(canvas: Canvas, size: int) -> int:
    """`size`, or more where the picture is shown so small that it could not be read."""
    return max(size, math.ceil(units(canvas.display, LEAST_TEXT_PX)))


def is_small(canvas: Canvas) -> bool:
    """Whether text must be so large that there is room only for what matters most."""
    return units(canvas.display, LEAST_TEXT_PX) > 17


def write(
    canvas: Canvas,
    text: str,
    x: float,
    y: float,
    size: int = 16,
    colour: str = PAPER,
    align: str = "center",
    max_width: float | None = None,
) -> None:
    """One line of text, with `y` at its baseline. Large text is bold."""
    write_row(canvas, [(text, x)], y, size, colour, align, max_width)


def write_row(
    canvas: Canvas,
    texts: Iterable[tuple[str, float]],
    y: float,
    size: int = 16,
    colour: str = PAPER,
    align: str = "center",
    max_width: float | None = None,
) -> None:
    """Several texts in one style, each with its x. The canvas keeps the styles that it had."""
    canvas.save()
    canvas.font = f"{800 if size >= 20 else 500} {text_size(canvas, size)}px system-ui, sans-serif"
    canvas.fill_style, canvas.text_align = colour, align
    for text, x in texts:
        canvas.fill_text(text, x, y, max_width)
    canvas.restore()


def shout(
    canvas: Canvas, text: str, x: float, y: float, size: int, colour: str, max_width: float = 780
) -> None:
    """Slanted letters with a dark edge, centred on x, which can be read on any scenery."""
    canvas.save()
    canvas.font = f"italic 900 {text_size(canvas, size)}px system-ui, sans-serif"
    canvas.text_align, canvas.line_join, canvas.line_width = "center", "round", 3 + size // 8
    canvas.stroke_style, canvas.fill_style = NIGHT, colour
    canvas.stroke_text(text, x, y, max_width)
    canvas.fill_text(text, x, y, max_width)
    canvas.restore()


@contextmanager
def zoomed(canvas: Canvas, zoom: float) -> Iterator[None]:
    """Draw `zoom` times as large. On an upright phone, the picture is then 400 units wide."""
    display = canvas.display
    if zoom != 1:
        canvas.save()
        canvas.scale(zoom)
        canvas.display = display._replace(width=display.width * zoom)
    yield
    if zoom != 1:
        canvas.restore()
        canvas.display = display


def fade(canvas: Canvas, line: tuple[float, float, float, float], *colours: str) -> Gradient:
    """A paint whose colours are spread evenly along a line: x0, y0, x1, y1."""
    stops = [(i / (len(colours) - 1), colour) for i, colour in enumerate(colours)]
    return canvas.create_linear_gradient(*line, stops)


def draw_dusk(canvas: Canvas, height: int) -> None:
    """The plain background of a menu."""
    draw_rect(canvas, fade(canvas, (0, 0, 0, height), NIGHT, NIGHT, VIOLET), 0, 0, WIDTH, height)


def draw_meter(canvas: Canvas, box: Box, share: float, colour: str, rest: str = VIOLET) -> None:
    """A bar with round ends, which is filled from the left by a `share` from 0 to 1."""
    y, left, length = box.y + box.height / 2, box.x + box.height / 2, box.width - box.height
    canvas.save()
    canvas.line_cap, canvas.line_width = "round", box.height
    for paint, part in ((rest, 1), (colour, min(share, 1))):
        if part > 0:
            canvas.stroke_style = paint
            canvas.stroke_line(left, y, left + round(length * part), y)
    canvas.restore()


def wrapped(canvas: Canvas, text: str, size: int, width: float) -> tuple[str, ...]:
    """The text as lines that are about `width` units wide at most."""
    return _lines(text, letters=max(int(width / (LETTER_WIDTH * text_size(canvas, size))), 8))


def draw_centred(canvas: Canvas, texture: Texture, x: float, y: float, scale: float = 1.0) -> None:
    """Draw a texture with its middle at x, y."""
    width, height = texture.size[0] * scale, texture.size[1] * scale
    canvas.draw_image(texture, round(x - width / 2), round(y - height / 2), width, height)


def draw_rect(canvas: Canvas, paint: Paint, *box: float) -> None:
    """A filled rectangle: x, y, width and height."""
    canvas.fill_style = paint
    canvas.fill_rect(*box)


def draw_panel(canvas: Canvas, box: Box, colour: Paint, radius: float = 10) -> None:
    """A filled rectangle with round corners."""
    left, top, right, bottom = box.x, box.y, box.x + box.width, box.y + box.height
    canvas.fill_style = colour
    canvas.begin_path()
    canvas.move_to(left + radius, top)
    canvas.arc_to(right, top, right, bottom, radius)
    canvas.arc_to(right, bottom, left, bottom, radius)
    canvas.arc_to(left, bottom, left, top, radius)
    canvas.arc_to(left, top, right, top, radius)
    canvas.fill()


def draw_disc(canvas: Canvas, x: float, y: float, radius: float, colour: str) -> None:
    """A filled circle."""
    canvas.fill_style = colour
    canvas.fill_circle(x, y, radius)


def draw_ring(canvas: Canvas, x: float, y: float, radius: float, colour: str, width: float) -> None:
    """The outline of a circle."""
    canvas.stroke_style, canvas.line_width = colour, width
    canvas.stroke_circle(x, y, round(radius, 1))


def draw_beam(canvas: Canvas, head: float, tail: float, y: float, widths: dict[str, float]) -> None:
    """The body of a hold that comes from the right: a line with round ends in each colour."""
    left, right = round(max(head, -60)), round(min(tail, WIDTH + 60))
    canvas.line_cap = "round"
    for colour, width in widths.items():
        canvas.stroke_style, canvas.line_width = colour, width
        canvas.stroke_line(left, y, max(left, right), y)


def draw_star(
    canvas: Canvas, x: float, y: float, radii: Sequence[float], tips: int, colour: str
) -> None:
    """A star with a tip at the top, between two radii. With two tips, it is a diamond."""
    corners = [(radii[i % 2], math.pi * i / tips) for i in range(2 * tips)]
    canvas.fill_style = colour
    canvas.fill_polygon([(x + r * math.sin(a), y - r * math.cos(a)) for r, a in corners])


def key_name(key: str) -> str:
    """A key's name as it is printed on an English keyboard, or on a controller.

    >>> [key_name(key) for key in ("KeyD", "ArrowUp", "Semicolon", "Gamepad12", "Midi36")]
    ['D', 'Up', ';', 'Pad up', 'MIDI 36']
    """
    if key in _KEY_NAMES:
        return _KEY_NAMES[key]
    for code, words in _KEY_PREFIXES.items():
        if key.startswith(code):
            return words + key.removeprefix(code).replace("Minus", " −").replace("Plus", " +")
    return key


@lru_cache(maxsize=32)
def _lines(text: str, letters: int) -> tuple[str, ...]:
    lines = wrap(text, letters)
    if len(lines) == 2:  # Two lines of equal length read better than one word left alone.
        lines = min(wrap(text, min(len(text) // 2 + 8, letters)), lines, key=len)
    return tuple(line.strip(" ·") for line in lines)
