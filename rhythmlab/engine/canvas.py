"""An ipycanvas Canvas that keeps its drawing commands instead of sending them.

This is the only Python that touches ipycanvas's private manager; `widget/link/js/painter.js` is the
other half. A picture stands alone: it starts blank, with default styles, whatever came before.
"""

import math
from base64 import b64encode
from collections.abc import Iterator, Sequence, Sized
from contextlib import contextmanager
from functools import lru_cache
from io import BytesIO
from numbers import Real
from typing import Any

import ipycanvas
import ipywidgets
import numpy as np
from ipycanvas.canvas import COMMANDS, _CanvasManager
from PIL import Image

from rhythmlab.engine.texture import Sheet, Texture
from rhythmlab.errors import RhythmLabError

WIDTH, HEIGHT = 800, 450
"""Every picture's size. The browser scales it to the notebook and to the screen's density."""

Command = list[Any]
"""ipycanvas's [code, arguments, number of arrays], then our extras: the arrays, or a tag."""
MAX_KEPT = 1000
"""How many different images, or gradients, one game may draw. The browser keeps them all."""
_MISSPELT_IN_IPYWIDGETS = {"beige": "#f5f5dc", "indianred": "#cd5c5c", "indigo": "#4b0082"}
_AS_THEY_ARE = frozenset((int, str, bool, dict, type(None)))
_RADII = {code: [2] for name, code in COMMANDS.items() if "Arc" in name or "Circle" in name}
_RADII |= {COMMANDS["arc"]: [2], COMMANDS["ellipse"]: [2, 3], COMMANDS["arcTo"]: [4]}
"""Which arguments of a command are radii."""


class _Recorder(_CanvasManager):  # type: ignore[misc]
    """Takes the place of the manager that would send each command to the browser."""

    commands: list[Command]

    def open(self) -> None:
        """Stay off the wire until `Canvas.connect`."""

    def send_draw_command(
        self, canvas: object, name: int, args: Sequence[Any] = (), buffers: Sequence[Any] = ()
    ) -> None:
        plain = [arg if type(arg) in _AS_THEY_ARE else _plain(arg) for arg in args]
        for i in _RADII.get(name, ()):
            _check_radius(plain[i], buffers)
        while plain and plain[-1] is None:
            plain.pop()
        if buffers:
            arrays = [_frozen(buffer) for buffer in buffers]
            self.commands.append([name, plain, len(arrays), {"arrays": arrays}])
        else:
            self.commands.append([name, plain])

    def send_command(self, canvas: object, command: Command, buffers: Sequence[Any] = ()) -> None:
        self.send_draw_command(canvas, command[0], command[1], buffers)


def _plain(value: Any) -> Any:
    """A finite number, cut to the digits that a screen can show, since they go over the link."""
    if type(value) is not float:
        if isinstance(value, list | tuple):
            return [_plain(item) for item in value]
        if not isinstance(value, Real):
            raise RhythmLabError(f"Cannot draw with {value!r}. Give a number.")
        value = float(value)
    if value - value != 0:
        raise RhythmLabError(f"Cannot draw at {value}. Look for a 0 / 0 or a missing value.")
    steps = 10_000 if -16 < value < 16 else 100
    return round(value * steps) / steps


def _check_radius(radius: Any, buffers: Sequence[Any]) -> None:
    """The browser would refuse a negative one too, but could not name the line that drew it."""
    if isinstance(radius, dict):  # It stands for an array.
        radius = np.min(memoryview(buffers[radius["idx"]]), initial=0)
    if isinstance(radius, Real) and radius < 0:
        raise RhythmLabError(f"Cannot draw with a radius of {radius}. Write max(radius, 0).")


def _frozen(buffer: Any) -> str:
    """A copy of an array argument, which its owner may change before the picture is shown."""
    array = np.asarray(memoryview(buffer))
    if array.dtype.kind == "f" and array.size:
        _plain(np.abs(array).max())
    return b64encode(array.tobytes()).decode()


def _as_texture(image: object) -> Texture:
    """ipycanvas would decode an image anew in each frame, too late for the refresh."""
    if isinstance(image, ipywidgets.Image):
        return _decoded(bytes(image.value))
    if isinstance(image, Image.Image):
        return Texture.from_image(image)
    raise RhythmLabError(
        f"Cannot draw a {type(image).__name__}. Give a Texture: a sheet's .frame(0) or "
        '.animate_by_time(now, 0.1), or rl.Texture.load("mine.png").'
    )


@lru_cache(maxsize=32)
def _decoded(file: bytes) -> Texture:
    try:
        return Texture.from_image(Image.open(BytesIO(file)).convert("RGBA"))
    except OSError as error:
        raise RhythmLabError("This Image holds no picture. Make it from a PNG file.") from error


def _refuse_too_many(kept: Sized, what: str, cure: str) -> None:
    if len(kept) >= MAX_KEPT:
        raise RhythmLabError(f"This scene has drawn {MAX_KEPT} different {what}, the limit. {cure}")


class Canvas(ipycanvas.Canvas):  # type: ignore[misc]
    """ipycanvas's own API, plus textures and tags. `picture` is what this frame has drawn."""

    def __init__(self) -> None:
        recorder = _Recorder()
        recorder.commands = []
        super().__init__(
            _canvas_manager=recorder, width=WIDTH, height=HEIGHT, _send_client_ready_event=False
        )
        self._recorder = (
            recorder  # A plain attribute is several times quicker to read than a trait.
        )
        self.sheets: dict[int, Sheet] = {}
        """The images that pictures have used, by number."""
        self._known_styles: dict[tuple[str, str | float], Command] = {}
        self._gradients: dict[str, Any] = {}

    def open(self) -> None:
        """Stay off the wire until `connect`."""

    def connect(self) -> str:
        """Make the browser's half of this canvas, and give its id."""
        _CanvasManager.open(self._recorder)
        super().open()
        return str(self.model_id)

    def close(self) -> None:
        """Close every widget that was made for this canvas."""
        if self.comm is not None:
            for widget in (self._recorder, self.layout, *self._gradients.values()):
                widget.close()
        super().close()

    @property
    def picture(self) -> list[Command]:
        """The commands drawn since `begin_picture`."""
        return self._recorder.commands

    def begin_picture(self) -> None:
        """Start again from a blank picture."""
        self._recorder.commands = []

    @contextmanager
    def tagged(self, tag: str) -> Iterator[None]:
        """Name what is drawn inside, so that a reaction can hide it. Its styles end with it."""
        self.picture.append([COMMANDS["save"], [], 0, {"tag": tag}])
        yield
        self.picture.append([COMMANDS["restore"], [], 0, {"end": 1}])

    def draw_image(
        self,
        image: Any,
        x: float = 0,
        y: float = 0,
        width: float | None = None,
        height: float | None = None,
    ) -> None:
        """Draw a `Texture`, an image or another canvas, with its top left corner at x, y."""
        if not isinstance(image, Texture):
            if isinstance(image, ipycanvas.Canvas | ipycanvas.MultiCanvas):
                super().draw_image(image, x, y, width, height)
                return
            image = _as_texture(image)
        if image.sheet.number not in self.sheets:
            _refuse_too_many(self.sheets, "images", "Draw parts of one sheet, or draw shapes.")
            self.sheets[image.sheet.number] = image.sheet
        if width is None:
            width, height = image.size
        place = (x, y, width, width if height is None else height)
        plain = [value if type(value) is int else _plain(value) for value in place]
        arguments = [image.sheet.number, *image.region, *plain]
        self._recorder.commands.append([COMMANDS["drawImage"], arguments])

    def put_image_data(self, image_data: Any, x: float = 0, y: float = 0) -> None:
        """Draw an array of pixels."""
        self.draw_image(Image.fromarray(np.asarray(image_data).astype(np.uint8)), x, y)

    def rotate(self, angle: float) -> None:
        """Turn by `angle` radians. A large number would lose its last digits on the link."""
        super().rotate(angle % math.tau)

    def on_key_down(self, *args: Any, **kwargs: Any) -> None:
        raise RhythmLabError("Keys and clicks come with the frame. Read frame.inputs in `update`.")

    on_mouse_down = on_mouse_up = on_mouse_move = on_touch_start = on_key_down

    def clear(self) -> None:
        """Blank the picture so far."""
        self.clear_rect(0, 0, WIDTH, HEIGHT)

    def sleep(self, time: float) -> None:
        raise RhythmLabError("A frame cannot sleep. Work out what to draw from frame.now instead.")

    def create_linear_gradient(self, *args: Any, **kwargs: Any) -> Any:
        return self._gradient(super().create_linear_gradient, args, kwargs)

    def create_radial_gradient(self, *args: Any, **kwargs: Any) -> Any:
        return self._gradient(super().create_radial_gradient, args, kwargs)

    def _gradient(self, make: Any, args: Any, kwargs: Any) -> Any:
        """Each gradient is a widget, so one that is asked for in every frame is made once."""
        key = repr((make.__name__, args, kwargs))
        if key not in self._gradients:
            _refuse_too_many(self._gradients, "gradients", "Make one, and move it with translate.")
            self._gradients[key] = make(*args, **kwargs)
        return self._gradients[key]

    def __setattr__(self, name: str, value: Any) -> None:
        """Set a style. Checking a value costs more than drawing, so each is checked once."""
        if name not in self.ATTRS or type(value) not in (str, float, int):
            super().__setattr__(name, value)
        elif command := self._known_styles.get((name, value)):
            self._trait_values[name] = value
            self._recorder.commands.append(command)
        else:
            super().__setattr__(name, _MISSPELT_IN_IPYWIDGETS.get(value, value))
            if len(self._known_styles) < 1000:
                self._known_styles[name, value] = self.picture[-1]
