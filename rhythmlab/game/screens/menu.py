"""A still scene with a row of choices, each a key and a button."""

from collections.abc import Callable
from typing import NamedTuple

from rhythmlab.engine import Box, Button, Frame, Scene
from rhythmlab.engine.canvas import WIDTH, Canvas
from rhythmlab.game.graphics.look import GLOW, NIGHT, PAPER, VIOLET, draw_panel, write

ENTER = ("Enter", "NumpadEnter")
_BUTTON_WIDTH, _BUTTON_HEIGHT, _GAP = 170, 38, 14


class Choice(NamedTuple):
    """Any of `keys` changes to the scene that `make` gives."""

    label: str
    keys: tuple[str, ...]
    make: Callable[[], Scene]


class Menu(Scene):
    """The first choice is the highlighted one."""

    def __init__(self, *choices: Choice, top: float = 396) -> None:
        self.choices = choices
        left = (WIDTH - len(choices) * (_BUTTON_WIDTH + _GAP) + _GAP) / 2
        for i, choice in enumerate(choices):
            box = Box(left + i * (_BUTTON_WIDTH + _GAP), top, _BUTTON_WIDTH, _BUTTON_HEIGHT)
            self.controls.buttons.append(Button(choice.keys[0], box))

    def update(self, frame: Frame) -> None:
        for choice in self.choices:
            if frame.pressed(*choice.keys):
                frame.events.change_scene(choice.make())

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        for i, (choice, (_, box)) in enumerate(
            zip(self.choices, self.controls.buttons, strict=True)
        ):
            draw_panel(canvas, box, VIOLET if i else GLOW)
            write(
                canvas, choice.label, box.x + box.width / 2, box.y + 25, 17, PAPER if i else NIGHT
            )
