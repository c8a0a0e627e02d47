"""The palette, the lettering and the bundled sprites that every scene shares."""

from rhythmlab.engine import Assets, Box, Texture
from rhythmlab.engine.canvas import Canvas
from rhythmlab.judging import Rules

NIGHT, DEEP, VIOLET, GLOW = "#14122b", "#221c47", "#4a3585", "#ff7ab8"
PAPER, MIST = "#f4f1ff", "#b3abdd"
SKY, AMBER, PINK, MINT = "#56c8ff", "#ffb340", "#ff5d8f", "#6ff2c0"
GOLD, LILAC = "#ffe08a", "#b79cff"
BEAT_LINE = f"{MIST}38"
_GOOD_GRADES = (MINT, SKY, LILAC, GOLD, MIST)
_UNTIMED = {"miss": PINK, "mine": PINK, "dropped": AMBER, "kept": MINT, "empty": MIST}

SPRITES = Assets()
"""`SPRITES.add_folder("mine")` puts your own sheets in place of those with the same names."""


def verdict_colour(rules: Rules, verdict: str) -> str:
    """Cool colours keep the combo, and warm ones break it."""
    if verdict in _UNTIMED:
        return _UNTIMED[verdict]
    if not rules.keeps_combo(verdict):
        return AMBER
    return _GOOD_GRADES[min(rules.verdicts.index(verdict), len(_GOOD_GRADES) - 1)]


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
    canvas.font = f"{800 if size >= 20 else 500} {size}px system-ui, sans-serif"
    canvas.fill_style, canvas.text_align = colour, align
    canvas.fill_text(text, x, y, max_width)


def draw_centred(canvas: Canvas, texture: Texture, x: float, y: float, scale: float = 1.0) -> None:
    """Draw a texture with its middle at x, y."""
    width, height = texture.size[0] * scale, texture.size[1] * scale
    canvas.draw_image(texture, round(x - width / 2), round(y - height / 2), width, height)


def draw_panel(canvas: Canvas, box: Box, colour: str, radius: float = 10) -> None:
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


def key_name(key: str) -> str:
    """A key's name as it is printed on an English keyboard.

    >>> [key_name(key) for key in ("KeyD", "ArrowUp", "Space", "Semicolon")]
    ['D', 'Up', 'Space', ';']
    """
    signs = {"Semicolon": ";", "Comma": ",", "Period": ".", "Slash": "/", "Backquote": "`"}
    signs |= {"Quote": "'", "BracketLeft": "[", "BracketRight": "]", "Backslash": "\\"}
    return signs.get(key) or key.removeprefix("Key").removeprefix("Digit").removeprefix("Arrow")
