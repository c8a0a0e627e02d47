"""The row of buttons, and the seek bar of a replay."""

from collections.abc import Callable, Iterable
from typing import Any

import anywidget
import traitlets

from rhythmlab.widget.app.panels.panel import source


class Bar(anywidget.AnyWidget):
    """One widget for the whole row, which keeps a game quick to make and small to save."""

    _esm = source("bar.js")
    _css = source("panels.css")
    names = traitlets.List(traitlets.Unicode()).tag(sync=True)
    opened = traitlets.Unicode().tag(sync=True)
    span: Any = traitlets.Tuple(allow_none=True, default_value=None).tag(sync=True)
    """The song times at the ends of the seek bar. None hides it."""
    position = traitlets.Float().tag(sync=True)

    def __init__(
        self, names: Iterable[str], on_open: Callable[[str], None], on_seek: Callable[[float], None]
    ) -> None:
        super().__init__(names=list(names))
        self._on_open, self._on_seek = on_open, on_seek
        self.on_msg(self._hear)

    def focus_game(self) -> None:
        """Give the game the keyboard, so that Enter starts it."""
        self.send({"focus": True})

    def _hear(self, _: object, message: dict[str, Any], __: object) -> None:
        if "open" in message:
            self._on_open(message["open"])
        elif "seek" in message:
            self._on_seek(float(message["seek"]))
