"""A still scene with a row of choices, each a key and a button."""

from __future__ import annotations

from collections.abc import Callable, Container
from typing import TYPE_CHECKING, NamedTuple

from rhythmlab.engine import Box, Button, Display, Frame, Scene
from rhythmlab.engine.canvas import HEIGHT, WIDTH, Canvas
from rhythmlab.game.graphics import look
from rhythmlab.game.graphics.look import DEEP, GLOW, NIGHT, PAPER, VIOLET, draw_panel, units, write
from rhythmlab.game.play.heard import QUICK_RETRY

if TYPE_CHECKING:
    from rhythmlab.game.screens.screens import Screens

MARGIN = 12
_ALSO = {"Enter": ("NumpadEnter",)}
VEIL = "rgba(20, 18, 43, 0.82)"
_SPARE_KEYS = tuple(f"{block}{digit}" for block in ("Digit", "Numpad") for digit in range(1, 10))


class Choice(NamedTuple):
    """A button with its key. `act` gives the scene to go to, a new label, or None."""

    label: str
    key: str
    act: Callable[[], Scene | str | None]
    other_keys: tuple[str, ...] = ()


class Menu(Scene):
    """The first choice is the highlighted one."""

    def __init__(self, *choices: Choice, top: float = HEIGHT) -> None:
        """The row's upper edge is at `top`, or as much higher as it needs to fit."""
        self.choices, self._top = list(choices), top
        self._lay_out(Display())

    @property
    def buttons_top(self) -> float:
        """The y above which the scene may draw."""
        return min((box.y for _, box in self.controls.buttons), default=HEIGHT)

    def update(self, frame: Frame) -> None:
        self._lay_out(frame.display)
        for i, choice in enumerate(self.choices):
            if frame.pressed(choice.key, *choice.other_keys, *_ALSO.get(choice.key, ())):
                outcome = choice.act()
                if isinstance(outcome, Scene):
                    frame.events.change_scene(outcome)
                elif outcome is not None:
                    self.choices[i] = choice._replace(label=outcome)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        canvas.use_height(self.height)
        size = 18 * self.zoom
        for i, (label, key, *_) in enumerate(self.choices):
            box = self.controls.buttons[i].box
            is_bare = canvas.display.touch or (look.is_small(canvas) and len(self.choices) > 2)
            text = label[:1].upper() + label[1:] if is_bare else f"{look.key_name(key)}: {label}"
            top, face, edge = ("#5f47a8", VIOLET, DEEP) if i else ("#ffa6d0", GLOW, "#a23c78")
            draw_panel(canvas, box._replace(y=box.y + 4 * self.zoom), edge, 12 * self.zoom)
            gloss = look.fade(canvas, (0, box.y, 0, box.y + box.height), top, face)
            draw_panel(canvas, box, gloss, 12 * self.zoom)
            x = box.x + box.width / 2
            y = box.y + box.height / 2 + 0.35 * look.text_size(canvas, size)
            write(canvas, text, x, round(y), size, PAPER if i else NIGHT, max_width=box.width - 12)

    def _lay_out(self, display: Display) -> None:
        """Buttons keep their size on the screen, however small the picture is shown."""
        self.height = display.height
        self.zoom = 2 if self.height > HEIGHT else 1
        count = max(len(self.choices), 1)
        columns = 2 if self.zoom > 1 and count == 4 else count
        height = max(40, units(display, look.LEAST_TARGET_PX if display.touch else 26))
        gap, widest = MARGIN * self.zoom, max(184, units(display, 150))
        if self.zoom > 1:
            height, widest = max(height, 120), 560
        width = min(widest, (WIDTH - gap) / columns - gap)
        left = (WIDTH - columns * (width + gap) + gap) / 2
        top = min(self._top * self.height / HEIGHT, self.height - count // columns * (height + gap))
        buttons = []
        for i, choice in enumerate(self.choices):
            row, column = divmod(i, columns)
            box = Box(left + column * (width + gap), top + row * (height + gap), width, height)
            buttons.append(Button(choice.key, box))
        self.controls.buttons = buttons


class SongMenu(Menu):
    """A menu of one song. No key that plays a lane presses a button, except Enter."""

    def __init__(
        self, screens: Screens, lanes: Container[str], *choices: Choice, top: float = HEIGHT
    ) -> None:
        self.screens, self.song = screens, screens.song
        spare = (key for key in _SPARE_KEYS if key not in lanes)
        free = []
        for choice in choices:
            is_taken = choice.key in lanes and choice.key != "Enter"
            key = next(spare, choice.key) if is_taken else choice.key
            others = tuple(one for one in choice.other_keys if one not in lanes)
            free.append(choice._replace(key=key, other_keys=others))
        super().__init__(*free, top=top)

    def update(self, frame: Frame) -> None:
        self.screens.display = frame.display
        super().update(frame)


def retry_and_title(screens: Screens) -> tuple[Choice, Choice]:
    """The two ways to leave a play."""
    retry = Choice("retry", "KeyR", screens.attempt, other_keys=(QUICK_RETRY,))
    return retry, Choice("title", "KeyT", screens.title)
